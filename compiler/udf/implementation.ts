// An export of a user's module, as one statement uses it.
import type { Node, ParameterDeclaration, Signature, Type } from "ts-morph";
import type { Analysis } from "../analyze/analysis.js";
import type { Span } from "../diagnostics/span.js";
import type { CallSite } from "../catalog/declaration.js";
import { literal } from "../plan/build.js";
import type { Imported, Literal, LiteralValue } from "../plan/expressions.js";
import { type PlainType, plainTypeOf, shapeOf } from "./plain-types.js";

const paths = process.getBuiltinModule("node:path");

export interface Parameter {
  readonly name: string;
  readonly plain: PlainType;
  readonly isOptional: boolean;
  readonly isRest: boolean;
}

const OPTION_READERS: Record<string, ((text: string) => LiteralValue | undefined) | undefined> = {
  chararray: (text) => text,
  bytearray: (text) => text,
  boolean: (text) => (/^(true|false)$/i.test(text) ? text.length === 4 : undefined),
  int: (text) => (/^[+-]?\d+$/.test(text) ? Number(text) : undefined),
  long: (text) => (/^[+-]?\d+$/.test(text) ? BigInt(text) : undefined),
  double: (text) => (text.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined),
};

export class Implementation {
  /** Of the export, or of what it makes if it takes the script's options. */
  private readonly type: Type;
  private readonly node: Node;
  private readonly options?: readonly LiteralValue[];
  readonly file: string;

  constructor(
    readonly name: string,
    readonly exported: Imported,
    /** The methods of which one shows that an object is what the statement needs. */
    methods: readonly string[],
    private readonly site: Pick<CallSite, "options" | "reject">,
    span: Span,
    analysis: Analysis,
  ) {
    const { type, node } = analysis.userCode.typeScript.typeOf(exported, span);
    this.node = node;
    this.file = paths.basename(exported.file);
    const signature = type.getCallSignatures().at(0);
    const made = signature?.getReturnType();
    const isMethod = (method: string) =>
      made?.getProperty(method)?.getTypeAtLocation(node).getCallSignatures().length;
    const isFactory =
      signature && made && (made.getCallSignatures().length > 0 || methods.some(isMethod));
    this.type = isFactory ? made : type;
    if (isFactory) this.options = this.readOptions(signature);
    else if (site.options.length > 0)
      this.refuse(
        "it takes no options",
        "export a function that takes them and returns the implementation",
      );
  }

  refuse(reason: string, hint?: string): never {
    return this.site.reject(
      `${this.name} (${this.exported.name} in ${this.file}) can't be used: ${reason}`,
      hint,
    );
  }

  private readOptions(factory: Signature): LiteralValue[] {
    const { options } = this.site;
    const parameters = this.parametersFor(factory, options.length, "option");
    return options.map((text, i) => {
      const { name, plain } = parameters[i];
      const value = OPTION_READERS[plain.type.kind]?.(text);
      return (
        value ??
        this.refuse(`its option \`${name}\` is a ${plain.type.kind}, which '${text}' isn't`)
      );
    });
  }

  /** Of the function itself, or of one of the object's methods. */
  signatureOf(method?: string, type = this.type): Signature | undefined {
    const callable = method ? type.getProperty(method)?.getTypeAtLocation(this.node) : type;
    const signatures = callable?.getCallSignatures() ?? [];
    if (signatures.length > 1) this.refuse("it has overloads", "give it one signature");
    return signatures.at(0);
  }

  plainType(type: Type, isResult: boolean): PlainType {
    return plainTypeOf(type, {
      node: this.node,
      isResult,
      refuse: (...facts) => this.refuse(...facts),
    });
  }

  /** One for each of `count` values. */
  parametersFor(signature: Signature, count: number, what = "argument"): Parameter[] {
    const all = signature.getParameters().map((symbol): Parameter => {
      const declaration = symbol.getValueDeclaration() as ParameterDeclaration | undefined;
      const isRest = declaration?.isRestParameter() ?? false;
      const isOptional = declaration?.isOptional() ?? false;
      const type = symbol.getTypeAtLocation(this.node);
      const plain = this.plainType(isRest ? (type.getArrayElementType() ?? type) : type, false);
      const ifNull = plain.ifNull ?? (isOptional && !isRest ? "undefined" : undefined);
      return { name: symbol.getName(), plain: { ...plain, ifNull }, isOptional, isRest };
    });
    const isTooMany = count > all.length && !all.at(-1)?.isRest;
    if (isTooMany || all.slice(count).some(({ isOptional }) => !isOptional)) {
      const names = all.map(({ name, isOptional }) => (isOptional ? `[${name}]` : name));
      this.refuse(
        `it takes the ${what}s (${names.join(", ")}), but gets ${count}`,
        what === "option" ? `options are given as in \`DEFINE f ${this.name}('...')\`` : undefined,
      );
    }
    return Array.from({ length: count }, (_, i) => all[Math.min(i, all.length - 1)]);
  }

  get hasOptions(): boolean {
    return this.options !== undefined;
  }

  /** The runtime's `Usage`. */
  usage(method: string | undefined, takes: readonly PlainType[]): Literal {
    const { name, file, options } = this;
    const shapes = takes.some(({ form, ifNull }) => form ?? ifNull)
      ? takes.map(shapeOf)
      : undefined;
    return literal({ name, file, options, method, shapes });
  }
}
