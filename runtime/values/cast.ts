import { fail, quote } from "../errors.js";
import { wellFormed } from "./byte-writer.js";
import { textToInt, textToLong, toText, unconvertible } from "./cast-text.js";
import { DateTime } from "./datetime.js";
import { Decimal, decimalFromString } from "./decimal.js";
import { doubleToInt, doubleToLong, type Long, longFromBigInt, longToInt } from "./long.js";
import { parseDouble, parseInt32, parseLong } from "./parse-numbers.js";
import type { PigMap } from "./pig-map.js";
import { doubleToString } from "./print-numbers.js";
import { chararray, double, int, long } from "./scalar-types.js";
import { Text } from "./text.js";
import { bytearray, fieldType, typeOfKind } from "./untyped.js";
import type { Bag, Kind, Tuple, Type, Untyped, Value } from "./value.js";
import { Typed } from "./value.js";
import { defaultZone } from "./zone.js";

type Present = NonNullable<Value>;

/** Converts a value as Pig's casts do. */
export function cast<T extends Present>(value: Value, from: Type, to: Type<T>): T | null {
  if (value === null || from === to) return value as T | null;
  return convert(value, from, to) as T | null;
}

/** Puts a value into a field that has no declared type. */
export function untyped(value: Present, type: Type): Untyped {
  if (type.kind === "bytearray") return value as Untyped;
  if (type.kind !== "tuple" && !type.element) return new Typed(type, value);
  const loose = typeOfKind(type.kind);
  return new Typed(loose, cast(value, type, loose) ?? value);
}

function convert(value: Present, from: Type, to: Type): Value {
  if (to.kind === "bytearray") return untyped(value, from);
  if (value instanceof Typed) return cast(value.value, value.type, to);
  if (value instanceof Text) {
    if (from.kind === "chararray" && to.kind === "int") return textToInt(value);
    if (from.kind === "chararray" && to.kind === "long") return textToLong(value);
    return to.parse(value) ?? unconvertible(value, to.kind);
  }
  if (to.kind === "chararray") return toText(value, from);
  const result =
    from.kind === to.kind ? convertParts(value, from, to) : number(value, from, to.kind);
  if (result !== undefined) return result;
  const shown = quote(toText(value, from).toString());
  return fail("bad-cast", `the ${from.kind} ${shown} can't be cast to ${to.kind}`);
}

function convertParts(value: Present, from: Type, to: Type): Value {
  if (to.kind === "tuple") {
    const tuple = value as Tuple;
    const convertField = (_: unknown, i: number) =>
      cast(tuple[i] ?? null, fieldType(from, i), fieldType(to, i));
    return (to.fields ?? tuple).map(convertField);
  }
  const convertElement = (element: Value) =>
    cast(element, from.element ?? bytearray, to.element ?? bytearray);
  if (to.kind === "bag") return Array.from(value as Bag, convertElement);
  return (value as PigMap).withValues(convertElement);
}

/** Casts between numbers, booleans and datetimes. Undefined where there is no such cast. */
function number(value: Present, from: Type, to: Kind): Value | undefined {
  if (typeof value === "boolean") return wholeTo(+value, to);
  if (value instanceof DateTime) return wholeTo(value.millis, to);
  if (value instanceof Decimal) {
    const fractional = to === "float" || to === "double" || to === "boolean";
    return fractional ? fractionTo(value.toNumber(), to) : wholeTo(value.toBigInt(), to);
  }
  if (from.kind === "float" || from.kind === "double") return fractionTo(value as number, to);
  return typeof value === "object" ? undefined : wholeTo(value, to);
}

function wholeTo(value: number | bigint, to: Kind): Value | undefined {
  if (to === "int") return longToInt(value);
  if (to === "long") return longFromBigInt(BigInt(value));
  if (to === "biginteger") return BigInt(value);
  return to === "bigdecimal" ? new Decimal(BigInt(value), 0) : fractionTo(Number(value), to);
}

function fractionTo(value: number, to: Kind): Value | undefined {
  switch (to) {
    case "boolean":
      return value !== 0;
    case "int":
      return doubleToInt(value);
    case "long":
      return doubleToLong(value);
    case "float":
      return Math.fround(value);
    case "double":
      return value;
    case "biginteger":
      return BigInt(doubleToLong(value));
    case "bigdecimal":
      return decimalFromString(doubleToString(value));
    case "datetime":
      return new DateTime(Number(doubleToLong(value)), defaultZone());
    default:
      return undefined;
  }
}

// The casts that untyped scripts make for every row, each small enough for V8 to inline.

export function asInt(value: Untyped): number | null {
  return (value instanceof Text ? parseInt32(value) : null) ?? cast(value, bytearray, int);
}

export function asLong(value: Untyped): Long | null {
  return (value instanceof Text ? parseLong(value) : null) ?? cast(value, bytearray, long);
}

export function asDouble(value: Untyped): number | null {
  return (value instanceof Text ? parseDouble(value) : null) ?? cast(value, bytearray, double);
}

export function asText(value: Untyped): Text {
  if (value instanceof Text) return wellFormed(value);
  return value.type === chararray ? (value.value as Text) : toText(value, bytearray);
}
