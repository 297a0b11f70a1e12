import { buildText, text as textOf } from "../../values/byte-writer.js";
import { characterLength, isAscii, type Text } from "../../values/text.js";
import { codePointAt } from "./code-points.js";

/** As Java's `Character.toUpperCase`, which never makes two characters of one. */
export function upperCharacter(code: number): number {
  if (code < 0x80) return code >= 0x61 && code <= 0x7a ? code - 0x20 : code;
  const [upper, ...more] = String.fromCodePoint(code).toUpperCase();
  return more.length > 0 ? code : (upper.codePointAt(0) ?? code);
}

function lowerCharacter(code: number): number {
  if (code < 0x80) return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
  return String.fromCodePoint(code).toLowerCase().codePointAt(0) ?? code;
}

/** The same for all the cases of a letter. */
export function caseless(code: number): number {
  return lowerCharacter(upperCharacter(code));
}

/** Flips the case of the 26 ASCII letters from `first` on, four bytes at a time. */
function flipLetters(text: Text, first: number): Text {
  const out = buildText();
  const length = text.end - text.start;
  out.reserve(length);
  // Adding one of these sets a byte's top bit if it has reached the letters, or passed them.
  const reached = (0x80 - first) * 0x01010101;
  const passed = (0x80 - first - 26) * 0x01010101;
  for (let done = 0; done < length; done += 4) {
    const word = text.view.getInt32(text.start + done, true);
    const letters = (word + reached) & ~(word + passed) & 0x80808080;
    out.view.setInt32(out.length + done, word ^ (letters >>> 2), true);
  }
  out.length += length;
  return out.take();
}

export function upper(text: Text): Text {
  return isAscii(text) ? flipLetters(text, 0x61) : textOf(text.toString().toUpperCase());
}

export function lower(text: Text): Text {
  return isAscii(text) ? flipLetters(text, 0x41) : textOf(text.toString().toLowerCase());
}

function changeFirst(text: Text, change: (code: number) => number): Text {
  if (text.byteLength === 0) return text;
  const first = codePointAt(text.bytes, text.start);
  const changed = change(first);
  // Java changes one UTF-16 unit, so letters that take two stay as they are.
  if (changed === first || first > 0xffff) return text;
  const out = buildText();
  out.appendString(String.fromCharCode(changed));
  out.appendPart(text, text.start + characterLength(text.bytes[text.start]), text.end);
  return out.take();
}

export function upperFirst(text: Text): Text {
  return changeFirst(text, upperCharacter);
}

export function lowerFirst(text: Text): Text {
  return changeFirst(text, lowerCharacter);
}

export function equalsIgnoreCase(a: Text, b: Text): boolean {
  let i = a.start;
  let j = b.start;
  for (
    ;
    i < a.end && j < b.end;
    i += characterLength(a.bytes[i]), j += characterLength(b.bytes[j])
  ) {
    const ours = codePointAt(a.bytes, i);
    const theirs = codePointAt(b.bytes, j);
    if (ours !== theirs && caseless(ours) !== caseless(theirs)) return false;
  }
  return i === a.end && j === b.end;
}
