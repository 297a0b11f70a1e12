import type { Long } from "../values/long.js";
import { invertBytes, RowReader, type RowWriter } from "../values/row-encoding.js";
import { readTextKey, writeSortKey, writeTextKey } from "../values/sort-key.js";
import type { Text } from "../values/text.js";
import type { Type, Value } from "../values/value.js";

/** Writes values so that their bytes sort as ORDER does: null first, and text by its UTF-8. */
export class SortKey {
  private start = 0;

  constructor(private readonly out: RowWriter) {}

  private begins<T>(value: T | null): value is T {
    this.start = this.out.length;
    if (value === null) this.out.byte(0);
    return value !== null;
  }

  boolean(value: boolean | null): void {
    if (this.begins(value)) this.out.boolean(value);
  }

  int(value: number | null): void {
    if (this.begins(value)) this.out.int(value);
  }

  long(value: Long | null): void {
    if (this.begins(value)) this.out.long(value);
  }

  double(value: number | null): void {
    if (this.begins(value)) this.out.double(value);
  }

  text(value: Text | null): void {
    if (this.begins(value)) writeTextKey(this.out, value);
  }

  value(value: Value, type: Type): void {
    if (this.begins(value)) writeSortKey(this.out, value, type);
  }

  /** Reverses the order of the value just written. */
  descending(): void {
    this.out.invertFrom(this.start);
  }
}

/** Reads a key's values back, so that the row needn't hold them too. It can read each key only once. */
export class SortKeyReader {
  readonly reader = new RowReader();

  /** Undoes `descending` for a number of that many bytes. False for a null, which it skips. */
  private begins(descending: boolean, size: number): boolean {
    const { reader } = this;
    const isNull = reader.bytes[reader.at] === (descending ? 0xff : 0);
    if (isNull) reader.at++;
    else if (descending) invertBytes(reader.view, reader.at + 1, size);
    return !isNull;
  }

  int(descending = false): number | null {
    return this.begins(descending, 4) ? this.reader.int() : null;
  }

  long(descending = false): Long | null {
    return this.begins(descending, 8) ? this.reader.long() : null;
  }

  double(descending = false): number | null {
    return this.begins(descending, 8) ? this.reader.double() : null;
  }

  text(descending = false): Text | null {
    return this.begins(descending, 0) ? readTextKey(this.reader, descending) : null;
  }
}
