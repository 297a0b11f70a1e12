import { ByteWriter } from "../values/byte-writer.js";
import type { Long } from "../values/long.js";
import { printDouble, printLong } from "../values/print-numbers.js";
import type { Text } from "../values/text.js";
import type { Type, Value } from "../values/value.js";
import type { Sink } from "./format.js";
import { LF } from "./line-scanner.js";

const FLUSH_BYTES = 240 * 1024;

/** Prints rows as lines. Each field is followed by the delimiter, and a row's end takes that back. */
export class DelimitedSink implements Sink {
  rows = 0;
  private readonly out = new ByteWriter(FLUSH_BYTES + 4096);
  private rowStart = 0;

  constructor(
    private readonly delimiter: number,
    /** Whether rows stand in round brackets, as DUMP prints them. */
    private readonly bracketed: boolean,
    private readonly passOn: (bytes: Buffer) => void,
  ) {
    this.startRow();
  }

  private startRow(): void {
    if (this.bracketed) this.out.byte(0x28);
    this.rowStart = this.out.length;
  }

  int(value: number | null): void {
    this.long(value);
  }

  long(value: Long | null): void {
    if (value !== null) printLong(this.out, value);
    this.out.byte(this.delimiter);
  }

  double(value: number | null): void {
    if (value !== null) printDouble(this.out, value);
    this.out.byte(this.delimiter);
  }

  text(value: Text | null): void {
    if (value !== null) this.out.append(value);
    this.out.byte(this.delimiter);
  }

  value(value: Value, type: Type): void {
    if (value !== null) type.print(this.out, value);
    this.out.byte(this.delimiter);
  }

  endRow(): void {
    const { out } = this;
    if (out.length > this.rowStart) out.length--;
    if (this.bracketed) out.byte(0x29);
    out.byte(LF);
    this.rows++;
    this.startRow();
    if (out.length >= FLUSH_BYTES) this.flush();
  }

  /** Passes on the rows so far. No row may be unfinished. */
  flush(): void {
    const { out } = this;
    if (this.bracketed) out.length--;
    if (out.length > 0) this.passOn(out.written());
    out.length = 0;
    this.startRow();
  }
}
