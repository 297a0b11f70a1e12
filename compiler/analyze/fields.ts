// Finds fields by name, position and range.
import { reject } from "../diagnostics/diagnostic.js";
import { nearest } from "../diagnostics/suggest.js";
import { call, cast, literal, looseTupleOf, member, tupleOf } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import { describeFields, looseTuple, type Schema, type TupleType } from "../plan/types.js";
import type { Column, Name, Range } from "../syntax/tree.js";
import type { Analysis } from "./analysis.js";

/** A value, and the name that it would have as a field. */
export interface Named {
  readonly value: Expression;
  readonly name: string | null;
  /** Whether the name is only borrowed, so that another field may have it too. */
  readonly borrowed?: boolean;
  /** Whether the value is a tuple without a schema that stands for all its fields, as `*` can. */
  readonly spread?: boolean;
}

/** A tuple whose fields can be named. */
export interface Row {
  readonly row: Expression;
  /** How a message names it. */
  readonly owner: string;
  readonly analysis: Analysis;
}

const indexesBySchema = new WeakMap<Schema, Map<string, number[]>>();

/** For each name and each tail of a name after a `::`, the fields that have it. */
function indexOf(schema: Schema): Map<string, number[]> {
  let index = indexesBySchema.get(schema);
  if (index) return index;
  indexesBySchema.set(schema, (index = new Map<string, number[]>()));
  for (const [i, { name, alsoNamed }] of schema.entries()) {
    for (const spelling of [name, alsoNamed]) {
      if (!spelling) continue;
      const last = spelling.slice(spelling.lastIndexOf(":") + 1);
      index.set(last, [...(index.get(last) ?? []), i]);
    }
  }
  return index;
}

/** The fields that a name could mean: those that have it whole, or else those that end in it. */
export function fieldsNamed(schema: Schema, text: string): number[] {
  const candidates = indexOf(schema).get(text.slice(text.lastIndexOf(":") + 1)) ?? [];
  const matching = (test: (name: string) => boolean) =>
    candidates.filter((i) => test(schema[i].name ?? "") || test(schema[i].alsoNamed ?? ""));
  const exact = matching((name) => name === text);
  return exact.length > 0 ? exact : matching((name) => name.endsWith(`::${text}`));
}

const fieldsOf = ({ row }: Row) => (row.type as TupleType).fields;

export function findField(name: Name, within: Row): number | undefined {
  const schema = fieldsOf(within) ?? [];
  for (const text of new Set([within.analysis.aliases.spelledOut(name), name.text])) {
    const found = fieldsNamed(schema, text);
    if (found.length > 1)
      reject(
        "ambiguous-field",
        name.span,
        name.text,
        found.map((i) => (schema[i].name === text ? `$${i}` : (schema[i].name ?? ""))),
      );
    if (found.length === 1) return found[0];
  }
  return /^group$/i.test(name.text) ? fieldsNamed(schema, "group").at(0) : undefined;
}

export function shownFields(schema: Schema): string {
  const text = describeFields(schema, ", ");
  return text.length > 600 ? `${text.slice(0, 600)}...` : text;
}

export function rejectUnknownField({ text, span }: Name, within: Row): never {
  const schema = fieldsOf(within) ?? reject("no-schema", span, within.owner, text);
  const names = schema.flatMap(({ name }) =>
    name ? [name, name.slice(name.lastIndexOf(":") + 1)] : [],
  );
  const bag = schema.find(
    ({ type }) => type.kind === "bag" && fieldsNamed(type.row.fields ?? [], text).length > 0,
  );
  const hint = bag?.name ? `it is inside a bag: write \`${bag.name}.${text}\`` : undefined;
  return reject(
    "unknown-field",
    span,
    within.owner,
    text,
    shownFields(schema),
    bag ? undefined : nearest(text, names),
    hint,
  );
}

export function indexOfColumn(column: Column, within: Row): number {
  if (column.kind === "name")
    return findField(column, within) ?? rejectUnknownField(column, within);
  const schema = fieldsOf(within);
  if (schema && column.index >= schema.length) {
    reject("position-out-of-range", column.span, within.owner, column.index, shownFields(schema));
  }
  return column.index;
}

export function fieldAt(row: Expression, index: number): Named {
  return { value: member(row, index), name: (row.type as TupleType).fields?.[index].name ?? null };
}

/** Every field of a tuple. */
export function allFields(row: Expression): Named[] {
  const { fields } = row.type as TupleType;
  return fields
    ? fields.map((_, i) => fieldAt(row, i))
    : [{ value: row, name: null, spread: true }];
}

export function fieldsInRange({ from, to, span }: Range, within: Row): Named[] {
  const { row } = within;
  const first = from ? indexOfColumn(from, within) : 0;
  const last = to ? indexOfColumn(to, within) : (fieldsOf(within)?.length ?? Infinity) - 1;
  if (from && last < first) reject("backward-range", span);
  if (last < Infinity)
    return Array.from({ length: last - first + 1 }, (_, i) => fieldAt(row, first + i));
  return allFields(first === 0 ? row : call("fieldsFrom", [row, literal(first)], looseTuple));
}

/** The tuple of some fields. It has a schema unless one of them is spread. */
export function rowOf(fields: readonly Named[]): Expression {
  const values = fields.map(({ value }) => value);
  if (!fields.some(({ spread }) => spread))
    return tupleOf(
      values,
      fields.map(({ name }) => name),
    );
  if (fields.length === 1 && values[0].kind === "reference" && values[0].variable.neverNull)
    return values[0];
  const parts: Expression[] = [];
  let run: Expression[] = [];
  for (const { value, spread } of fields) {
    if (!spread) run.push(value);
    else parts.push(...(run.length ? [looseTupleOf(run)] : []), cast(value, looseTuple));
    if (spread) run = [];
  }
  if (run.length > 0) parts.push(looseTupleOf(run));
  return call("concatenate", parts, looseTuple, { acceptsNull: "all" });
}

export function prefixed(prefix: string | null, fields: readonly Named[]): Named[] {
  return fields.map((field) => ({
    ...field,
    name: prefix && field.name ? `${prefix}::${field.name}` : field.name,
  }));
}
