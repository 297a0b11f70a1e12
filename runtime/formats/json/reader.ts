import { sameBytes, Text } from "../../values/text.js";
import { CR, LF, type LineScanner, QUOTE } from "../line-scanner.js";
import type { LineSyntax } from "../lines.js";
import { BACKSLASH, unescapeInPlace } from "./escapes.js";
import { buildText, text } from "../../values/byte-writer.js";

export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const COMMA = 0x2c;
export const COLON = 0x3a;
const SPACE = 0x20;
const TAB = 0x09;
const DEEPEST = 500;

// The forms of a value. A bare one is a number or a boolean, and a nested one an object or an array.
export const MALFORMED = 0;
export const NULL = 1;
export const BARE = 2;
export const NESTED = 3;
export const STRING = 4;
const ESCAPED_STRING = 5;

export const JSON_LINES: LineSyntax = { delimiter: BACKSLASH, quote: QUOTE };

/** What the items of an array have. */
let noKey: Text | undefined;
let words: Text[] | undefined;

/**
 * Steps over the JSON of a line without converting it. The scanner has marked every quote and
 * backslash, so a string takes one step whatever its length. The line's end stops every loop.
 */
export class JsonReader {
  at = 0;
  /** No later than the first mark after `at`. */
  mark = 0;

  constructor(readonly scanner: LineScanner) {}

  /** Goes to another offset of the same line. */
  seek(at: number): void {
    while (this.scanner.marks[this.mark] > at) this.mark--;
    this.at = at;
  }

  /** The next byte that isn't a space. */
  peek(): number {
    const { bytes } = this.scanner;
    let byte = bytes[this.at];
    while (byte <= SPACE && (byte === SPACE || byte === TAB)) byte = bytes[++this.at];
    return byte;
  }

  /** Moves past a byte, if it is next. */
  accept(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  /** Moves past the string whose quote is next, and gives its form. */
  string(): number {
    const { bytes, marks } = this.scanner;
    let { mark } = this;
    while (marks[mark] <= this.at) mark++;
    let form = STRING;
    for (; bytes[marks[mark]] === BACKSLASH; mark++) {
      const escaped = bytes[marks[mark] + 1];
      if (escaped === QUOTE || escaped === BACKSLASH) mark++;
      form = ESCAPED_STRING;
    }
    this.mark = mark;
    if (bytes[marks[mark]] !== QUOTE) return MALFORMED;
    this.at = marks[mark] + 1;
    return form;
  }

  /** Moves past the value that starts with the byte just peeked at, and gives its form. */
  value(first: number): number {
    if (first === QUOTE) return this.string();
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) return this.nested();
    const { bytes } = this.scanner;
    const start = this.at;
    let at = start;
    // The bit that is set makes both closing brackets one.
    for (let byte = first; byte > SPACE && byte !== COMMA && (byte | 0x20) !== CLOSE_OBJECT;)
      byte = bytes[++at];
    this.at = at;
    return first >= 0x2d && first <= 0x39 ? BARE : this.word(start);
  }

  private word(start: number): number {
    const { view } = this.scanner;
    const length = this.at - start;
    if (length === 4 && view.getInt32(start) === 0x6e756c6c) return NULL;
    const is = (word: Text) =>
      length === word.byteLength && sameBytes(view, start, word.view, word.start, length);
    return (words ??= ["true", "false", "NaN", "Infinity"].map(text)).some(is) ? BARE : MALFORMED;
  }

  private nested(): number {
    const { bytes } = this.scanner;
    let depth = 0;
    do {
      const byte = bytes[this.at];
      if (byte === LF || byte === CR || depth > DEEPEST) return MALFORMED;
      if (byte !== QUOTE) this.at++;
      else if (this.string() === MALFORMED) return MALFORMED;
      if ((byte | 0x20) === OPEN_OBJECT) depth++;
      else if ((byte | 0x20) === CLOSE_OBJECT) depth--;
    } while (depth > 0);
    return NESTED;
  }

  /** What a value says: a string without its quotes and escapes, anything else as it is written. */
  content(form: number, start: number, end: number): Text {
    const { bytes, view } = this.scanner;
    if (form < STRING) return new Text(bytes, view, start, end);
    if (form === STRING) return new Text(bytes, view, start + 1, end - 1);
    const out = buildText();
    out.appendPart(this.scanner, start + 1, end - 1);
    const copy = out.take();
    copy.end = unescapeInPlace(copy.bytes, copy.start, copy.end);
    return copy;
  }

  /** Visits the items of the array or object at an offset, which may move the reader. False if it is malformed. */
  items(at: number, visit: (form: number, start: number, end: number, key: Text) => void): boolean {
    this.seek(at + 1);
    const closer = this.scanner.bytes[at] + 2;
    if (this.accept(closer)) return true;
    do {
      const key = closer === CLOSE_OBJECT ? this.key() : (noKey ??= text(""));
      const first = this.peek();
      const start = this.at;
      const form = key === null ? MALFORMED : this.value(first);
      if (key === null || form === MALFORMED) return false;
      const end = this.at;
      visit(form, start, end, key);
      this.seek(end);
    } while (this.accept(COMMA));
    return this.accept(closer);
  }

  private key(): Text | null {
    if (this.peek() !== QUOTE) return null;
    const start = this.at;
    const form = this.string();
    const end = this.at;
    return form !== MALFORMED && this.accept(COLON) ? this.content(form, start, end) : null;
  }
}
