// Tuples, bags and maps from text, with the leniencies of Pig's loaders: text around the brackets is
// skipped, surplus fields run into the last one, and a missing bracket makes the whole value null.
import type { Text } from "./text.js";
import type { Tuple, Type, Value } from "./value.js";

const OPEN_TUPLE = 0x28;
const CLOSE_TUPLE = 0x29;
const OPEN_MAP = 0x5b;
const CLOSE_MAP = 0x5d;
const OPEN_BAG = 0x7b;
const CLOSE_BAG = 0x7d;
const COMMA = 0x2c;
const HASH = 0x23;

/** Reads nested values. After a mistake it is `malformed`, and at the end of its text. */
export class ComplexReader {
  at: number;
  malformed = false;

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
    const { bytes, end } = this.text;
    while (this.at < end) {
      const byte = bytes[this.at++];
      if (byte === one || byte === other) return byte;
    }
    return this.giveUp();
  }

  /** Moves past the next comma or `closer` outside all brackets, and says which it was. */
  private skipItem(closer: number): number {
    const { bytes, end } = this.text;
    let awaited: number[] | undefined;
    while (this.at < end) {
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
    const tuple: Value[] = [];
    if (!fields?.length) {
      for (let after = COMMA; after === COMMA;) {
        const start = this.at;
        after = this.skipItem(CLOSE_TUPLE);
        tuple.push(this.since(start));
      }
      return tuple;
    }
    for (let i = 0; i < fields.length; i++) {
      const type = fields[i][1];
      const start = this.at;
      const complex = type.kind === "tuple" || type.element !== undefined;
      if (complex) tuple.push(this.value(type));
      this.skipPast(i === fields.length - 1 ? CLOSE_TUPLE : COMMA);
      if (!complex) tuple.push(type.parse(this.since(start)));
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

  private map(valueType: Type): Map<string, Value> {
    const map = new Map<string, Value>();
    this.entries((key, value) => map.set(key.toString(), value && valueType.parse(value)));
    return map;
  }

  /** Visits the entries of a map, leaving their values unparsed. */
  entries(visit: (key: Text, value: Text | null) => void): void {
    this.skipPast(OPEN_MAP);
    if (this.at < this.text.end && this.text.bytes[this.at] === CLOSE_MAP) {
      this.at++;
      return;
    }
    for (let after = COMMA; after === COMMA;) {
      const keyStart = this.at;
      this.skipPast(HASH);
      const key = this.since(keyStart);
      if (key.byteLength === 0) this.giveUp();
      const valueStart = this.at;
      after = this.skipItem(CLOSE_MAP);
      visit(key, this.at - 1 > valueStart ? this.since(valueStart) : null);
    }
  }
}

export function parseComplex(text: Text, type: Type): Value {
  const reader = new ComplexReader(text);
  const value = reader.value(type);
  return reader.malformed ? null : value;
}
