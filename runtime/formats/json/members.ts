import { text } from "../../values/byte-writer.js";
import { sameBytes, type Text } from "../../values/text.js";
import type { Schema } from "../../values/value.js";
import { QUOTE } from "../line-scanner.js";
import { CLOSE_OBJECT, COLON, COMMA, type JsonReader, MALFORMED, STRING } from "./reader.js";

const ABSENT = MALFORMED;

/** A hash of a key's length and both ends. */
function hashOf(view: DataView, start: number, end: number): number {
  const length = end - start;
  const ends =
    length < 4
      ? view.getInt32(start, true) & ((1 << (length << 3)) - 1)
      : Math.imul(view.getInt32(start, true), 31) + view.getInt32(end - 4, true);
  return Math.imul(ends + length, 0x9e3779b1);
}

/** Finds the members of objects that a schema's fields name. */
export class Members {
  /** The form, start and end of each field's value, and then those of the keys that name no field, by position. */
  readonly found: Int32Array;
  /** A field of the last object that took its value by position, or -1. */
  byPosition = -1;
  private readonly names: Text[];
  /** An open-addressed table of field numbers. */
  private readonly slots: Int32Array;
  private readonly shift: number;

  constructor(schema: Schema) {
    this.names = schema.map(([name]) => text(name ?? ""));
    this.found = new Int32Array(6 * schema.length);
    this.shift = Math.clz32(8 * schema.length + 1);
    this.slots = new Int32Array(2 ** (32 - this.shift) + schema.length).fill(-1);
    for (const [field, { view, start, end }] of this.names.entries()) {
      this.slots[this.slots.indexOf(-1, hashOf(view, start, end) >>> this.shift)] = field;
    }
  }

  private fieldNamed(view: DataView, start: number, end: number): number {
    for (let slot = hashOf(view, start, end) >>> this.shift; ; slot++) {
      const field = this.slots[slot];
      if (field < 0) return field;
      const name = this.names[field];
      const length = end - start;
      if (name.end - name.start === length && sameBytes(view, start, name.view, name.start, length))
        return field;
    }
  }

  /** Reads an object from after its opening brace. If it is malformed, what came before stays found. */
  read(reader: JsonReader): boolean {
    const { found } = this;
    const { view } = reader.scanner;
    const width = this.names.length;
    for (let i = 0; i < 6 * width; i += 3) found[i] = ABSENT;
    this.byPosition = -1;
    let keys = 0;
    let unnamed = false;
    if (reader.accept(CLOSE_OBJECT)) return true;
    do {
      if (reader.peek() !== QUOTE) return false;
      const keyStart = reader.at;
      const keyForm = reader.string();
      if (keyForm === MALFORMED) return false;
      let field =
        keyForm === STRING
          ? this.fieldNamed(view, keyStart + 1, reader.at - 1)
          : this.escapedKey(reader.content(keyForm, keyStart, reader.at));
      if (!reader.accept(COLON)) return false;
      const first = reader.peek();
      const start = reader.at;
      const form = reader.value(first);
      if (form === MALFORMED) return false;
      if (field < 0 && keys < width) {
        field = width + keys;
        unnamed = true;
      }
      keys++;
      if (field < 0) continue;
      found[3 * field] = form;
      found[3 * field + 1] = start;
      found[3 * field + 2] = reader.at;
    } while (reader.accept(COMMA));
    if (!reader.accept(CLOSE_OBJECT)) return false;
    if (unnamed && keys === width) this.fillByPosition();
    return true;
  }

  private escapedKey({ view, start, end }: Text): number {
    return this.fieldNamed(view, start, end);
  }

  /** Pig goes by position alone, so scripts use the schema to rename. */
  private fillByPosition(): void {
    const { found } = this;
    const width = this.names.length;
    for (let field = width - 1; field >= 0; field--) {
      const spare = 3 * (width + field);
      if (found[3 * field] !== ABSENT || found[spare] === ABSENT) continue;
      for (let i = 0; i < 3; i++) found[3 * field + i] = found[spare + i];
      this.byPosition = field;
    }
  }
}
