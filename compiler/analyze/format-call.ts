import { PigError } from "../../runtime/errors.js";
import type { FormatDeclaration, FormatSite, FormatUse } from "../catalog/declaration.js";
import { formatsByName } from "../catalog/index.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import type { Format } from "../plan/nodes.js";
import type { Schema } from "../plan/types.js";
import { textOf } from "../preprocess/parameters.js";
import { parseSchema } from "../syntax/parse.js";
import type * as Tree from "../syntax/tree.js";
import type { Analysis } from "./analysis.js";
import { tryInRuntime } from "./constants.js";

type Role = "loader" | "storer";

/** Pig's own formats that pigc lacks, which are no slips for those that it has. */
const JAVA_ONLY = /\b(Orc|HBase|Trevni|Accumulo)Storage$/;

function rejectUnknown(role: Role, name: string, span: Span): never {
  if (JAVA_ONLY.test(name)) reject("unknown-function", span, role, name);
  const alike = [...formatsByName].filter(
    ([known, format]) => format[role] && known.includes(".") === name.includes("."),
  );
  return reject(
    "unknown-function",
    span,
    role,
    name,
    nearest(
      name,
      alike.map(([known]) => known),
    ),
  );
}

/** The USING clause of a LOAD or STORE. */
export class FormatCall<R extends Role> {
  readonly name: string;
  readonly role: NonNullable<FormatDeclaration[R]>;
  private readonly span: Span;
  private readonly arguments: readonly Tree.Quoted[];

  constructor(
    role: R,
    using: Tree.FunctionSpec | undefined,
    /** Stands for the clause if there is none. */
    fallbackSpan: Span,
    private readonly analysis: Analysis,
  ) {
    const defined = using && analysis.definitions.get(using.name.text);
    const spec = defined?.kind === "function" ? defined : using;
    this.name = spec?.name.text ?? "PigStorage";
    this.span = using?.span ?? fallbackSpan;
    const nameSpan = using?.name.span ?? this.span;
    const declaration =
      analysis.userCode.formatNamed(this.name, nameSpan) ?? formatsByName.get(this.name);
    this.role = declaration?.[role] ?? rejectUnknown(role, this.name, nameSpan);
    this.arguments = using?.arguments.length ? using.arguments : (spec?.arguments ?? []);
    this.checkArgumentCount();
  }

  private checkArgumentCount(): void {
    const { parameters } = this.role;
    const { length } = this.arguments;
    const required = parameters.filter((name) => /^\w/.test(name)).length;
    if (length >= required && (length <= parameters.length || parameters.includes("..."))) return;
    const usage = `write ${this.name}(${parameters.join(", ")})`;
    reject(
      "bad-argument",
      this.span,
      `${this.name} has too ${length < required ? "few" : "many"} arguments`,
      usage,
    );
  }

  site(schema: Schema | null): FormatSite {
    const { analysis, span } = this;
    return {
      arguments: this.arguments.map(({ value }) => value),
      schema,
      known: (index) =>
        index < this.arguments.length ? analysis.known(this.arguments[index]) : undefined,
      parseSchema: (text) => parseSchema(text, span),
      inspect: (path) => analysis.storedData.inspect(path),
      reject: (message, hint) => reject("bad-argument", span, message, hint),
    };
  }

  /** Asks the declaration what to make of the clause, and tries the resulting call. */
  async resolve(
    ask: () => Promise<FormatUse> | FormatUse | undefined,
  ): Promise<FormatUse & { format: Format }> {
    try {
      const use = (await ask()) ?? {};
      const format = {
        callee: use.runtime ?? this.role.runtime,
        implementation: use.implementation,
        operator: use.operator,
        arguments: use.arguments ?? this.arguments.map(({ value }) => value),
      };
      const texts = format.arguments.map(textOf);
      if (!texts.includes(null) && !use.implementation)
        tryInRuntime(format.callee, texts, this.span);
      return { ...use, format };
    } catch (error) {
      if (!(error instanceof PigError)) throw error;
      return reject("bad-argument", this.span, error.message, error.hint);
    }
  }
}
