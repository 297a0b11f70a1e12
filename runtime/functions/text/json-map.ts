// Elephant Bird's JsonStringToMap. The values are cut from the text, since parsing would round large
// numbers, lose `.0`, and put numeric keys first.
import { quote } from "../../errors.js";
import { warn } from "../../running.js";
import { buildText, text as textOf } from "../../values/byte-writer.js";
import { toText } from "../../values/cast-text.js";
import { parseDouble } from "../../values/parse-numbers.js";
import { PigMap } from "../../values/pig-map.js";
import { double } from "../../values/scalar-types.js";
import type { Text } from "../../values/text.js";

const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const MINUS = 0x2d;
const ZERO = 0x30;
const NINE = 0x39;
const BACKSLASH = 0x5c;
const LETTER_N = 0x6e;
/** With the bit 0x20 set, square brackets are these too. */
const OPEN = 0x7b;
const CLOSE = 0x7d;

function isObject(source: string): boolean {
  try {
    const value: unknown = JSON.parse(source);
    return typeof value === "object" && value !== null && !Array.isArray(value);
  } catch {
    return false;
  }
}

/** Steps through JSON that is known to be well formed. */
class JsonCutter {
  private at: number;
  private hadEscapes = false;

  constructor(private readonly json: Text) {
    this.at = json.start;
  }

  /** The next byte that isn't a space. */
  peek(): number {
    while (this.json.bytes[this.at] <= SPACE) this.at++;
    return this.json.bytes[this.at];
  }

  take(): number {
    const byte = this.peek();
    this.at++;
    return byte;
  }

  private skipString(): void {
    const { bytes } = this.json;
    let at = this.at + 1;
    for (this.hadEscapes = false; bytes[at] !== QUOTE; at++) {
      if (bytes[at] !== BACKSLASH) continue;
      this.hadEscapes = true;
      at++;
    }
    this.at = at + 1;
  }

  string(): Text {
    const start = this.at;
    this.skipString();
    if (!this.hadEscapes) return this.json.slice(start + 1, this.at - 1);
    return textOf(JSON.parse(this.json.slice(start, this.at).toString()) as string);
  }

  /** As it is written, without spaces. */
  private nested(): Text {
    const out = buildText();
    let depth = 0;
    do {
      const byte = this.peek();
      const start = this.at;
      if (byte === QUOTE) this.skipString();
      else this.at++;
      out.appendPart(this.json, start, this.at);
      depth += +((byte | 0x20) === OPEN) - +((byte | 0x20) === CLOSE);
    } while (depth > 0);
    return out.take();
  }

  value(): Text | null {
    const first = this.peek();
    if (first === QUOTE) return this.string();
    if ((first | 0x20) === OPEN) return this.nested();
    const { bytes } = this.json;
    const start = this.at;
    let isWhole = true;
    for (let byte; (byte = bytes[++this.at]) > SPACE && byte !== COMMA && byte !== CLOSE;)
      isWhole &&= byte >= ZERO && byte <= NINE;
    const written = this.json.slice(start, this.at);
    if (first > NINE) return first === LETTER_N ? null : written;
    if (!isWhole) return toText(parseDouble(written) ?? NaN, double);
    return first === MINUS && bytes[start + 1] === ZERO ? textOf("0") : written;
  }
}

/** The members of a JSON object as text. Nested objects and arrays stay JSON. */
export function jsonToMap(json: Text): PigMap<Text | null> | null {
  const source = json.toString();
  if (!isObject(source)) {
    return warn("bad-json", () => ({
      message: `${quote(source)} is not a JSON object, so it became null`,
    }));
  }
  const map = new PigMap<Text | null>();
  const cutter = new JsonCutter(json);
  while (cutter.take() !== CLOSE && cutter.peek() === QUOTE) {
    const key = cutter.string();
    cutter.take();
    map.set(key, cutter.value());
  }
  return map;
}
