// The accumulators whose values have no fixed size. Their states only refer to the values, which
// travel after the states.
import { sumOf } from "../execute/shares.js";
import { heap, type Space } from "../kernel/heap.js";
import { ByteWriter } from "../values/byte-writer.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { compareText, movableText, type Text } from "../values/text.js";
import type { Type, Value } from "../values/value.js";
import type { Accumulator, Cursor } from "./accumulators.js";
import { BATCH_SIZE, type GrowingTable } from "./key-table.js";
import type { PartitionWriter } from "./partition-writer.js";
import { HEADER, lengthOf, type Records, RecordWriter, rowOf } from "./records.js";

abstract class ValueKeeper implements Accumulator {
  cursor!: Cursor;
  offset = 0;
  abstract readonly bytes: number;
  abstract readonly extraBytes: number;
  abstract apply(table: GrowingTable): void;
  abstract clear(): void;
  abstract write(out: RowWriter, states: number): void;
  /** Combines a value that `write` wrote into a group's. */
  abstract merge(row: RowReader, states: number): void;

  join(others: Keepers | undefined, space: Space): Keepers {
    const keepers = others ?? new Keepers(space);
    keepers.all.push(this);
    return keepers;
  }
}

/** Those of one aggregation. */
export class Keepers {
  readonly all: ValueKeeper[] = [];
  private out?: RecordWriter;

  constructor(private readonly space: Space) {}

  get extraBytes(): number {
    return sumOf(this.all, (keeper) => keeper.extraBytes);
  }

  clear(): void {
    for (const keeper of this.all) keeper.clear();
  }

  store({ start, end }: Records, partitions: PartitionWriter): void {
    const out = (this.out ??= new RecordWriter((records) => partitions.add(records), this.space));
    for (let record = start; record < end;) {
      const states = rowOf(heap().view, record);
      out.key.appendPart(heap(), record + HEADER, states);
      out.endKey();
      out.row.appendPart(heap(), states, (record += lengthOf(heap().view, record)));
      for (const keeper of this.all) keeper.write(out.row, states);
      out.endRow();
    }
    out.flush();
  }

  /** Combines the values of the records that the table has just looked up. */
  merge({ kernel, rows }: GrowingTable, stateBytes: number): void {
    const row = new RowReader(heap());
    for (let i = 0, count = kernel.keysTaken(); i < count; i++) {
      row.at = row.view.getInt32(kernel.rowsTaken() + 4 * i, true) + stateBytes;
      for (const keeper of this.all) keeper.merge(row, rows[i]);
    }
  }
}

/** MIN or MAX of chararrays. A state is a start and an end in one buffer, or 0 twice. */
export class TextExtreme extends ValueKeeper {
  readonly bytes = 8;
  /** For each value that has been added, its row and where its text ends. */
  private readonly pending = new Int32Array(2 * BATCH_SIZE);
  private pendingCount = 0;
  private readonly pendingTexts = new ByteWriter();
  private readonly texts = new ByteWriter();
  private readonly candidate = movableText();
  private readonly known = movableText();
  private readonly sign: number;
  /** Keeps the compiler from removing the loads that only warm the cache. */
  touched = 0;

  constructor(operation: "min" | "max") {
    super();
    this.sign = operation === "min" ? -1 : 1;
    this.clear();
  }

  get extraBytes(): number {
    return this.texts.length;
  }

  clear(): void {
    this.texts.length = 1;
  }

  add(value: Text | null): void {
    if (value === null) return;
    this.pendingTexts.append(value);
    this.pending[2 * this.pendingCount] = this.cursor.index;
    this.pending[2 * this.pendingCount++ + 1] = this.pendingTexts.length;
  }

  get result(): Text | null {
    return this.best(this.cursor.at);
  }

  private best(states: number): Text | null {
    const { known, texts } = this;
    const { view } = heap();
    known.bytes = texts.bytes;
    known.view = texts.view;
    known.start = view.getInt32(states + this.offset, true);
    known.end = view.getInt32(states + this.offset + 4, true);
    return known.start === 0 ? null : known;
  }

  apply({ rows }: GrowingTable): void {
    const { candidate, pending, pendingCount, pendingTexts, texts } = this;
    const { view } = heap();
    candidate.bytes = pendingTexts.bytes;
    candidate.view = pendingTexts.view;
    candidate.end = pendingTexts.length = this.pendingCount = 0;
    let touched = 0;
    for (let i = 0; i < pendingCount; i++)
      touched |= texts.bytes[view.getInt32(rows[pending[2 * i]] + this.offset, true)];
    this.touched = touched;
    for (let i = 0; i < pendingCount; i++) {
      candidate.start = candidate.end;
      candidate.end = pending[2 * i + 1];
      this.combine(rows[pending[2 * i]], candidate);
    }
  }

  private combine(states: number, value: Text): void {
    const { texts } = this;
    const known = this.best(states);
    if (known !== null && this.sign * compareText(value, known) <= 0) return;
    let place = texts.length;
    if (known !== null && value.byteLength <= known.byteLength) {
      const { bytes, start, end } = value;
      place = known.start;
      for (let at = start; at < end; at++) known.bytes[place + at - start] = bytes[at];
    } else {
      texts.append(value);
    }
    heap().view.setInt32(states + this.offset, place, true);
    heap().view.setInt32(states + this.offset + 4, place + value.byteLength, true);
  }

  write(out: RowWriter, states: number): void {
    out.text(this.best(states));
  }

  merge(row: RowReader, states: number): void {
    const value = row.text();
    if (value !== null) this.combine(states, value);
  }
}

/** Any other aggregate: values of one type, combined two at a time. A state is an index of `values`. */
export class Fold<T extends NonNullable<Value>> extends ValueKeeper {
  readonly bytes = 4;
  private readonly pendingRows = new Int32Array(BATCH_SIZE);
  private readonly pendingValues: T[] = [];
  private pendingCount = 0;
  private values: (T | null)[] = [null];
  /** Holds copies of values that have views in them. */
  private readonly copies?: RowWriter;
  private readonly copyReader = new RowReader();
  extraBytes = 0;

  constructor(
    private readonly type: Type,
    private readonly combineTwo: (a: T, b: T) => T,
  ) {
    super();
    const hasViews = ["chararray", "bytearray", "tuple", "bag", "map"].includes(type.kind);
    if (hasViews) this.copies = new RowWriter(1 << 16);
  }

  clear(): void {
    this.values = [null];
    this.extraBytes = 0;
  }

  private kept(value: T): T {
    if (!this.copies) return value;
    this.type.write(this.copies, value);
    const copy = this.copies.take();
    this.extraBytes += copy.byteLength;
    this.copyReader.use(copy);
    this.copyReader.at = copy.start;
    return this.type.read(this.copyReader) as T;
  }

  add(value: T | null): void {
    if (value === null) return;
    this.pendingValues[this.pendingCount] = this.kept(value);
    this.pendingRows[this.pendingCount++] = this.cursor.index;
  }

  private indexIn(states: number): number {
    return heap().view.getInt32(states + this.offset, true);
  }

  get result(): T | null {
    return this.values[this.indexIn(this.cursor.at)];
  }

  apply({ rows }: GrowingTable): void {
    for (let i = 0; i < this.pendingCount; i++)
      this.combine(rows[this.pendingRows[i]], this.pendingValues[i]);
    this.pendingCount = 0;
  }

  private combine(states: number, value: T): void {
    const index = this.indexIn(states);
    const known = this.values[index];
    if (known !== null) return void (this.values[index] = this.combineTwo(known, value));
    heap().view.setInt32(states + this.offset, this.values.push(value) - 1, true);
    this.extraBytes += 64;
  }

  write(out: RowWriter, states: number): void {
    this.type.write(out, this.values[this.indexIn(states)]);
  }

  merge(row: RowReader, states: number): void {
    const value = this.type.read(row) as T | null;
    if (value !== null) this.combine(states, this.kept(value));
  }
}
