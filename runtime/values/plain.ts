// Pig's values as the plain JavaScript values that callers and user functions see. The table of
// types is in docs/user-functions.md.
import { fail } from "../errors.js";
import { text } from "./byte-writer.js";
import { DateTime } from "./datetime.js";
import { Decimal, decimalFromString } from "./decimal.js";
import { longFromBigInt } from "./long.js";
import { mapOfEntries, type PigMap } from "./pig-map.js";
import { Text, textFromBytes } from "./text.js";
import { bytearray, fieldType, typeOfKind } from "./untyped.js";
import type { Bag, Kind, Tuple, Type, Value } from "./value.js";
import { Typed } from "./value.js";
import { defaultZone } from "./zone.js";

/** What a field without a declared type holds: its bytes, or a value that had a type before. */
export type Plain =
  | null
  | boolean
  | number
  | bigint
  | string
  | Uint8Array
  | Date
  | Plain[]
  | { [key: string]: Plain };

/** The property for each field: its name without `a::` where that is unambiguous, else `$0`. */
export function propertyNames(names: readonly (string | null)[]): string[] {
  const short = names.map((name) => name?.split("::").at(-1));
  const uses = new Map<string | undefined, number>();
  for (const name of short) uses.set(name, (uses.get(name) ?? 0) + 1);
  const taken = new Set<string>();
  return names.map((name, i) => {
    const wanted = uses.get(short[i]) === 1 ? short[i] : name;
    const property = wanted && !taken.has(wanted) ? wanted : `$${i}`;
    taken.add(property);
    return property;
  });
}

const knownProperties = /* @__PURE__ */ new WeakMap<Type, string[]>();

function propertiesOf(type: Type): string[] | undefined {
  if (type.fields && !knownProperties.has(type)) {
    knownProperties.set(type, propertyNames(type.fields.map(([name]) => name)));
  }
  return knownProperties.get(type);
}

export function toPlain(value: Value, type: Type): Plain {
  if (value instanceof Text) {
    return type.kind === "chararray" ? value.toString() : Buffer.from(value.toBytes());
  }
  if (value === null || typeof value !== "object") {
    return type.kind === "long" && value !== null ? BigInt(value) : value;
  }
  if (value instanceof Typed) return toPlain(value.value, value.type);
  if (value instanceof Decimal) return value.toString();
  if (value instanceof DateTime) return new Date(value.millis);
  const element = type.element ?? bytearray;
  if (type.kind === "bag") return Array.from(value as Bag, (row) => toPlain(row, element));
  if (type.kind === "map") {
    return Object.fromEntries(
      (value as PigMap).entries().map(([k, v]) => [String(k), toPlain(v, element)]),
    );
  }
  const properties = propertiesOf(type);
  if (!properties) return (value as Tuple).map((field) => toPlain(field, bytearray));
  const object: Record<string, Plain> = {};
  for (let i = 0; i < properties.length; i++) {
    object[properties[i]] = toPlain((value as Tuple)[i], fieldType(type, i));
  }
  return object;
}

/** The type that a plain value has in a field without a declared one. */
function kindOf(value: unknown): Kind {
  if (typeof value === "number") return value === (value | 0) ? "int" : "double";
  if (typeof value === "bigint") return value === BigInt.asIntN(64, value) ? "long" : "biginteger";
  if (typeof value === "boolean") return "boolean";
  if (value instanceof Date) return "datetime";
  if (!Array.isArray(value)) return "map";
  return value.length > 0 && value.every(Array.isArray) ? "bag" : "tuple";
}

function wholeNumber(value: unknown): bigint | undefined {
  return typeof value === "bigint" || Number.isInteger(value) ? BigInt(value as number) : undefined;
}

function fromObject(value: object, type: Type): Value | undefined {
  const element = type.element ?? bytearray;
  if (type.kind === "bag") {
    if (!(Symbol.iterator in value)) return undefined;
    return Array.from(value as Iterable<unknown>, (row) => {
      const alone =
        typeof row !== "object" || row === null || row instanceof Date || row instanceof Uint8Array;
      return fromPlain(alone ? [row] : row, element) as Tuple;
    });
  }
  if (type.kind === "map") {
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return mapOfEntries(
      entries.map(([key, entry]) => [text(String(key)), fromPlain(entry, element)]),
    );
  }
  const properties = propertiesOf(type);
  const items = Array.isArray(value) || !properties ? Object.values(value) : undefined;
  const property = (name: string): unknown =>
    name in Object.prototype && !Object.hasOwn(value, name) ? null : Reflect.get(value, name);
  return (properties ?? items ?? []).map((name: unknown, i) =>
    fromPlain(items ? items[i] : property(name as string), fieldType(type, i)),
  );
}

function convert(value: unknown, type: Type): Value | undefined {
  switch (type.kind) {
    case "boolean":
      return typeof value === "boolean" ? value : undefined;
    case "int": {
      const number = typeof value === "bigint" ? Number(value) : value;
      return typeof number === "number" && number === (number | 0) ? number | 0 : undefined;
    }
    case "long": {
      const whole = wholeNumber(value);
      const fits = whole !== undefined && whole === BigInt.asIntN(64, whole);
      return fits ? longFromBigInt(whole) : undefined;
    }
    case "biginteger":
      return wholeNumber(value);
    case "float":
    case "double":
      if (typeof value !== "number" && typeof value !== "bigint") return undefined;
      return type.kind === "float" ? Math.fround(Number(value)) : Number(value);
    case "bigdecimal":
      return decimalFromString(String(value)) ?? undefined;
    case "datetime":
      if (typeof value === "string") return type.parse(text(value)) ?? undefined;
      if (!(value instanceof Date) || Number.isNaN(value.getTime())) return undefined;
      return new DateTime(value.getTime(), defaultZone());
    case "chararray":
      return typeof value === "string" ? text(value) : undefined;
    case "bytearray": {
      if (typeof value === "string") return text(value);
      if (value instanceof Uint8Array) return textFromBytes(value);
      const actual = typeOfKind(kindOf(value));
      const converted = convert(value, actual);
      return converted === undefined || converted === null
        ? converted
        : new Typed(actual, converted);
    }
    default:
      return typeof value === "object" && value !== null ? fromObject(value, type) : undefined;
  }
}

/** Converts a caller's value. One that the type can't hold exactly is an error. */
export function fromPlain(value: unknown, type: Type): Value {
  if (value === null || value === undefined) return null;
  const converted = convert(value, type);
  if (converted !== undefined) return converted;
  const { inspect } = process.getBuiltinModule("node:util");
  const shown = inspect(value, { depth: 1, maxStringLength: 80, breakLength: Infinity });
  return fail("bad-value", `${shown} doesn't fit the type ${type.kind}`);
}
