// An export of a user's module, as one statement uses it.
import type { Analysis } from "../analyze/analysis.js";
import type { Span } from "../diagnostics/span.js";
import type { CallSite } from "../catalog/declaration.js";
import { literal } from "../plan/build.js";
import type { Imported, Literal, LiteralValue } from "../plan/expressions.js";
import type { ExportedType, Parameter } from "./exported-type.js";
import { type PlainType, shapeOf } from "./plain-types.js";

const paths = process.getBuiltinModule("node:path");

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
  private readonly type: ExportedType;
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
    const type = analysis.userCode.typeScript.typeOf(exported, span);
    this.file = paths.basename(exported.file);
    const made = type.result;
    const isFactory = [made, ...methods.map((method) => made.method(method))].some(
      (callable) => callable.signatureCount > 0,
    );
    this.type = isFactory ? made : type;
    if (isFactory) this.options = this.readOptions(type);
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

  private readOptions(factory: ExportedType): LiteralValue[] {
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
  signatureOf(method?: string, type = this.type): ExportedType | undefined {
    const callable = method ? type.method(method) : type;
    const count = callable.signatureCount;
    if (count > 1) this.refuse("it has overloads", "give it one signature");
    return count === 1 ? callable : undefined;
  }

  resultType(type: ExportedType): PlainType {
    return type.asResult((...facts) => this.refuse(...facts));
  }

  parametersOf(signature: ExportedType): Parameter[] {
    return signature.parameters((...facts) => this.refuse(...facts));
  }

  /** One for each of `count` values. */
  parametersFor(signature: ExportedType, count: number, what = "argument"): Parameter[] {
    const all = this.parametersOf(signature);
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
