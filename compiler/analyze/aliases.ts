import { type Diagnostics, Mistake, reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import type { AliasScope } from "../preprocess/mapped-text.js";
import type { Name } from "../syntax/tree.js";
import type { Relation } from "./analysis.js";

/** An alias whose statement had a mistake. Using it is not a second one. */
const BROKEN = null;

/** The relations that have names. */
export class Aliases {
  private readonly scopes = new Map<AliasScope, Map<string, Relation | typeof BROKEN>>();
  private last?: Relation | typeof BROKEN;

  constructor(private readonly diagnostics: Diagnostics) {}

  private own(scope: AliasScope): Map<string, Relation | typeof BROKEN> {
    let aliases = this.scopes.get(scope);
    if (!aliases) this.scopes.set(scope, (aliases = new Map<string, Relation | typeof BROKEN>()));
    return aliases;
  }

  private visible({ scope }: Name) {
    return scope.parent ? [this.own(scope), this.own(scope.parent)] : [this.own(scope)];
  }

  define(name: Name | undefined, relation: Relation | typeof BROKEN): void {
    const alias = name ? name.scope.fullName(name.text) : null;
    this.last = relation && {
      node: relation.node,
      row: relation.row,
      alias,
      entry: relation.entry,
    };
    if (name) this.own(name.scope).set(name.text, this.last);
  }

  /** Makes an alias mean another relation, in whichever scope it was defined. */
  redefine(name: Name, relation: Relation): void {
    const aliases = this.visible(name).find((known) => known.has(name.text));
    aliases?.set(name.text, (this.last = relation));
  }

  names(at: Name): string[] {
    return this.visible(at).flatMap((aliases) => [...aliases.keys()]);
  }

  /** Undefined if there is no such relation, even in another letter case. */
  find(name: Name): Relation | undefined {
    const lookUp = (text: string) => {
      const found = this.visible(name)
        .find((aliases) => aliases.has(text))
        ?.get(text);
      if (found === BROKEN) throw new Mistake();
      return found;
    };
    const exact = lookUp(name.text);
    if (exact) return exact;
    const alike = new Set(
      this.names(name).filter((text) => text.toLowerCase() === name.text.toLowerCase()),
    );
    const [actual] = alike;
    const relation = alike.size === 1 ? lookUp(actual) : undefined;
    if (!relation) return undefined;
    this.diagnostics.warn("relation-case", name.span, name.text, actual);
    return { ...relation, alias: name.text, alsoNamed: relation.alias ?? undefined };
  }

  get(name: Name): Relation {
    return (
      this.find(name) ??
      reject("unknown-relation", name.span, name.text, nearest(name.text, this.names(name)))
    );
  }

  has(name: Name): boolean {
    return this.visible(name).some((aliases) => aliases.has(name.text));
  }

  previous(span: Span): Relation {
    if (this.last === BROKEN) throw new Mistake();
    return this.last ?? reject("unknown-relation", span, "@");
  }

  /** A field's name as schemas spell it: within a macro, its own aliases have longer names. */
  spelledOut({ text, scope }: Name): string {
    const own = this.own(scope);
    return text.replace(/\w+/g, (part) => (own.has(part) ? scope.fullName(part) : part));
  }
}
