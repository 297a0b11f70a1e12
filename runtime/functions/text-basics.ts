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
  /** By first byte: 1 for a delimiter, and 2 for a byte that may start a longer one. */
  readonly byByte = new Uint8Array(256);
  private readonly longer: Text[] = [];

  constructor(characters: Text) {
    const { bytes, end } = characters;
    for (let at = characters.start; at < end; at += characterLength(bytes[at])) {
      const length = characterLength(bytes[at]);
      this.byByte[bytes[at]] = length === 1 ? 1 : 2;
      if (length > 1) this.longer.push(characters.slice(at, at + length));
    }
  }

  /** The length of the delimiter at an offset, or 0. */
  lengthAt(text: Text, at: number): number {
    const kind = this.byByte[text.bytes[at]];
    return kind < 2 ? kind : this.longerAt(text, at);
  }

  private longerAt(text: Text, at: number): number {
    const character = text.slice(at, at + characterLength(text.bytes[at]));
    return this.longer.some((one) => find(character, one, at) === at) ? character.byteLength : 0;
  }
}

export function delimiters(characters: Text = textOf(' ",()*')): Delimiters {
  return new Delimiters(characters);
}

/** Walks through the tokens of a text, for FLATTEN(TOKENIZE(...)). A null text gives one null. */
export class Tokens {
  /** Valid until the next call of `next`. */
  value: Text | null = null;
  private readonly token = movableText();
  private text: Text | null = null;
  private at = 0;

  constructor(private readonly delimiters: Delimiters) {}

  start(text: Text | null): void {
    this.text = text;
    this.value = text && this.token;
    this.at = text ? text.start : 0;
    if (text && text.bytes !== this.token.bytes) {
      this.token.bytes = text.bytes;
      this.token.view = text.view;
    }
  }

  next(): boolean {
    const { text, token, delimiters } = this;
    if (text === null) return this.at++ === 0;
    const { bytes, end } = text;
    const { byByte } = delimiters;
    for (let at = this.at; at < end;) {
      const start = at;
      let skipped = 0;
      while (
        at < end &&
        (byByte[bytes[at]] === 0 || (skipped = delimiters.lengthAt(text, at)) === 0)
      )
        at++;
      if (at > start) {
        token.start = start;
        token.end = at;
        this.at = at + skipped;
        return true;
      }
      at += skipped;
    }
    return false;
  }
}

export function tokenize(text: Text, at: Delimiters): Bag<readonly [Text]> {
  const rows: [Text][] = [];
  const tokens = new Tokens(at);
  for (tokens.start(text); tokens.next() && tokens.value;) {
    rows.push([text.slice(tokens.value.start, tokens.value.end)]);
  }
  return rows;
}
