// Reads the regular expressions of Java 8.
import { type Anchor, atEnd, atLineEnd, atLineStart, atSearchStart } from "./anchors.js";
import { atStart, atWordBoundary } from "./anchors.js";
import { type CharacterSet, endsLine, type Folding, range } from "./characters.js";
import { PatternReader } from "./reader.js";

/** The `max` of a repeat without one. No text is longer. */
export const UNBOUNDED = 0x3fffffff;

export interface Repeat {
  readonly kind: "repeat";
  readonly body: Node;
  readonly min: number;
  readonly max: number;
  readonly mode: "greedy" | "lazy" | "possessive";
}

export type Node =
  | { readonly kind: "literal"; readonly value: string }
  | { readonly kind: "set"; readonly set: CharacterSet }
  | { readonly kind: "anchor"; readonly holds: Anchor; readonly endsLine: boolean }
  | { readonly kind: "sequence" | "choice"; readonly parts: readonly Node[] }
  | { readonly kind: "group"; readonly group: number; readonly body: Node }
  | { readonly kind: "reference"; readonly group: number; readonly folding: Folding }
  | { readonly kind: "atomic"; readonly body: Node }
  | { readonly kind: "ahead" | "behind"; readonly wanted: boolean; readonly body: Node }
  | Repeat;

export interface Syntax {
  readonly root: Node;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  readonly hasReferences: boolean;
}

export function parsePattern(source: string): Syntax {
  const parser = new PatternParser(source);
  const root = parser.choice();
  if (parser.peek() !== "") parser.malformed("has a ) that closes nothing");
  const { groupCount, groupNames, hasReferences } = parser;
  return { root, groupCount, groupNames, hasReferences };
}

/**
 * A pattern that matches the same whole texts, though not in the same way. Its outer groups are
 * gone, and `.*a` looks for the first `a` instead of going to the end and back for the last.
 */
export function withoutPreferences(syntax: Syntax): Syntax {
  const partsOf = (node: Node): readonly Node[] =>
    node.kind === "sequence"
      ? node.parts.flatMap(partsOf)
      : node.kind === "group"
        ? partsOf(node.body)
        : [node];
  const parts = partsOf(syntax.root).map((part, i, all): Node => {
    const isGreedy = part.kind === "repeat" && part.mode === "greedy" && part.max === UNBOUNDED;
    const takesProse = isGreedy && part.body.kind === "set" && part.body.set(0x20);
    return takesProse && i + 1 < all.length ? { ...part, mode: "lazy" } : part;
  });
  return syntax.hasReferences ? syntax : { ...syntax, root: { kind: "sequence", parts } };
}

class PatternParser extends PatternReader {
  groupCount = 0;
  hasReferences = false;
  readonly groupNames = new Map<string, number>();

  choice(): Node {
    const parts = [this.sequence()];
    while (this.accept("|")) parts.push(this.sequence());
    return parts.length === 1 ? parts[0] : { kind: "choice", parts };
  }

  private sequence(): Node {
    const parts: Node[] = [];
    while (!["", "|", ")"].includes(this.peek())) {
      const flags = this.take(/\(\?([cdimsuxU]*)(?:-([cdimsuxU]*))?\)/y);
      if (flags) {
        this.changeFlags(flags[1], flags[2]);
        continue;
      }
      const part = this.repeated(this.atom());
      const last = parts.at(-1);
      if (part.kind === "literal" && last?.kind === "literal") {
        parts[parts.length - 1] = { kind: "literal", value: last.value + part.value };
      } else {
        parts.push(part);
      }
    }
    return parts.length === 1 ? parts[0] : { kind: "sequence", parts };
  }

  private repeated(body: Node): Node {
    const bounds = this.bounds();
    if (!bounds) return body;
    const mode = this.accept("?") ? "lazy" : this.accept("+") ? "possessive" : "greedy";
    return { kind: "repeat", body, min: bounds[0], max: bounds[1], mode };
  }

  private bounds(): [min: number, max: number] | undefined {
    if (this.accept("?")) return [0, 1];
    if (this.accept("*")) return [0, UNBOUNDED];
    if (this.accept("+")) return [1, UNBOUNDED];
    if (!this.accept("{")) return undefined;
    const [, min, max = min] =
      this.take(/(\d+)(?:,(\d*))?\}/y) ?? this.malformed("has a { that starts no count");
    if (max !== "" && +max < +min) this.malformed(`has the impossible count {${min},${max}}`);
    return [Math.min(+min, UNBOUNDED), max === "" ? UNBOUNDED : Math.min(+max, UNBOUNDED)];
  }

  private atom(): Node {
    const next = this.peek();
    if ("?*+".includes(next)) this.malformed(`has a ${next} with nothing to repeat`);
    // Java takes a count with nothing before it as repeating the empty text.
    if (next === "{") return { kind: "sequence", parts: [] };
    if (this.accept("(")) return this.nested(() => this.group());
    if (this.accept("[")) return { kind: "set", set: this.characterClass() };
    if (this.accept(".")) {
      const [all, onlyLineFeed] = [this.has("s"), this.has("d")];
      return { kind: "set", set: (code) => all || !endsLine(code, onlyLineFeed) };
    }
    if (this.accept("\\R")) return parsePattern("(?>\\r\\n|\\v)").root;
    const anchor = this.take(/[$^]|\\[AbBGzZ]/y);
    if (anchor)
      return { kind: "anchor", holds: this.anchor(anchor[0]), endsLine: /[$zZ]/.test(anchor[0]) };
    const group = this.referredGroup();
    if (group === undefined) return this.single(this.character());
    this.hasReferences = true;
    return { kind: "reference", group, folding: this.folding };
  }

  private single(character: number | CharacterSet): Node {
    if (typeof character !== "number") return { kind: "set", set: character };
    const value = String.fromCodePoint(character);
    const ignoresCase = this.has("i") && value.toLowerCase() !== value.toUpperCase();
    if (value.isWellFormed() && !ignoresCase) return { kind: "literal", value };
    return { kind: "set", set: range(character, character, this.folding) };
  }

  private anchor(spelling: string): Anchor {
    switch (spelling) {
      case "^":
        return this.has("m") ? atLineStart(this.has("d")) : atStart;
      case "$":
      case "\\Z":
        return atLineEnd(this.has("d"), spelling === "\\Z" || !this.has("m"));
      case "\\A":
        return atStart;
      case "\\z":
        return atEnd;
      case "\\G":
        return atSearchStart;
      default:
        return atWordBoundary(spelling === "\\b", this.has("U"));
    }
  }

  private referredGroup(): number | undefined {
    const name = this.take(/\\k<(\w+)>/y)?.[1];
    if (name) return this.groupNames.get(name) ?? this.malformed(`has no group named ${name}`);
    const first = this.take(/\\([1-9])/y);
    if (!first) return undefined;
    // Further digits belong to the number only while there is such a group.
    let group = +first[1];
    while (/\d/.test(this.peek()) && group * 10 + +this.peek() <= this.groupCount) {
      group = group * 10 + Number(this.take(/\d/y)?.[0]);
    }
    return group;
  }

  private group(): Node {
    const look = this.take(/\?(<?)([=!])/y);
    if (look) {
      return { kind: look[1] ? "behind" : "ahead", wanted: look[2] === "=", body: this.body() };
    }
    if (this.accept("?>")) return { kind: "atomic", body: this.body() };
    const flags = this.take(/\?([cdimsuxU]*)(?:-([cdimsuxU]*))?:/y);
    if (flags) return this.body(flags[1], flags[2]);
    const group = ++this.groupCount;
    const name = this.take(/\?<([a-z][a-z\d]*)>/iy)?.[1];
    if (name && this.groupNames.has(name)) this.malformed(`has two groups named ${name}`);
    if (name) this.groupNames.set(name, group);
    else if (this.peek() === "?") this.malformed("has an unknown kind of group after (?");
    return { kind: "group", group, body: this.body() };
  }

  private body(flagsOn = "", flagsOff = ""): Node {
    const outerFlags = this.flags;
    this.changeFlags(flagsOn, flagsOff);
    const body = this.choice();
    if (!this.accept(")")) this.malformed("has a ( that isn't closed");
    this.flags = outerFlags;
    return body;
  }
}
