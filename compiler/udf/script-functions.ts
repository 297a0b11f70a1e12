// What functions in JavaScript and Python have in common: they take anything, and declare their result.
import type { CallSite, FunctionDeclaration } from "../catalog/declaration.js";
import { Mistake } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { call, descriptor, literal, prepared, tupleOf } from "../plan/build.js";
import type { Expression, Prepared } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import { parseSchema } from "../syntax/parse.js";
import { UNKNOWN_EFFECTS } from "./typescript-functions.js";

/** The text of a function's `outputSchema`, or how else its result is declared. */
export type OutputSchema = string | null | { readonly how: "as its input" | "computed" };

/** A file of functions, which the module holds as text. */
export interface ScriptFile {
  readonly runtime: "javaScriptFunction" | "pythonFunction";
  readonly source: Prepared;
  readonly functions: Readonly<Record<string, OutputSchema>>;
}

export const linesOf = (text: string) => text.trimEnd().split(/\r\n?|\n/);

function declaredFields(name: string, schema: OutputSchema, site: CallSite, span: Span): t.Schema {
  if (schema === null) return [];
  if (typeof schema === "object") {
    if (schema.how === "as its input")
      return site.arguments.map(({ type }, i) => t.field(site.names[i], type));
    return site.reject(
      `the schema of ${name} is computed, and pigc runs no Python while it compiles`,
      "give it @outputSchema with a string",
    );
  }
  try {
    return parseSchema(schema, span);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return site.reject(`the outputSchema of ${name}, "${schema}", can't be read: ${error.message}`);
  }
}

export function scriptFunction(
  name: string,
  schema: OutputSchema,
  file: ScriptFile,
  span: Span,
): FunctionDeclaration {
  function resultOf(site: CallSite): t.Field {
    const fields = declaredFields(name, schema, site, span);
    return fields.length > 1
      ? t.field(null, t.tupleType(fields))
      : (fields.at(0) ?? t.field(null, t.bytearray));
  }
  function callWith(row: Expression, site: CallSite): Expression {
    const { name: field, type } = resultOf(site);
    const usage = literal({
      name,
      field: (file.runtime === "javaScriptFunction" && field) || undefined,
    });
    const callee = {
      ...prepared(file.runtime, file.source, usage, descriptor(row.type), descriptor(type)),
      name,
    };
    return call("callWithRow", [callee, row], type, UNKNOWN_EFFECTS);
  }
  return {
    name,
    summary: "",
    overloads: [
      {
        parameters: [],
        rest: "any",
        returns: "any",
        resultName: (site) => resultOf(site).name,
        build: (site) => callWith(tupleOf(site.arguments), site),
      },
    ],
    buildFromRow: callWith,
  };
}
