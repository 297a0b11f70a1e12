import { heap } from "../kernel/heap.js";
import { text as textOf } from "../values/byte-writer.js";
import type { Long } from "../values/long.js";
import type { PigMap } from "../values/pig-map.js";
import {
  addressOf,
  characterLength,
  movableText,
  sameText,
  Text,
  unitsBetween,
} from "../values/text.js";
import type { Bag, Tuple, Untyped } from "../values/value.js";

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
  /** The ASCII ones, as the kernel takes them. */
  private readonly set = new Int32Array(4);
  readonly longer: Text[] = [];
  /** Serves every call of `tokenize`. */
  tokens?: Tokens;

  constructor(characters: Text) {
    const { bytes, end } = characters;
    for (let at = characters.start; at < end; at += characterLength(bytes[at])) {
      const byte = bytes[at];
      if (byte < 0x80) this.set[(byte >> 2) & 3] |= 1 << (8 * (byte & 3) + (byte >> 4));
      else this.longer.push(characters.slice(at, at + characterLength(byte)));
    }
  }

  /** One bit for each of up to 32 bytes that may start a delimiter, and one for the text's end. */
  cutsFrom({ view, end }: Text, at: number): number {
    const { set } = this;
    const count = Math.min(end - at, 32);
    const others = (0 - this.longer.length) >> 31;
    const address = addressOf(view, at, count);
    const cuts = heap().text.members(address, set[0], set[1], set[2], set[3], others);
    return cuts | (+(count < 32) << count);
  }

  /** The length of the delimiter that may start at an offset, or 0. */
  lengthAt(text: Text, at: number): number {
    if (at === text.end || text.bytes[at] < 0x80) return 1;
    const character = text.slice(at, at + characterLength(text.bytes[at]));
    return this.longer.some((one) => sameText(character, one)) ? character.byteLength : 0;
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
  /** Where the next token may start. */
  private at = 0;
  /** The cuts that are left in the 32 bytes before `searched`. */
  private cuts = 0;
  private searched = 0;
  private end = 0;
  private readonly hasLonger: boolean;

  constructor(private readonly delimiters: Delimiters) {
    this.hasLonger = delimiters.longer.length > 0;
  }

  start(text: Text | null): void {
    this.text = text;
    this.value = text && this.token;
    this.at = this.searched = text ? text.start : 0;
    this.end = text ? text.end : 0;
    this.cuts = 0;
    if (text && text.bytes !== this.token.bytes) {
      this.token.bytes = text.bytes;
      this.token.view = text.view;
    }
  }

  next(): boolean {
    const { token } = this;
    let { at, cuts } = this;
    while (at < this.end) {
      if (cuts === 0) cuts = this.search();
      const rest = cuts & (cuts - 1);
      const cut = this.searched - 1 - Math.clz32(cuts ^ rest);
      const start = at;
      cuts = rest;
      at = this.hasLonger === true ? this.after(cut, at) : cut + 1;
      if (cut === start || at === start) continue;
      token.start = start;
      token.end = cut;
      this.at = at;
      this.cuts = cuts;
      return true;
    }
    return this.text === null && this.at++ === 0;
  }

  private search(): number {
    let cuts = 0;
    for (; cuts === 0; this.searched += 32)
      cuts = this.delimiters.cutsFrom(this.text as Text, this.searched);
    return cuts;
  }

  /** The offset after the delimiter at a cut, or `otherwise` if there is none. */
  private after(cut: number, otherwise: number): number {
    const length = this.delimiters.lengthAt(this.text as Text, cut);
    return length === 0 ? otherwise : cut + length;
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
