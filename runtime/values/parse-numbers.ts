// Text to numbers, as Pig's loaders read them. Plain digits never leave the bytes. Every other
// spelling that Java accepts goes through a string.
import { heap } from "../kernel/heap.js";
import { doubleToInt, doubleToLong, type Long, longFromBigInt } from "./long.js";
import { addressOf, type Text } from "./text.js";

/** Those that a double holds exactly, and that a number of up to 15 digits may need. */
export const POWERS_OF_TEN = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];

const LONGEST_PLAIN = 17;

/** The value of a safe integer in digits with an optional minus, or NaN. */
export function plainInteger(view: DataView, start: number, end: number): number {
  if (end - start > LONGEST_PLAIN) return NaN;
  const at = addressOf(view, start, end - start);
  return heap().text.integer(at, at + end - start);
}

/** The value of up to 15 digits with an optional minus and point, or NaN. */
export function plainDecimal(view: DataView, start: number, end: number): number {
  if (end - start > LONGEST_PLAIN) return NaN;
  const at = addressOf(view, start, end - start);
  return heap().text.decimal(at, at + end - start);
}

/** Java's `trim`, which drops everything up to U+0020. */
function trimmed(value: string): string {
  let [start, end] = [0, value.length];
  while (start < end && value[start] <= " ") start++;
  while (start < end && value[end - 1] <= " ") end--;
  return value.slice(start, end);
}

/** Java's `Double.valueOf`. */
function doubleFromString(spelling: string): number | null {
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
  const plain = plainDecimal(text.view, text.start, text.end);
  return Number.isNaN(plain) ? doubleFromString(text.toString()) : plain;
}

export function parseFloat32(text: Text): number | null {
  const value = parseDouble(text);
  return value === null ? null : Math.fround(value);
}
