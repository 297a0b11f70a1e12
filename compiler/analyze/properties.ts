// The properties that change what a later LOAD or STORE means, which the compiler must therefore know.
import { propertyNames, unescaped } from "../../runtime/index.js";
import { SECRET_PROPERTY } from "../diagnostics/credentials.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import type { Expression, Template } from "../plan/expressions.js";
import type { PigType, TupleType } from "../plan/types.js";
import type { OpenParameters } from "../preprocess/parameters.js";
import { parseFunctionSpec } from "../syntax/parse.js";
import type { FunctionSpec } from "../syntax/tree.js";

const RECORD_DELIMITER = "textinputformat.record.delimiter";

/** The type with `a::b` renamed to `b` at every depth, wherever that leaves the name unique. */
function withShortNames(type: PigType): PigType {
  if (type.kind === "bag") return { ...type, row: withShortNames(type.row) as TupleType };
  if (type.kind === "map") return { ...type, value: withShortNames(type.value) };
  if (type.kind !== "tuple" || !type.fields) return type;
  const names = propertyNames(type.fields.map(({ name }) => name));
  const fields = type.fields.map((field, i) => ({
    name: field.name && names[i],
    type: withShortNames(field.type),
  }));
  return { ...type, fields };
}

export class Properties {
  private readonly values: Map<string, Template>;

  constructor(
    given: Readonly<Record<string, string>>,
    private readonly open: OpenParameters,
  ) {
    this.values = new Map(Object.entries(given).map(([key, value]) => [key, [value]]));
  }

  set(key: string, value: Template): void {
    this.values.set(
      key,
      value.map((part) => (typeof part === "string" ? unescaped(part) : part)),
    );
  }

  private get(key: string, span: Span): string {
    return this.open.known(this.values.get(key) ?? [], span);
  }

  /** What SET prints of one property, or of all. */
  shown(asked: string | undefined, span: Span): string {
    const lineFor = (key: string) => {
      if (!this.values.has(key)) return `${key} is not defined`;
      return `${key}=${SECRET_PROPERTY.test(key) ? "***" : this.get(key, span)}`;
    };
    return (asked === undefined ? [...this.values.keys()].sort() : [asked]).map(lineFor).join("\n");
  }

  /** What a LOAD or STORE without USING takes in place of PigStorage. */
  defaultFormat(statement: "load" | "store", span: Span): FunctionSpec | undefined {
    const spec = this.get(`pig.default.${statement}.func`, span).trim();
    return spec ? parseFunctionSpec(spec, span) : undefined;
  }

  /** A row with the names under which it is stored. */
  storedRow(row: Expression, span: Span): Expression {
    const keepsPrefixes = /^(true)?$/i.test(this.get("pig.store.schema.disambiguate", span));
    return keepsPrefixes ? row : ({ ...row, type: withShortNames(row.type) } as Expression);
  }

  /** Passing over this property would give other rows than Pig does. */
  requireLineRecords(span: Span): void {
    if (/^\n?$/.test(this.get(RECORD_DELIMITER, span))) return;
    const hint = "split the records with a FileLoader in TypeScript, or make each one a line";
    reject("unsupported", span, `reading text with ${RECORD_DELIMITER} set`, hint);
  }
}
