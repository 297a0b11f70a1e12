import type { RowPosition } from "../errors.js";
import type { ByteInput } from "../files/file-system.js";
import { wellFormed } from "../values/byte-writer.js";
import type { Long } from "../values/long.js";
import { plainDecimal, plainInteger } from "../values/parse-numbers.js";
import { double, int, long } from "../values/scalar-types.js";
import { columnViews, type Text } from "../values/text.js";
import type { LooseTuple, Type, Value } from "../values/value.js";
import { type Cutter, NO_FIELD, Spans } from "./cutter.js";
import type { Reading, Source } from "./format.js";
import { Lines, type LineSyntax } from "./lines.js";

/** Rows whose fields are ranges of bytes, converted when they are asked for. */
class FieldSource implements Source {
  private readonly spans: Spans;
  private bytes: Buffer;
  private view: DataView;
  private validUtf8 = true;
  /** The row's fields are the `width` pairs of offsets from `first`. */
  private offsets: Int32Array;
  private first = 0;
  private width = 0;
  /** The rows that follow this one in `offsets`. */
  private following = 0;
  /** One view for each column, moved from row to row. */
  private views: Text[];

  constructor(
    private readonly lines: Lines,
    readonly cutter: Cutter,
    width?: number,
  ) {
    this.spans = new Spans(lines.scanner);
    this.bytes = this.spans.bytes;
    this.view = this.spans.view;
    this.offsets = this.spans.offsets;
    this.views = columnViews(this.spans, width);
  }

  advance(): boolean {
    return this.lines.scanner.advance() && !!this.lines.begin();
  }

  next(): boolean {
    if (this.following === 0) return this.nextRun() || this.nextLine();
    this.following--;
    this.first += 2 * this.width;
    this.lines.number++;
    return true;
  }

  private nextRun(): boolean {
    const { lines } = this;
    const run = lines.validUtf8 ? this.cutter.cutRun?.() : undefined;
    if (!run?.rows) return false;
    this.moveTo(lines.scanner, lines.scanner.scratch, run.start, run.width);
    this.following = run.rows - 1;
    lines.number++;
    return true;
  }

  private nextLine(): boolean {
    const { lines, spans } = this;
    do {
      if (!lines.next()) return false;
      spans.count = 0;
      spans.use(lines.scanner);
    } while (!this.cutter.cut(spans));
    this.moveTo(spans, spans.offsets, 0, spans.count);
    return true;
  }

  private moveTo(
    buffer: Pick<Text, "bytes" | "view">,
    offsets: Int32Array,
    first: number,
    width: number,
  ) {
    if (this.bytes !== buffer.bytes) {
      this.bytes = buffer.bytes;
      this.view = buffer.view;
      for (const view of this.views) {
        view.bytes = buffer.bytes;
        view.view = buffer.view;
      }
    }
    this.validUtf8 = this.lines.validUtf8 && this.bytes === this.lines.scanner.bytes;
    this.offsets = offsets;
    this.first = first;
    this.width = width;
  }

  position(): RowPosition {
    return this.lines.position();
  }

  int(column: number): number | null {
    const at = this.first + 2 * column;
    if (column >= this.width || this.offsets[at] === NO_FIELD) return null;
    const value = plainInteger(this.view, this.offsets[at], this.offsets[at + 1]);
    return value === (value | 0) ? value | 0 : this.value(column, int);
  }

  long(column: number): Long | null {
    const at = this.first + 2 * column;
    if (column >= this.width || this.offsets[at] === NO_FIELD) return null;
    const value = plainInteger(this.view, this.offsets[at], this.offsets[at + 1]);
    return Number.isNaN(value) ? this.value(column, long) : value;
  }

  double(column: number): number | null {
    const at = this.first + 2 * column;
    if (column >= this.width || this.offsets[at] === NO_FIELD) return null;
    const value = plainDecimal(this.view, this.offsets[at], this.offsets[at + 1]);
    return Number.isNaN(value) ? this.value(column, double) : value;
  }

  text(column: number): Text | null {
    const field = this.bytearray(column);
    return this.validUtf8 === true || field === null ? field : wellFormed(field);
  }

  bytearray(column: number): Text | null {
    const { offsets } = this;
    const at = this.first + 2 * column;
    if (column >= this.width || offsets[at] === NO_FIELD) return null;
    if (offsets[at + 1] < 0) this.unescape(at);
    const view = column < this.views.length ? this.views[column] : this.addViews(column);
    view.start = offsets[at];
    view.end = offsets[at + 1];
    return view;
  }

  private unescape(at: number): void {
    const { offsets } = this;
    const end = ~offsets[at + 1];
    offsets[at + 1] = this.cutter.unescape?.(this.bytes, offsets[at], end) ?? end;
  }

  private addViews(column: number): Text {
    return (this.views = columnViews({ bytes: this.bytes, view: this.view }, 2 * column))[column];
  }

  value<T extends NonNullable<Value>>(column: number, type: Type<T>): T | null {
    const field = this.bytearray(column);
    if (field === null || (field.byteLength === 0 && !type.kind.endsWith("array"))) return null;
    const { cutter, lines } = this;
    const value = cutter.parse
      ? (cutter.parse(field, type, column) as T | null)
      : type.parse(field);
    if (value === null && !cutter.meansNull?.(field))
      lines.faults.badValue(lines.number, column, field, type);
    return value;
  }

  row(): LooseTuple {
    const fields = [];
    for (let i = 0; i < this.width; i++) fields.push(this.bytearray(i));
    return fields;
  }
}

export async function* readFields(
  input: ByteInput,
  reading: Reading,
  syntax: LineSyntax,
  cutterFor: (lines: Lines) => Cutter,
): AsyncGenerator<Source> {
  let source: FieldSource | undefined;
  for await (const lines of Lines.read(input, reading, syntax)) {
    yield (source ??= new FieldSource(lines, cutterFor(lines), reading.schema?.length));
  }
  source?.cutter.finish?.();
}
