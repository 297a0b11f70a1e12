import type { Space } from "../kernel/heap.js";
import { ByteWriter } from "../values/byte-writer.js";
import type { Long } from "../values/long.js";
import { printDouble, printLong } from "../values/print-numbers.js";
import type { Text } from "../values/text.js";
import type { Type, Value } from "../values/value.js";
import { LF } from "./line-scanner.js";
import { type BufferedSink, FLUSH_BYTES } from "./part-writer.js";

const FLUSH_ROWS = 8192;

/** Prints rows as lines. Each field is followed by the delimiter, and a row's end takes that back. */
export class DelimitedSink implements BufferedSink {
  rows = 0;
  readonly out: ByteWriter;
  private rowStart = 0;
  /** The rows and fields since the last flush. */
  heldRows = 0;
  fields = 0;
  /** The first flush comes early. Otherwise V8 optimizes the stage without it, and must do so again. */
  private mostRows = 100;
  /** After each of those rows, the length of the output and the number of fields. */
  readonly rowEnds = new Int32Array(2 * FLUSH_ROWS);

  constructor(
    readonly delimiter: number,
    /** Sees the rows before they are passed on. Null for DUMP, which prints them in round brackets. */
    private readonly check: ((sink: DelimitedSink) => void) | null,
    private readonly passOn: (bytes: Buffer) => void,
    space: Space,
  ) {
    this.out = new ByteWriter(FLUSH_BYTES + 4096, space);
    this.startRow();
  }

  private startRow(): void {
    if (this.check === null) this.out.byte(0x28);
    this.rowStart = this.out.length;
  }

  private endField(): void {
    this.out.byte(this.delimiter);
    this.fields++;
  }

  int(value: number | null): void {
    this.long(value);
  }

  long(value: Long | null): void {
    const { out } = this;
    const { address, length } = out;
    if (typeof value !== "number" || length + 32 > out.capacity) return this.anyLong(value);
    out.length = out.kernel.printInteger(address + length, value, this.delimiter) - address + 1;
    this.fields++;
  }

  private anyLong(value: Long | null): void {
    if (value !== null) printLong(this.out, value);
    this.endField();
  }

  double(value: number | null): void {
    if (value !== null) printDouble(this.out, value);
    this.endField();
  }

  text(value: Text | null): void {
    if (value === null) return this.endField();
    const { out } = this;
    const { length } = out;
    const count = value.end - value.start;
    if (value.view !== out.near || length + count >= out.capacity) return this.anyText(value);
    out.kernel.putField(out.address + length, value.start, count, this.delimiter);
    out.length = length + count + 1;
    this.fields++;
  }

  private anyText(value: Text): void {
    this.out.append(value);
    this.endField();
  }

  value(value: Value, type: Type): void {
    if (value !== null) type.print(this.out, value);
    this.endField();
  }

  endRow(): void {
    const { out, heldRows } = this;
    if (this.check === null || out.length === this.rowStart) this.endOtherRow();
    else out.bytes[(this.rowStart = out.length) - 1] = LF;
    this.rows++;
    this.rowEnds[2 * heldRows] = out.length;
    this.rowEnds[2 * heldRows + 1] = this.fields;
    if (++this.heldRows === this.mostRows || out.length >= FLUSH_BYTES) this.flush();
  }

  /** Ends a row of a DUMP, or one without fields. */
  private endOtherRow(): void {
    const { out } = this;
    if (out.length > this.rowStart) out.length--;
    else this.fields++;
    if (this.check === null) out.byte(0x29);
    out.byte(LF);
    this.startRow();
  }

  /** Passes on the rows so far. No row may be unfinished. */
  flush(): void {
    const { out, check } = this;
    if (check === null) out.length--;
    else check(this);
    if (out.length > 0) this.passOn(out.written());
    out.length = this.heldRows = this.fields = 0;
    this.mostRows = FLUSH_ROWS;
    this.startRow();
  }
}
