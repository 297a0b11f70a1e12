import type { RowPosition } from "../errors.js";
import type { ByteInput } from "../files/file-system.js";
import { wellFormed } from "../values/byte-writer.js";
import type { Long } from "../values/long.js";
import { plainDecimal, plainInteger } from "../values/parse-numbers.js";
import { double, int, long } from "../values/scalar-types.js";
import { Text } from "../values/text.js";
import type { LooseTuple, Type, Value } from "../values/value.js";
import type { Reading, Source } from "./format.js";
import { Lines, type LineSyntax } from "./lines.js";

/** The start and end of a field that is null. */
export const NO_FIELD = -1;

/** Where the fields of a row lie. */
export class Spans {
  /** The start and end of each field. */
  offsets = new Int32Array(32);
  count = 0;
  bytes: Buffer;
  view: DataView;

  constructor(buffer: Pick<Text, "bytes" | "view">) {
    this.bytes = buffer.bytes;
    this.view = buffer.view;
  }

  use({ bytes, view }: Pick<Text, "bytes" | "view">): void {
    if (this.bytes === bytes) return;
    this.bytes = bytes;
    this.view = view;
  }

  add(start: number, end: number): void {
    const at = 2 * this.count++;
    if (at === this.offsets.length) this.grow();
    this.offsets[at] = start;
    this.offsets[at + 1] = end;
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.offsets.length);
    larger.set(this.offsets);
    this.offsets = larger;
  }
}

/** What tells one line format from another. */
export interface Cutter {
  /** Adds the fields of the current line, which are in the block unless it says otherwise. False if there is no row. */
  cut(row: Spans): boolean;
  /** Converts a field, if that isn't done as for PigStorage. */
  parse?(field: Text, type: Type, column: number): Value;
  /** Whether a field that doesn't convert is the format's way to write null. */
  readonly meansNull?: (field: Text) => boolean;
  /** Called after the last line. */
  finish?(): void;
}

/** Rows whose fields are ranges of bytes, converted when they are asked for. */
class FieldSource implements Source {
  private readonly spans: Spans;
  /** One view for each column, moved from row to row. */
  private readonly views: Text[] = [];

  constructor(
    private readonly lines: Lines,
    readonly cutter: Cutter,
  ) {
    this.spans = new Spans(lines.scanner);
  }

  next(): boolean {
    const { lines, spans } = this;
    while (lines.next()) {
      spans.count = 0;
      spans.use(lines.scanner);
      if (this.cutter.cut(spans)) return true;
    }
    return false;
  }

  position(): RowPosition {
    return this.lines.position();
  }

  int(column: number): number | null {
    const value = this.integer(column);
    return value === (value | 0) ? value | 0 : this.value(column, int);
  }

  long(column: number): Long | null {
    const value = this.integer(column);
    return Number.isNaN(value) ? this.value(column, long) : value;
  }

  private integer(column: number): number {
    const { bytes, offsets, count } = this.spans;
    if (column >= count || offsets[2 * column] === NO_FIELD) return NaN;
    return plainInteger(bytes, offsets[2 * column], offsets[2 * column + 1]);
  }

  double(column: number): number | null {
    const { bytes, offsets, count } = this.spans;
    if (column >= count || offsets[2 * column] === NO_FIELD) return null;
    const value = plainDecimal(bytes, offsets[2 * column], offsets[2 * column + 1]);
    return Number.isNaN(value) ? this.value(column, double) : value;
  }

  text(column: number): Text | null {
    const field = this.bytearray(column);
    const valid = this.lines.validUtf8 && this.spans.bytes === this.lines.scanner.bytes;
    return valid || field === null ? field : wellFormed(field);
  }

  bytearray(column: number): Text | null {
    const { bytes, offsets, count } = this.spans;
    if (column >= count || offsets[2 * column] === NO_FIELD) return null;
    const { views } = this;
    const usable = column < views.length && views[column].bytes === bytes;
    const view = usable ? views[column] : this.newView(column);
    view.start = offsets[2 * column];
    view.end = offsets[2 * column + 1];
    return view;
  }

  private newView(column: number): Text {
    const { views, spans } = this;
    for (let i = Math.min(column, views.length); i <= column; i++) {
      views[i] = new Text(spans.bytes, spans.view, 0, 0);
    }
    return views[column];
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
    for (let i = 0; i < this.spans.count; i++) fields.push(this.bytearray(i));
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
    yield (source ??= new FieldSource(lines, cutterFor(lines)));
  }
  source?.cutter.finish?.();
}
