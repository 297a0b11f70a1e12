import { find, offsetOfUnit, sameBytes, type Text, unitsBetween } from "../../values/text.js";

export function occursAt(text: Text, part: Text, at: number): boolean {
  const length = part.end - part.start;
  return at + length <= text.end && sameBytes(text.view, at, part.view, part.start, length);
}

export function indexOf(text: Text, part: Text, from = 0): number {
  const found = find(text, part, from <= 0 ? text.start : offsetOfUnit(text, from));
  return found < 0 ? -1 : unitsBetween(text, text.start, found);
}

export function lastIndexOf(text: Text, part: Text): number {
  const { bytes, start } = text;
  if (part.byteLength === 0) return unitsBetween(text, start, text.end);
  const first = part.bytes[part.start];
  for (let at = text.end - part.byteLength; at >= start; at--) {
    if (bytes[at] === first && occursAt(text, part, at)) return unitsBetween(text, start, at);
  }
  return -1;
}

export function startsWith(text: Text, part: Text): boolean {
  return occursAt(text, part, text.start);
}

export function endsWith(text: Text, part: Text): boolean {
  return part.byteLength <= text.byteLength && occursAt(text, part, text.end - part.byteLength);
}
