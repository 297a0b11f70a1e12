// A module is compiled for one schema. Data that carries its own must still have that one.
import { fail } from "../errors.js";
import type { Schema, Type } from "../values/value.js";

function describeType({ kind, fields, element }: Type): string {
  if (kind === "tuple") return `(${describeSchema(fields ?? [])})`;
  if (!element) return kind;
  return kind === "bag" ? `{${describeType(element)}}` : `map[${describeType(element)}]`;
}

function describeSchema(schema: Schema): string {
  return schema
    .map(([name, type]) => (name === null ? "" : `${name}:`) + describeType(type))
    .join(", ");
}

function sameType(a: Type, b: Type): boolean {
  if (a.kind !== b.kind) return false;
  return a.element && b.element
    ? sameType(a.element, b.element)
    : sameSchema(a.fields ?? [], b.fields ?? []);
}

function sameSchema(a: Schema, b: Schema): boolean {
  return (
    a.length === b.length &&
    a.every(([name, type], i) => (name ?? b[i][0]) === (b[i][0] ?? name) && sameType(type, b[i][1]))
  );
}

export function schemaMismatch(file: string, found: Schema, expected: Schema): never {
  return fail(
    "schema-mismatch",
    `${file} has the schema (${describeSchema(found)}), but the script was compiled for (${describeSchema(expected)})`,
    "compile the script again, with this data in place or with --schema",
  );
}

/**
 * If only an AS clause was known at compile time, the expected fields have no names. The data's
 * fields are then cast to them by position.
 */
export function checkSchema(file: string, found: Schema, expected: Schema | null): void {
  if (!expected) return;
  const byPosition = expected.every(([name]) => name === null);
  if (byPosition ? found.length !== expected.length : !sameSchema(found, expected))
    schemaMismatch(file, found, expected);
}

/**
 * For a loader that was given a schema to select by: the index of each of its fields in the data, or
 * -1. Scalars are cast, but a cast of a tuple would go by position, so nested types must match.
 */
export function selectByName(file: string, found: Schema, expected: Schema): number[] {
  return expected.map(([wanted, type]) => {
    const index = found.findIndex(([name]) => name === wanted);
    const isDescribed = type.fields ?? type.element?.fields;
    if (index >= 0 && isDescribed && !sameType(found[index][1], type))
      schemaMismatch(file, found, expected);
    return index;
  });
}
