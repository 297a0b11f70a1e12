// The accumulators whose values have no fixed size. Their states only refer to the values, which
// travel after the states.
import { sumOf } from "../execute/shares.js";
import { FOLDS_KERNEL } from "../kernel/binaries.js";
import { heap, type Space } from "../kernel/heap.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { Text } from "../values/text.js";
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
  abstract apply(table: GrowingTable, areResults: boolean): void;
  abstract clear(): void;
  abstract write(out: RowWriter, states: number): void;
  /** Reads a value that `write` wrote, to be in its group's states by the end of the next `apply`. */
  abstract merge(row: RowReader, states: number, ownStates: number): void;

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
      const ownStates = row.view.getInt32(kernel.rowsTaken() + 4 * i, true);
      row.at = ownStates + stateBytes;
      for (const keeper of this.all) keeper.merge(row, rows[i], ownStates);
    }
  }
}

const CHUNK_BYTES = 256 * 1024;

/** MIN or MAX of chararrays. A state is where a text is, or 0, and its length. */
export class TextExtreme extends ValueKeeper {
  readonly bytes = 8;
  extraBytes = 0;
  private readonly kernel = heap().kernel(FOLDS_KERNEL);
  private readonly sign: number;
  private space!: Space;
  /** The texts of the rows in the batch, and the bytes of those of the partial results in it. */
  private added!: RowWriter;
  private mergedBytes = 0;
  /** Hold the groups' texts. */
  private readonly chunks: number[] = [];
  private room = 0;
  private roomEnd = 0;

  constructor(operation: "min" | "max") {
    super();
    this.sign = operation === "min" ? -1 : 1;
  }

  override join(others: Keepers | undefined, space: Space): Keepers {
    this.space = space;
    this.added = new RowWriter(BATCH_SIZE * 64, space);
    return super.join(others, space);
  }

  clear(): void {
    for (const chunk of this.chunks.splice(0)) this.space.give(chunk);
    this.extraBytes = this.room = this.roomEnd = 0;
  }

  add(value: Text | null): void {
    if (value === null) return;
    this.added.text(value);
    this.note(this.cursor.view, this.cursor.at, this.added.length, value.end - value.start);
  }

  private note(view: DataView, states: number, end: number, length: number): void {
    view.setInt32(states + this.offset, end - length, true);
    view.setInt32(states + this.offset + 4, length, true);
  }

  get result(): Text | null {
    return this.best(this.cursor.at);
  }

  private best(states: number): Text | null {
    const { bytes, view } = heap();
    const start = view.getInt32(states + this.offset, true);
    const length = view.getInt32(states + this.offset + 4, true);
    return start === 0 ? null : new Text(bytes, view, start, start + length);
  }

  apply({ kernel, rows }: GrowingTable, areResults: boolean): void {
    const { added, offset, sign } = this;
    const needed = added.length + this.mergedBytes + 16 * BATCH_SIZE;
    if (needed > this.roomEnd - this.room) {
      this.chunks.push((this.room = this.space.take(needed + CHUNK_BYTES)));
      this.roomEnd = this.room + needed + CHUNK_BYTES;
    }
    const { room } = this;
    const base = areResults ? 0 : added.address;
    const [others, count] = [kernel.rowsTaken(), kernel.keysTaken()];
    this.room = this.kernel.foldTexts(rows.byteOffset, others, count, offset, sign, base, room);
    this.extraBytes += this.room - room;
    added.length = this.mergedBytes = 0;
  }

  write(out: RowWriter, states: number): void {
    out.text(this.best(states));
  }

  merge(row: RowReader, _: number, ownStates: number): void {
    const value = row.text();
    if (value === null) return;
    this.note(row.view, ownStates, value.end, value.byteLength);
    this.mergedBytes += value.byteLength;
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
