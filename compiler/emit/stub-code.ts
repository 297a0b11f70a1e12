// A typed skeleton for a missing Java class, from the places where scripts use it.
import { propertyNames } from "../../runtime/values/plain.js";
import { Names, propertyKey, stringLiteral } from "./spelling.js";
import * as t from "../plan/types.js";
import type { MissingUse } from "../udf/missing-classes.js";

const SCALARS: Record<t.ScalarKind, string> = {
  boolean: "boolean",
  int: "Int",
  long: "bigint",
  float: "Float",
  double: "number",
  biginteger: "BigInteger",
  bigdecimal: "BigDecimal",
  datetime: "Date",
  chararray: "string",
  bytearray: "Plain",
};
const IMPORTED = /\b(BigDecimal|BigInteger|Float|Int|Plain)\b/g;

function typeCode(type: t.PigType): string {
  if (type.kind === "bag") return `${typeCode(type.row)}[]`;
  if (type.kind === "map") return `Record<string, ${nullable(type.value)}>`;
  if (type.kind !== "tuple") return SCALARS[type.kind];
  if (!type.fields?.length) return "Plain[]";
  const names = propertyNames(type.fields.map(({ name }) => name));
  return `{ ${type.fields.map((field, i) => `${propertyKey(names[i])}: ${nullable(field.type)}`).join("; ")} }`;
}

function nullable(type: t.PigType): string {
  return type.kind === "bytearray" ? "Plain" : `${typeCode(type)} | null`;
}

/** The type that every use fits, if any use shows one and there is one. */
function merged(types: readonly (t.PigType | undefined)[]): t.PigType | undefined {
  const [first, ...others] = types.filter((type) => type !== undefined);
  return others.reduce<t.PigType | undefined>(
    (all, next) => (all && t.commonType(all, next)) ?? undefined,
    first,
  );
}

const taken = (uses: readonly MissingUse[]) =>
  merged(uses.map(({ takes }) => takes && t.tupleType(takes)));
const given = (uses: readonly MissingUse[]) => merged(uses.map(({ gives }) => gives));

function parametersCode(uses: readonly MissingUse[]): string {
  const fields = (taken(uses) as t.TupleType | undefined)?.fields;
  const names = new Names();
  const parameters = fields?.map(
    // A field without a type is nearly always text.
    ({ name, type }) =>
      `${names.take(name ?? "value")}: ${nullable(type.kind === "bytearray" ? t.chararray : type)}`,
  );
  return parameters?.join(", ") ?? "...values: Plain[]";
}

/** A module that exports it under the name. */
export function stubCode(name: string, uses: readonly MissingUse[]): string {
  const [{ className }] = uses;
  const body = `{\nthrow new Error(${stringLiteral(`${className} has not been written yet`)});\n}`;
  const as = (role: MissingUse["role"]) => uses.filter((use) => use.role === role);
  const counts = uses.map(({ options }) => options);
  const options = Array.from(
    { length: Math.max(...counts) },
    (_, i) => `option${i + 1}${i < Math.min(...counts) ? "" : "?"}: string`,
  );
  const [functions, loaders, storers] = [as("function"), as("loader"), as("storer")];
  const signature = `(${parametersCode(functions)}): ${nullable(given(functions) ?? t.bytearray)}`;
  const methods = [
    loaders.length > 0 &&
      `parseLine(line: string): ${nullable(given(loaders) ?? t.looseTuple)} ${body},`,
    storers.length > 0 &&
      `formatLine(row: ${typeCode(taken(storers) ?? t.looseTuple)}): string ${body},`,
  ];
  const implementation =
    functions.length > 0
      ? `${signature} => ${body}`
      : `{\n${methods.filter(Boolean).join("\n")}\n}`;
  let code = `export const ${name} = ${implementation};`;
  if (options.length > 0)
    code = `export function ${name}(${options.join(", ")}) {\nreturn ${implementation};\n}`;
  else if (functions.length > 0) code = `export function ${name}${signature} ${body}`;
  const types = [...new Set(code.replaceAll(body, "").match(IMPORTED))].sort();
  const imports =
    types.length > 0 ? `import type { ${types.join(", ")} } from "pigc/runtime";\n\n` : "";
  return `${imports}/** Stands for ${className}. */\n${code}\n`;
}
