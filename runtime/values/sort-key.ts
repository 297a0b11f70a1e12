import { buildText } from "./byte-writer.js";
import type { Decimal } from "./decimal.js";
import { type RowReader, RowWriter } from "./row-encoding.js";
import { Text } from "./text.js";
import type { Type, Value } from "./value.js";

function hasByteBelowTwo(word: number): boolean {
  return ((word - 0x02020202) & ~word & 0x80808080) !== 0;
}

/** A text ends in 0, so the bytes 0 and 1 within it are written as 1 1 and 1 2. */
export function writeTextKey(out: RowWriter, text: Text): void {
  const { view: from, start } = text;
  const count = text.end - start;
  out.reserve(2 * count + 2);
  const to = out.view;
  let at = out.length;
  to.setUint8(at++, 1);
  let done = 0;
  for (; done + 4 <= count; done += 4, at += 4) {
    const word = from.getInt32(start + done, true);
    if (hasByteBelowTwo(word)) break;
    to.setInt32(at, word, true);
  }
  for (; done < count; done++) {
    const byte = from.getUint8(start + done);
    if (byte < 2) to.setUint8(at++, 1);
    to.setUint8(at++, byte < 2 ? byte + 1 : byte);
  }
  to.setUint8(at, 0);
  out.length = at + 1;
}

/** Undoes `writeTextKey`, and the inversion of its bytes, where the key lies. */
export function readTextKey(key: RowReader, inverted: boolean): Text {
  const { view } = key;
  const flip = inverted ? -1 : 0;
  const start = key.at + 1;
  let end = start;
  for (let word; !hasByteBelowTwo((word = view.getInt32(end, true) ^ flip)); end += 4) {
    view.setInt32(end, word, true);
  }
  let at = end;
  for (let byte; (byte = (view.getUint8(at++) ^ flip) & 0xff) !== 0;) {
    view.setUint8(end++, byte === 1 ? (view.getUint8(at++) ^ flip) - 1 : byte);
  }
  key.at = at;
  return new Text(key.bytes, view, start, end);
}

export function writeDecimalKey(out: RowWriter, value: Decimal): void {
  const { unscaled, digits, scale } = value.stripped();
  out.byte(unscaled < 0n ? 1 : unscaled === 0n ? 2 : 3);
  const start = out.length;
  out.int(digits.length - scale);
  out.appendString(`${digits}\0`);
  if (unscaled < 0n) out.invertFrom(start);
}

/** Null sorts before every value. */
export function writeSortKey(out: RowWriter, value: Value, type: Type): void {
  if (value === null) out.byte(0);
  else type.writeSortKey(out, value);
}

const spareWriters: RowWriter[] = [];

/**
 * Bytes that are the same exactly for equal values, even those that are spelled differently, such
 * as 1.0 and 1.00, or two bags in different orders.
 */
export function identityOf(value: Value, type: Type): Text {
  const key = sortKeyOf(value, type);
  const result = buildText();
  result.appendPart(key, 0, key.length);
  return result.take();
}

/** The same as a string, for a key in a Map. */
export function identityKey(value: Value, type: Type): string {
  const { bytes, length } = sortKeyOf(value, type);
  return bytes.toString("latin1", 0, length);
}

/** Valid until the next call. */
function sortKeyOf(value: Value, type: Type): RowWriter {
  const out = spareWriters.pop() ?? new RowWriter();
  out.length = 0;
  writeSortKey(out, value, type);
  spareWriters.push(out);
  return out;
}

/** Compares values that may be null, which comes first. */
export function compareValues(a: Value, b: Value, type: Type): number {
  if (a === null || b === null) return +(a !== null) - +(b !== null);
  return type.compare(a, b);
}
