// Java's `String.format`.
import { ByteWriter, wellFormed } from "../../values/byte-writer.js";
import { toText } from "../../values/cast-text.js";
import { cast } from "../../values/cast.js";
import { DateTime } from "../../values/datetime.js";
import type { Decimal } from "../../values/decimal.js";
import type { Long } from "../../values/long.js";
import { Text } from "../../values/text.js";
import { typeOfKind } from "../../values/untyped.js";
import { type Kind, type Type, Typed, type Value } from "../../values/value.js";
import { dateFromMillis, datePattern, printDate } from "../datetime/index.js";
import { formatFractional, formatWhole } from "./format-numbers.js";
import {
  badFormat,
  CONVERSIONS,
  type Format,
  padded,
  parseFormat,
  type Specifier,
} from "./format-syntax.js";
import { remembering } from "./remembering.js";

type Present = NonNullable<Value>;

/** The datetime pattern for each letter that may follow `%t`. */
const TIME_FIELDS: Readonly<Record<string, string>> = {
  H: "HH",
  I: "hh",
  k: "H",
  l: "h",
  M: "mm",
  S: "ss",
  L: "SSS",
  N: "SSSSSSSSS",
  p: "a",
  z: "Z",
  Z: "z",
  B: "MMMM",
  b: "MMM",
  h: "MMM",
  A: "EEEE",
  a: "EEE",
  C: "CC",
  Y: "yyyy",
  y: "yy",
  j: "DDD",
  m: "MM",
  d: "dd",
  e: "d",
  R: "HH:mm",
  T: "HH:mm:ss",
  r: "hh:mm:ss a",
  D: "MM/dd/yy",
  F: "yyyy-MM-dd",
  c: "EEE MMM dd HH:mm:ss z yyyy",
};

function formatTime(value: DateTime, { timeField, spelling }: Specifier): string {
  if (timeField === "Q") return String(value.millis);
  if (timeField === "s") return String(Math.trunc(value.millis / 1000));
  const pattern = TIME_FIELDS[timeField] ?? badFormat(spelling, "is no part of a date");
  const printed = printDate(value, datePattern(pattern)).toString();
  return timeField === "p" ? printed.toLowerCase() : printed;
}

function converted(value: Present, type: Type, specifier: Specifier): string {
  switch (specifier.conversion) {
    case "s":
      return toText(value, type).toString().slice(0, specifier.precision);
    case "b":
      return String(value !== false).slice(0, specifier.precision);
    case "c":
      if ((value as number) >>> 0 > 0x10ffff) badFormat(specifier.spelling, "got no character");
      return String.fromCodePoint(value as number);
    case "t":
      return formatTime(
        value instanceof DateTime ? value : dateFromMillis(value as Long),
        specifier,
      );
    case "d":
    case "o":
    case "x":
      return formatWhole(value as Long, type.kind, specifier);
    default:
      return formatFractional(value as number | Decimal, specifier);
  }
}

function checkType({ conversion, spelling }: Specifier, { kind }: Type): void {
  const { kinds } = CONVERSIONS[conversion];
  if (kinds && kind !== "bytearray" && !kinds.includes(kind)) {
    badFormat(spelling, `can't take this ${kind}`, `cast it to ${kinds[0]}, or use %s`);
  }
}

/** Null for bytes that don't convert to what the specifier needs. */
function formatted(value: Present, type: Type, specifier: Specifier): string | null {
  if (value instanceof Typed) {
    checkType(specifier, value.type);
    return formatted(value.value, value.type, specifier);
  }
  const kind = type.kind === "bytearray" && CONVERSIONS[specifier.conversion].kinds?.[0];
  if (kind) {
    const number = cast(value, type, typeOfKind(kind));
    return number === null ? null : formatted(number, typeOfKind(kind), specifier);
  }
  const result = converted(value, type, specifier);
  return padded(specifier.upperCase ? result.toUpperCase() : result, specifier);
}

/** A format that fits the types of its arguments. */
export interface TypedFormat {
  readonly pieces: Format;
  readonly types: readonly Type[];
}

const parsedFormat = /* @__PURE__ */ remembering(parseFormat);

export function textFormat(source: Text, ...kinds: Kind[]): TypedFormat {
  const types = kinds.map(typeOfKind);
  const pieces = parsedFormat(source);
  for (const piece of pieces) {
    if (piece instanceof Text) continue;
    checkType(piece, types[piece.argument] ?? badFormat(piece.spelling, "has no argument"));
  }
  return { pieces, types };
}

// Converting a value may use the shared builder, so the result has its own.
const out = /* @__PURE__ */ new ByteWriter(1 << 14);

export function sprintf({ pieces, types }: TypedFormat, ...values: Present[]): Text | null {
  out.take();
  for (const piece of pieces) {
    if (piece instanceof Text) {
      out.append(piece);
      continue;
    }
    const value = values[piece.argument];
    const type = types[piece.argument];
    if (piece.printsAsUsual && (piece.conversion === "s" || type.kind !== "bytearray")) {
      type.print(out, value);
    } else {
      const result = formatted(value, type, piece);
      if (result === null) return null;
      out.appendString(result);
    }
  }
  return wellFormed(out.take());
}
