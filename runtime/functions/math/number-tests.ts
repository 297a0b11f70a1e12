// Piggybank's tests of whether a text spells a number. Null is not a number.
import { exactLong, parseDouble } from "../../values/parse-numbers.js";
import type { Text } from "../../values/text.js";

const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;

/** The offset after the digits that start at `at`, or -1 if there are none. */
function afterDigits({ bytes, end }: Text, at: number): number {
  const first = at;
  while (at < end && (bytes[at] - 0x30) >>> 0 <= 9) at++;
  return at > first ? at : -1;
}

export function isNumeric(text: Text | null): boolean {
  if (text === null) return false;
  const at = afterDigits(text, text.start + +(text.bytes[text.start] === MINUS));
  return at === text.end || (text.bytes[at] === POINT && afterDigits(text, at + 1) === text.end);
}

export function isLong(text: Text | null): boolean {
  if (text === null) return false;
  const first = text.bytes[text.start];
  if (afterDigits(text, text.start + +(first === MINUS || first === PLUS)) !== text.end) {
    return false;
  }
  return text.byteLength < 19 || exactLong(text.toString()) !== null;
}

export function isInt(text: Text | null): boolean {
  const value = text && isLong(text) ? parseDouble(text) : null;
  return value !== null && value === (value | 0);
}

export function isDouble(text: Text | null): boolean {
  return text !== null && parseDouble(text) !== null;
}
