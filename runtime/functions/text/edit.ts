// Functions that cut and join texts. What is only cut stays a view of the same bytes.
import { fail, quote } from "../../errors.js";
import { buildText, text as textOf } from "../../values/byte-writer.js";
import { characterLength, find, isAscii, type Text } from "../../values/text.js";
import { bytearray } from "../../values/untyped.js";
import type { Untyped } from "../../values/value.js";
import { textSize } from "../text-basics.js";
import { previousCharacter } from "./code-points.js";

const SPACE = 0x20;

export function concat(...parts: Text[]): Text {
  const out = buildText();
  for (let i = 0; i < parts.length; i++) out.append(parts[i]);
  return out.take();
}

export function concatBytes(...parts: Untyped[]): Text {
  const out = buildText();
  for (let i = 0; i < parts.length; i++) bytearray.print(out, parts[i]);
  return out.take();
}

export function substring(text: Text, from: number, to: number): Text | null {
  if (from < 0 || from > to || from > text.byteLength) return null;
  const end = Math.min(text.start + to, text.end);
  if (isAscii(text, text.start, end)) return text.slice(text.start + from, end);
  const part = unitSlice(text, from, to);
  return part.byteLength === 0 && from > textSize(text) ? null : part;
}

/** What lies between two UTF-16 positions, either of which may be past the end. */
function unitSlice(text: Text, from: number, to: number): Text {
  const { bytes, end } = text;
  let at = text.start;
  let units = 0;
  for (; units < from && at < end; at += characterLength(bytes[at]))
    units += bytes[at] >= 0xf0 ? 2 : 1;
  if (units > from) return sliceThroughPairs(text, from, to);
  const start = at;
  for (; units < to && at < end; at += characterLength(bytes[at]))
    units += bytes[at] >= 0xf0 ? 2 : 1;
  return units > to ? sliceThroughPairs(text, from, to) : text.slice(start, at);
}

/** Half of a surrogate pair becomes `?`, which is how Java writes it. */
function sliceThroughPairs(text: Text, from: number, to: number): Text {
  const part = text.toString().slice(from, to);
  return textOf(part.replace(/\p{Cs}/gu, "?"));
}

/** Drops control characters too, as Java does. */
export function trim(text: Text): Text {
  let { start, end } = text;
  while (start < end && text.bytes[start] <= SPACE) start++;
  while (start < end && text.bytes[end - 1] <= SPACE) end--;
  return text.slice(start, end);
}

export function trimLeft(text: Text): Text {
  let { start } = text;
  while (start < text.end && text.bytes[start] === SPACE) start++;
  return text.slice(start, text.end);
}

export function trimRight(text: Text): Text {
  let { end } = text;
  while (end > text.start && text.bytes[end - 1] === SPACE) end--;
  return text.slice(text.start, end);
}

export function reverseText(text: Text): Text {
  const out = buildText();
  for (let end = text.end; end > text.start;) {
    const start = previousCharacter(text.bytes, end);
    if (start === end - 1) out.byte(text.bytes[start]);
    else out.appendPart(text, start, end);
    end = start;
  }
  return out.take();
}

export function stuff(text: Text, position: number, count: number, filling: Text | null): Text {
  const size = textSize(text);
  if (position < 0 || position >= size) {
    fail("bad-argument", `Stuff's position ${position} is outside ${quote(text.toString())}`);
  }
  if (count < 0) fail("bad-argument", `Stuff can't remove ${count} characters`);
  // Piggybank puts the filling only where it removes something.
  if (count === 0) return text;
  const before = unitSlice(text, 0, position);
  const after = unitSlice(text, Math.min(position + count, size), size);
  return filling ? concat(before, filling, after) : concat(before, after);
}

/** REPLACE where neither `part`, which isn't empty, nor its replacement has a special character. */
export function replaceLiteral(text: Text, part: Text, replacement: Text): Text {
  let found = find(text, part, text.start);
  if (found < 0) return text;
  const out = buildText();
  let copied = text.start;
  for (; found >= 0; found = find(text, part, copied)) {
    out.appendPart(text, copied, found);
    out.append(replacement);
    copied = found + part.byteLength;
  }
  out.appendPart(text, copied, text.end);
  return out.take();
}
