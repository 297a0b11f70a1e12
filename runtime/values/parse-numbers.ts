// Text to numbers, as Pig's loaders read them. Plain digits never leave the bytes. Every other
// spelling that Java accepts goes through a string.
import { doubleToInt, doubleToLong, type Long, longFromBigInt } from "./long.js";
import type { Text } from "./text.js";

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

/** A double holds this many digits exactly, so dividing them by a power of ten rounds only once. */
const EXACT_DIGITS = 15;
export const POWERS_OF_TEN = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];

/** The value of the digits that stay in a word when it is shifted, or -1 if one isn't a digit. */
function digitsOfWord(view: DataView, at: number, shift: number): number {
  const digits = (view.getInt32(at, true) ^ 0x30303030) << shift;
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
  const invalid = ((digits + 0x76767676) | digits) & 0x80808080;
  return invalid === 0 ? Math.imul(pairs, 0x00640001) >> 16 : -1;
}

/** The value of up to 15 digits with an optional minus, or NaN. */
export function plainInteger(view: DataView, start: number, end: number): number {
  const negative = view.getUint8(start) === MINUS;
  if (negative) start++;
  const count = end - start;
  if (count <= 0 || count > EXACT_DIGITS) return NaN;
  let value = digitsOfWord(view, start, (0 - count) << 3);
  let signs = value;
  for (let at = start + ((count - 1) & 3) + 1; at < end; at += 4) {
    const next = digitsOfWord(view, at, 0);
    signs |= next;
    value = value * 10000 + next;
  }
  return signs < 0 ? NaN : negative ? 0 - value : value;
}

/** The value of up to 15 digits with an optional minus and point, or NaN. */
export function plainDecimal(bytes: Buffer, start: number, end: number): number {
  const negative = bytes[start] === MINUS;
  if (negative) start++;
  if (end - start > EXACT_DIGITS) return NaN;
  let value = 0;
  let point = -1;
  for (let at = start; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >>> 0 <= 9) value = value * 10 + digit;
    else if (digit === POINT - ZERO && point < 0) point = at;
    else return NaN;
  }
  if (end - start <= (point < 0 ? 0 : 1)) return NaN;
  if (point >= 0) value /= POWERS_OF_TEN[end - point - 1];
  return negative ? -value : value;
}

/** Java's `trim`, which drops everything up to U+0020. */
function trimmed(value: string): string {
  let [start, end] = [0, value.length];
  while (start < end && value[start] <= " ") start++;
  while (start < end && value[end - 1] <= " ") end--;
  return value.slice(start, end);
}

/** Java's `Double.valueOf`. */
export function doubleFromString(spelling: string): number | null {
  const value = trimmed(spelling);
  const decimal = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)[fd]?$/i.exec(value);
  if (decimal) return Number(decimal[1]);
  if (/^[+-]?(?:NaN|Infinity)$/.test(value)) return Number(value);
  const hex = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)[fd]?$/i.exec(value);
  if (!hex) return null;
  const [, sign, whole, fraction = "", exponent] = hex;
  const magnitude = Number(`0x${whole}${fraction}`) * 2 ** (Number(exponent) - 4 * fraction.length);
  return sign === "-" ? -magnitude : magnitude;
}

/** The digits as a long, if they fit one. */
export function exactLong(digits: string): Long | null {
  const value = BigInt(digits);
  return value === BigInt.asIntN(64, value) ? longFromBigInt(value) : null;
}

export function parseInt32(text: Text): number | null {
  const plain = plainInteger(text.view, text.start, text.end);
  if (plain === (plain | 0)) return plain | 0;
  const value = doubleFromString(text.toString());
  return value !== null && value > -0x80000001 && value < 0x80000000 ? doubleToInt(value) : null;
}

export function parseLong(text: Text): Long | null {
  const plain = plainInteger(text.view, text.start, text.end);
  if (!Number.isNaN(plain)) return plain;
  const spelling = trimmed(text.toString()).replace(/l$/i, "");
  const exact = /^-?\d+$/.test(spelling) ? exactLong(spelling) : null;
  if (exact !== null) return exact;
  const value = doubleFromString(spelling);
  return value !== null && Math.abs(value) <= 2 ** 63 ? doubleToLong(value) : null;
}

export function parseDouble(text: Text): number | null {
  const plain = plainDecimal(text.bytes, text.start, text.end);
  return Number.isNaN(plain) ? doubleFromString(text.toString()) : plain;
}

export function parseFloat32(text: Text): number | null {
  const value = parseDouble(text);
  return value === null ? null : Math.fround(value);
}
