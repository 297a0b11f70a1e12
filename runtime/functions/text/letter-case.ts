import { buildText, text as textOf } from "../../values/byte-writer.js";
import { characterLength, type Text } from "../../values/text.js";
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

/** Stands for a character whose other case is several, or depends on its neighbours. */
const IRREGULAR = -1;
const CAPITAL_SIGMA = 0x3a3;

/** Changes texts to one case, and learns each character from JavaScript when it first meets it. */
class CaseChange {
  /** By character: up to three bytes that replace it, and their number in the highest byte. */
  private readonly replacements = new Int32Array(0x10000);
  /** Adding one of these sets a byte's top bit if it has reached the 26 letters, or passed them. */
  private readonly reached: number;
  private readonly passed: number;

  constructor(
    firstLetter: number,
    private readonly change: (value: string) => string,
  ) {
    this.reached = (0x80 - firstLetter) * 0x01010101;
    this.passed = (0x80 - firstLetter - 26) * 0x01010101;
  }

  of(text: Text): Text {
    const { reached, passed } = this;
    const { bytes, view, end } = text;
    const out = buildText();
    out.reserve(2 * text.byteLength);
    let written = out.length | 0;
    for (let at = text.start | 0; at < end;) {
      const word = view.getInt32(at, true);
      if ((word & 0x80) === 0) {
        const letters = (word + reached) & ~(word + passed) & 0x80808080;
        out.view.setInt32(written, word ^ (letters >>> 2), true);
        const high = word & 0x80808080;
        const count = Math.min(
          high === 0 ? 4 : (31 - Math.clz32(high & (0 - high))) >> 3,
          end - at,
        );
        at += count;
        written += count;
      } else {
        const replacement = this.replacementOf(codePointAt(bytes, at));
        if (replacement === IRREGULAR) return textOf(this.change(text.toString()));
        out.view.setInt32(written, replacement, true);
        at += characterLength(word & 0xff);
        written += replacement >> 24;
      }
    }
    out.length = written;
    return out.take();
  }

  private replacementOf(code: number): number {
    if (code > 0xffff) return IRREGULAR;
    return (this.replacements[code] ||= this.learn(code));
  }

  private learn(code: number): number {
    const changed = this.change(String.fromCharCode(code));
    if (changed.length > 1 || code === CAPITAL_SIGMA) return IRREGULAR;
    const bytes = Buffer.from(changed);
    return bytes.readUIntLE(0, bytes.length) | (bytes.length << 24);
  }
}

const toUpper = /* @__PURE__ */ new CaseChange(0x61, (value) => value.toUpperCase());
const toLower = /* @__PURE__ */ new CaseChange(0x41, (value) => value.toLowerCase());

export function upper(text: Text): Text {
  return toUpper.of(text);
}

export function lower(text: Text): Text {
  return toLower.of(text);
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
