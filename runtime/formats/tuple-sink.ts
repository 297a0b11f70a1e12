import type { Long } from "../values/long.js";
import type { Text } from "../values/text.js";
import type { Tuple, Value } from "../values/value.js";
import type { Sink } from "./format.js";

/** Passes rows on as whole tuples, whose fields have the schema's types or else are untyped. */
export class TupleSink implements Sink {
  rows = 0;
  private readonly tuple: Value[] = [];
  private width = 0;

  /** The tuple and its texts are valid only during the call. */
  constructor(private readonly write: (tuple: Tuple) => void) {}

  int(value: number | null): void {
    this.value(value);
  }

  long(value: Long | null): void {
    this.value(value);
  }

  double(value: number | null): void {
    this.value(value);
  }

  text(value: Text | null): void {
    this.value(value);
  }

  value(value: Value): void {
    this.tuple[this.width++] = value;
  }

  endRow(): void {
    if (this.tuple.length !== this.width) this.tuple.length = this.width;
    this.width = 0;
    this.rows++;
    this.write(this.tuple);
  }
}
