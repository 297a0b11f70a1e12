// Tuples, bags and maps from text, with the leniencies of Pig's loaders: text around the brackets is
// skipped, surplus fields run into the last one, and a missing bracket makes the whole value null.
import { PigMap } from "./pig-map.js";
import { sameBytes, type Text } from "./text.js";
import type { Tuple, Type, Value } from "./value.js";

export const OPEN_TUPLE = 0x28;
export const CLOSE_TUPLE = 0x29;
const OPEN_MAP = 0x5b;
const CLOSE_MAP = 0x5d;
export const OPEN_BAG = 0x7b;
export const CLOSE_BAG = 0x7d;
export const COMMA = 0x2c;
const HASH = 0x23;

/** Has the top bit of a word's first byte that is 0, and perhaps of later ones. */
function zeroBytes(word: number): number {
  return (word - 0x01010101) & ~word & 0x80808080;
}

function firstMarked(marks: number): number {
  return (31 - Math.clz32(marks & (0 - marks))) >> 3;
}

/** The offset of the next of two bytes. It is `end` or more if there is none. */
function findEither(view: DataView, at: number, end: number, one: number, other: number): number {
  const ones = Math.imul(one, 0x01010101);
  const others = Math.imul(other, 0x01010101);
  for (at |= 0; at < end; at = (at + 4) | 0) {
    const word = view.getInt32(at, true);
    const marks = zeroBytes(word ^ ones) | zeroBytes(word ^ others);
    if (marks !== 0) return at + firstMarked(marks);
  }
  return at;
}

/** The same for a comma or any bracket, and for a few bytes that have the same bits, such as `-`. */
function findPunctuation(view: DataView, at: number, end: number): number {
  for (at |= 0; at < end; at = (at + 4) | 0) {
    const word = view.getInt32(at, true);
    const marks =
      zeroBytes((word & 0xfafafafa) ^ 0x28282828) | zeroBytes((word & 0xd9d9d9d9) ^ 0x59595959);
    if (marks !== 0) return at + firstMarked(marks);
  }
  return at;
}

/** Reads nested values. After a mistake it is `malformed`, and at the end of its text. */
export class ComplexReader {
  at: number;
  malformed = false;
  /** Of the latest entry of a map. Its key ends one byte before its value starts. */
  private keyStart = 0;
  private valueStart = 0;

  constructor(private readonly text: Text) {
    this.at = text.start;
  }

  private giveUp(): number {
    this.malformed = true;
    this.at = this.text.end;
    return -1;
  }

  /** Moves past the next of two bytes, and says which it was. */
  private skipPast(one: number, other = one): number {
    const { bytes, view, end } = this.text;
    const isNext = bytes[this.at] === one;
    const at = isNext ? this.at : findEither(view, this.at, end, one, other);
    if (at >= end) return this.giveUp();
    this.at = at + 1;
    return bytes[at];
  }

  /** Moves past the next comma or `closer` outside all brackets, and says which it was. */
  private skipItem(closer: number): number {
    const { bytes, view, end } = this.text;
    let awaited: number[] | undefined;
    while ((this.at = findPunctuation(view, this.at, end)) < end) {
      const byte = bytes[this.at++];
      if (byte === OPEN_TUPLE) (awaited ??= []).push(CLOSE_TUPLE);
      else if (byte === OPEN_MAP || byte === OPEN_BAG) (awaited ??= []).push(byte + 2);
      else if ((byte === COMMA || byte === closer) && !awaited?.length) return byte;
      else if (byte === CLOSE_TUPLE || byte === CLOSE_MAP || byte === CLOSE_BAG) {
        if (awaited?.pop() !== byte) break;
      }
    }
    return this.giveUp();
  }

  /** What lies between an offset and the byte just moved past. */
  private since(start: number): Text {
    return this.text.slice(start, Math.max(start, this.at - 1));
  }

  value(type: Type): Value {
    if (type.element) return type.kind === "bag" ? this.bag(type.element) : this.map(type.element);
    return this.tuple(type);
  }

  private tuple({ fields }: Type): Tuple | null {
    if (this.skipPast(OPEN_TUPLE, CLOSE_BAG) !== OPEN_TUPLE) {
      if (!this.malformed) this.at--;
      return null;
    }
    if (!fields?.length) return this.looseFields();
    const tuple = new Array<Value>(fields.length);
    for (let i = 0; i < fields.length; i++) {
      const type = fields[i][1];
      const start = this.at;
      const complex = type.kind === "tuple" || type.element !== undefined;
      if (complex) tuple[i] = this.value(type);
      this.skipPast(i === fields.length - 1 ? CLOSE_TUPLE : COMMA);
      if (!complex) tuple[i] = type.parse(this.since(start));
    }
    return tuple;
  }

  private looseFields(): Tuple {
    const tuple: Value[] = [];
    for (let after = COMMA; after === COMMA;) {
      const start = this.at;
      after = this.skipItem(CLOSE_TUPLE);
      tuple.push(this.since(start));
    }
    return tuple;
  }

  private bag(rowType: Type): Tuple[] {
    const rows: Tuple[] = [];
    this.skipPast(OPEN_BAG);
    do {
      const row = this.tuple(rowType);
      if (row) rows.push(row);
    } while (this.skipPast(COMMA, CLOSE_BAG) === COMMA);
    return rows;
  }

  private map(valueType: Type): PigMap {
    const map = new PigMap();
    for (let hasMore = this.enterMap(); hasMore;) {
      hasMore = this.skipEntry();
      const key = this.text.slice(this.keyStart, Math.max(this.keyStart, this.valueStart - 1));
      const value = this.entryValue();
      map.set(key, value && valueType.parse(value));
    }
    return map;
  }

  /** Reads a map, and gives only the unparsed value of one key. */
  valueOfKey(key: Text): Text | null {
    const { view } = this.text;
    const length = key.byteLength;
    let found: Text | null = null;
    for (let hasMore = this.enterMap(); hasMore;) {
      hasMore = this.skipEntry();
      const { keyStart, valueStart } = this;
      if (
        valueStart - 1 - keyStart === length &&
        sameBytes(view, keyStart, key.view, key.start, length)
      )
        found = this.entryValue();
    }
    return found;
  }

  /** False if the map has no entries. */
  private enterMap(): boolean {
    this.skipPast(OPEN_MAP);
    const isEmpty = this.at < this.text.end && this.text.bytes[this.at] === CLOSE_MAP;
    if (isEmpty) this.at++;
    return !isEmpty;
  }

  /** Moves past an entry, and says whether another follows. */
  private skipEntry(): boolean {
    this.keyStart = this.at;
    this.skipPast(HASH);
    if (this.at <= this.keyStart + 1) this.giveUp();
    this.valueStart = this.at;
    return this.skipItem(CLOSE_MAP) === COMMA;
  }

  private entryValue(): Text | null {
    return this.at - 1 > this.valueStart ? this.since(this.valueStart) : null;
  }
}

export function parseComplex(text: Text, type: Type): Value {
  const reader = new ComplexReader(text);
  const value = reader.value(type);
  return reader.malformed ? null : value;
}
