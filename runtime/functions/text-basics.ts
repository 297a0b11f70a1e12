import { text as textOf } from "../values/byte-writer.js";
import type { Long } from "../values/long.js";
import { characterLength, find, movableText, Text, unitsBetween } from "../values/text.js";
import type { Bag, PigMap, Tuple, Untyped } from "../values/value.js";

export function textSize(text: Text): number {
  return unitsBetween(text, text.start, text.end);
}

export function sizeOfUntyped(value: Untyped): Long {
  if (value instanceof Text) return value.byteLength;
  const { type, value: held } = value;
  if (held instanceof Text) return textSize(held);
  if (type.kind === "map") return mapSize(held as PigMap);
  return type.kind === "tuple" || type.kind === "bag" ? tupleSize(held as Tuple) : 1;
}

export function tupleSize(tuple: Tuple): number {
  return tuple.length;
}

export function mapSize(map: PigMap): number {
  return map.size;
}

/** The characters that TOKENIZE splits at. */
export class Delimiters {
  /** 1 for a byte that is a delimiter or may start one. */
  readonly byByte = new Uint8Array(256);
  private readonly longer: Text[] = [];
  /** Serves every call of `tokenize`. */
  tokens?: Tokens;

  constructor(characters: Text) {
    const { bytes, end } = characters;
    for (let at = characters.start; at < end; at += characterLength(bytes[at])) {
      const length = characterLength(bytes[at]);
      this.byByte[bytes[at]] = 1;
      if (length > 1) this.longer.push(characters.slice(at, at + length));
    }
  }

  /** The length of the delimiter that may start at an offset, or 0. */
  lengthAt(text: Text, at: number): number {
    return this.longer.length === 0 || text.bytes[at] < 0xc0 ? 1 : this.longerAt(text, at);
  }

  private longerAt(text: Text, at: number): number {
    const character = text.slice(at, at + characterLength(text.bytes[at]));
    return this.longer.some((one) => find(character, one, at) === at) ? character.byteLength : 0;
  }
}

export function delimiters(characters: Text = textOf(' ",()*')): Delimiters {
  return new Delimiters(characters);
}

const SEARCHED_AT_ONCE = 250;

/** Walks through the tokens of a text, for FLATTEN(TOKENIZE(...)). A null text gives one null. */
export class Tokens {
  /** Valid until the next call of `next`. */
  value: Text | null = null;
  private readonly token = movableText();
  private text: Text | null = null;
  /** Where the next token may start. */
  private at = 0;
  private searched = 0;
  /** Where delimiters may start in the stretch last searched, and at last the text's end. */
  private readonly cuts = new Int32Array(SEARCHED_AT_ONCE + 1);
  private cutCount = 0;
  private cutIndex = 0;

  constructor(private readonly delimiters: Delimiters) {}

  start(text: Text | null): void {
    this.text = text;
    this.value = text && this.token;
    this.at = this.searched = text ? text.start : 0;
    this.cutIndex = this.cutCount = 0;
    if (text && text.bytes !== this.token.bytes) {
      this.token.bytes = text.bytes;
      this.token.view = text.view;
    }
  }

  next(): boolean {
    const { text, token } = this;
    if (text === null) return this.at++ === 0;
    while (this.at < text.end) {
      while (this.cutIndex === this.cutCount) this.search(text);
      const cut = this.cuts[this.cutIndex++];
      const skipped = cut === text.end ? 1 : this.delimiters.lengthAt(text, cut);
      if (skipped === 0) continue;
      token.start = this.at;
      token.end = cut;
      this.at = cut + skipped;
      if (cut > token.start) return true;
    }
    return false;
  }

  /** Has no branch that depends on the text, where a token's end could never be predicted. */
  private search({ bytes, end }: Text): void {
    const { cuts } = this;
    const { byByte } = this.delimiters;
    const stop = Math.min(end, this.searched + SEARCHED_AT_ONCE);
    let count = 0;
    for (let at = this.searched; at < stop; at++) {
      cuts[count] = at;
      count = (count + byByte[bytes[at]]) | 0;
    }
    if (stop === end) cuts[count++] = end;
    this.searched = stop;
    this.cutCount = count;
    this.cutIndex = 0;
  }
}

export function tokenize(text: Text, at: Delimiters): Bag<readonly [Text]> {
  const rows: [Text][] = [];
  const tokens = (at.tokens ??= new Tokens(at));
  for (tokens.start(text); tokens.next() && tokens.value;) {
    rows.push([text.slice(tokens.value.start, tokens.value.end)]);
  }
  return rows;
}
