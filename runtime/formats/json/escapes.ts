import type { ByteWriter } from "../../values/byte-writer.js";
import type { Text } from "../../values/text.js";
import { QUOTE } from "../line-scanner.js";

export const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const LETTERS = "bfnrt";
const CONTROLS = "\b\f\n\r\t";

/** The UTF-16 unit of the `\u` escape at an offset, or -1 if there is none. */
function unitAt(bytes: Buffer, at: number, end: number): number {
  if (at + 6 > end || bytes[at] !== BACKSLASH || bytes[at + 1] !== LETTER_U) return -1;
  let unit = 0;
  for (let i = at + 2; i < at + 6; i++) {
    const digit = bytes[i] - 0x30;
    const letter = (bytes[i] | 0x20) - 0x61;
    if (digit >>> 0 > 9 && letter >>> 0 > 5) return -1;
    unit = (unit << 4) | (digit <= 9 ? digit : letter + 10);
  }
  return unit;
}

function putCharacter(bytes: Buffer, at: number, code: number): number {
  const following = +(code >= 0x80) + +(code >= 0x800) + +(code >= 0x10000);
  bytes[at++] = following === 0 ? code : (0xff80 >> following) | (code >> (6 * following));
  for (let shift = 6 * (following - 1); shift >= 0; shift -= 6)
    bytes[at++] = 0x80 | ((code >> shift) & 0x3f);
  return at;
}

/** Gives the new end. An escape that JSON doesn't know stays as it is, and half a pair becomes `?`, as in Java. */
export function unescapeInPlace(bytes: Buffer, start: number, end: number): number {
  let to = start;
  for (let at = start; at < end;) {
    if (bytes[at] !== BACKSLASH) {
      bytes[to++] = bytes[at++];
      continue;
    }
    let code = unitAt(bytes, at, end);
    if (code < 0) {
      const next = bytes[at + 1];
      const control = LETTERS.indexOf(String.fromCharCode(next));
      if (control >= 0 || next === QUOTE || next === BACKSLASH || next === 0x2f) at++;
      bytes[to++] = control >= 0 ? CONTROLS.charCodeAt(control) : bytes[at];
      at++;
      continue;
    }
    at += 6;
    const low = code >> 10 === 0x36 ? unitAt(bytes, at, end) : -1;
    if (low >> 10 === 0x37) {
      code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
      at += 6;
    }
    to = putCharacter(bytes, to, code >> 11 === 0x1b ? 0x3f : code);
  }
  return to;
}

function escapeOf(byte: number): string {
  if (byte >= 0x20) return `\\${String.fromCharCode(byte)}`;
  const control = CONTROLS.indexOf(String.fromCharCode(byte));
  return control >= 0
    ? `\\${LETTERS[control]}`
    : `\\u${byte.toString(16).toUpperCase().padStart(4, "0")}`;
}

export function printString(out: ByteWriter, value: Text): void {
  const { bytes, end } = value;
  let start = value.start;
  out.byte(QUOTE);
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH) continue;
    out.appendPart(value, start, at);
    out.appendString(escapeOf(byte));
    start = at + 1;
  }
  out.appendPart(value, start, end);
  out.byte(QUOTE);
}
