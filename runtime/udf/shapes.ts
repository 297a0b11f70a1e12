// Converts values to the forms that a TypeScript function declares, and its results back.
import { fail } from "../errors.js";
import type { Long } from "../values/long.js";
import type { PigMap } from "../values/pig-map.js";
import { fromPlain, toPlain } from "../values/plain.js";
import { StringReader, textOfString } from "../values/strings.js";
import type { Text } from "../values/text.js";
import { bytearray, fieldType } from "../values/untyped.js";
import type { Bag, Tuple, Type, Value } from "../values/value.js";

/** What a TypeScript type says beyond its Pig type. Without a form, the value is as `toPlain` gives it. */
export type Shape = {
  /** `field` is a bag's row that stands for its only field. */
  readonly form?: "array" | "iterable" | "object" | "tuple" | "field" | "record" | "map";
  /** What null becomes, if the type allows for it. */
  readonly ifNull?: "null" | "undefined";
  /** Of the fields, the rows or the map's values. */
  readonly parts?: readonly Shape[];
};

export type Converter = (value: Value) => unknown;

function rowsConverter({ form, parts = [] }: Shape, type: Type, name: string): Converter {
  const [row] = parts;
  const convert = converterFor(row, type.element ?? bytearray, `a row of ${name}`);
  // A bag of plain values leaves out nulls that they can't hold, as Pig's aggregates do.
  const skipsNulls = row.form === "field" && !row.parts?.[0]?.ifNull;
  if (form === "iterable") {
    return (bag) => ({
      *[Symbol.iterator]() {
        for (const next of bag as Bag) if (!skipsNulls || next[0] !== null) yield convert(next);
      },
    });
  }
  return (bag) => {
    const rows = [];
    for (const next of bag as Bag) if (!skipsNulls || next[0] !== null) rows.push(convert(next));
    return rows;
  };
}

function fieldsConverter({ form, parts = [] }: Shape, type: Type): Converter {
  const names = parts.map((_, i) => type.fields?.[i][0] ?? `$${i}`);
  const fields = parts.map((part, i) => converterFor(part, fieldType(type, i), `\`${names[i]}\``));
  if (form === "field") return (row) => fields[0]((row as Tuple)[0]);
  if (form === "tuple") return (row) => fields.map((convert, i) => convert((row as Tuple)[i]));
  return (row) => {
    const object: Record<string, unknown> = {};
    for (let i = 0; i < names.length; i++) object[names[i]] = fields[i]((row as Tuple)[i]);
    return object;
  };
}

function mapConverter({ form, parts = [] }: Shape, type: Type, name: string): Converter {
  const convert = converterFor(parts[0], type.element ?? bytearray, `a value of ${name}`);
  return (map) => {
    const entries = (map as PigMap)
      .entries()
      .map(([key, value]) => [String(key), convert(value)] as const);
    return form === "map" ? new Map(entries) : Object.fromEntries(entries);
  };
}

function presentConverter(shape: Shape, type: Type, name: string): Converter {
  if (!shape.form) return (value) => toPlain(value, type);
  if (type.kind === "bag") return rowsConverter(shape, type, name);
  return type.kind === "map" ? mapConverter(shape, type, name) : fieldsConverter(shape, type);
}

/** The name is how a message calls the value. */
export function converterFor(shape: Shape, type: Type, name: string): Converter {
  const forNull = () =>
    shape.ifNull
      ? shape.ifNull === "null"
        ? null
        : undefined
      : fail(
          "unexpected-null",
          `${name} is null, which its TypeScript type doesn't allow`,
          "add `| null` to the type, or FILTER such rows out",
        );
  const { kind } = type;
  const reader = new StringReader();
  const convert = presentConverter(shape, type, name);
  // With one function for every type, V8 inlines it however many functions a script calls.
  return (value) => {
    if (value === null) return forNull();
    if (kind === "chararray") return reader.stringOf(value as Text);
    if (kind === "int" || kind === "double") return value;
    return kind === "long" ? BigInt(value as Long) : convert(value);
  };
}

function otherResultConverter(type: Type): (plain: unknown) => Value {
  const { fields = [] } = type;
  if (fields.length === 0 || fields.some(([name]) => name === null || name in Object.prototype))
    return (plain) => fromPlain(plain, type);
  const parts = fields.map(([name, part]) => ({
    name: name ?? "",
    convert: resultConverterFor(part),
  }));
  return (plain) => {
    if (typeof plain !== "object" || plain === null) return fromPlain(plain, type);
    return parts.map(({ name, convert }) => convert((plain as Record<string, unknown>)[name]));
  };
}

/** `fromPlain` for one type, with shortcuts for the usual results. */
export function resultConverterFor(type: Type): (plain: unknown) => Value {
  const { kind } = type;
  const convert = otherResultConverter(type);
  return (plain) => {
    if (typeof plain === "number") {
      if (kind === "double") return plain;
      if (kind === "int" && plain === (plain | 0)) return plain | 0;
    } else if (typeof plain === "string") {
      if (kind === "chararray") return textOfString(plain);
    } else if (typeof plain === "bigint") {
      const number = Number(plain);
      if (kind === "long" && Number.isSafeInteger(number)) return number;
    } else if (typeof plain === "boolean" && kind === "boolean") {
      return plain;
    }
    return convert(plain);
  };
}
