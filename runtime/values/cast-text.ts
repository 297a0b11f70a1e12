// Casts from and to chararray. They differ from a loader's conversions at the edges of each range.
import { quote } from "../errors.js";
import { warn } from "../running.js";
import { buildText } from "./byte-writer.js";
import { doubleToInt, doubleToLong, type Long } from "./long.js";
import { exactLong, parseDouble, plainInteger } from "./parse-numbers.js";
import type { Text } from "./text.js";
import type { Kind, Type, Value } from "./value.js";

/** Gives Pig's result for text that doesn't convert, which is null, and reports it. */
export function unconvertible(text: Text, kind: Kind): null {
  if (text.byteLength === 0) return null;
  return warn("bad-value", () => ({
    message: `${quote(text.toString())} doesn't convert to ${kind}, so it became null`,
  }));
}

export function textToDouble(text: Text): number | null {
  return parseDouble(text) ?? unconvertible(text, "double");
}

export function textToInt(text: Text): number | null {
  const plain = plainInteger(text.view, text.start, text.end);
  if (plain === (plain | 0)) return plain | 0;
  const value = parseDouble(text);
  return value === null || value > 2 ** 31 ? unconvertible(text, "int") : doubleToInt(value);
}

export function textToLong(text: Text): Long | null {
  const plain = plainInteger(text.view, text.start, text.end);
  if (!Number.isNaN(plain)) return plain;
  const spelling = text.toString();
  const exact = /^[+-]?\d+$/.test(spelling) ? exactLong(spelling) : null;
  if (exact !== null) return exact;
  const value = parseDouble(text);
  return value === null || value > 2 ** 63 ? unconvertible(text, "long") : doubleToLong(value);
}

/** A value as DUMP prints it. */
export function toText(value: NonNullable<Value>, type: Type): Text {
  const out = buildText();
  type.print(out, value);
  return out.take();
}
