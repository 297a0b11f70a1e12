// An accumulator keeps one aggregate for every group, by group number. Rows don't know their group
// until their batch of keys has been looked up, so `add` only notes a value and `apply` uses it.
import { ByteWriter } from "../values/byte-writer.js";
import { addLongs, type Long } from "../values/long.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { compareText, movableText, Text } from "../values/text.js";
import type { Type, Value } from "../values/value.js";
import { BATCH_SIZE, enlarged } from "./key-table.js";

/** The row of the batch while rows are added, and the group while results are read. */
export class Cursor {
  index = 0;
}

export interface Accumulator {
  cursor: Cursor;
  /** What it takes besides a few words for each group. */
  readonly extraBytes?: number;
  /** Starts the groups from `from` up to `to` afresh. Starting from 0 forgets everything. */
  start(from: number, to: number): void;
  apply(groups: Int32Array): void;
  write(out: RowWriter, group: number): void;
  /** Combines a state that `write` wrote into a group's. */
  merge(row: RowReader, group: number): void;
}

/** The numbers of one batch, each with its row. */
class Pending {
  readonly rows = new Int32Array(BATCH_SIZE);
  readonly numbers = new Float64Array(BATCH_SIZE);
  size = 0;

  push(row: number, value: number): void {
    this.rows[this.size] = row;
    this.numbers[this.size++] = value;
  }

  /** Gives the size, and empties the list for the next batch. */
  take(): number {
    const { size } = this;
    this.size = 0;
    return size;
  }
}

type States = Float64Array<ArrayBuffer>;

function started(states: States, from: number, to: number, initial: number): States {
  return (to > states.length ? enlarged(states, to * 4) : states).fill(initial, from, to);
}

/** Counts the values that aren't null. */
export class Count implements Accumulator {
  cursor = new Cursor();
  private readonly pending = new Pending();
  private counts = new Float64Array(0);

  add(value: Value): void {
    if (value !== null) this.pending.rows[this.pending.size++] = this.cursor.index;
  }

  get result(): Long {
    return this.counts[this.cursor.index];
  }

  start(from: number, to: number): void {
    this.counts = started(this.counts, from, to, 0);
  }

  apply(groups: Int32Array): void {
    const { counts, pending } = this;
    const { rows } = pending;
    for (let i = 0, size = pending.take(); i < size; i++) counts[groups[rows[i]]]++;
  }

  write(out: RowWriter, group: number): void {
    out.long(this.counts[group]);
  }

  merge(row: RowReader, group: number): void {
    this.counts[group] += Number(row.long());
  }
}

/** Sums ints or longs exactly. A sum is NaN until it has a value. */
export class LongSum implements Accumulator {
  cursor = new Cursor();
  private readonly pending = new Pending();
  private pendingBig: [row: number, value: bigint][] = [];
  private sums = new Float64Array(0);
  /** What no longer fitted a group's double. */
  private readonly overflow = new Map<number, Long>();

  get extraBytes(): number {
    return this.overflow.size * 64;
  }

  add(value: Long | null): void {
    if (typeof value === "number") this.pending.push(this.cursor.index, value);
    else if (value !== null) this.pendingBig.push([this.cursor.index, value]);
  }

  get result(): Long | null {
    return this.total(this.cursor.index);
  }

  private total(group: number): Long | null {
    const sum = this.sums[group];
    if (Number.isNaN(sum)) return null;
    return this.overflow.size === 0 ? sum : addLongs(sum, this.overflow.get(group) ?? 0);
  }

  start(from: number, to: number): void {
    if (from === 0) this.overflow.clear();
    this.sums = started(this.sums, from, to, NaN);
  }

  apply(groups: Int32Array): void {
    const { sums, pending } = this;
    const { rows, numbers } = pending;
    for (let i = 0, size = pending.take(); i < size; i++) {
      const group = groups[rows[i]];
      const sum = sums[group] + numbers[i];
      if (Math.abs(sum) <= Number.MAX_SAFE_INTEGER) sums[group] = sum;
      else this.combine(group, numbers[i]);
    }
    for (const [row, value] of this.pendingBig.splice(0)) this.combine(groups[row], value);
  }

  private combine(group: number, value: Long): void {
    const sum = Number.isNaN(this.sums[group]) ? value : addLongs(this.sums[group], value);
    if (typeof sum === "bigint")
      this.overflow.set(group, addLongs(this.overflow.get(group) ?? 0, sum));
    this.sums[group] = typeof sum === "bigint" ? 0 : sum;
  }

  write(out: RowWriter, group: number): void {
    out.long(this.total(group));
  }

  merge(row: RowReader, group: number): void {
    const value = row.long();
    if (value !== null) this.combine(group, value);
  }
}

function addTo(states: States, at: number, value: number): void {
  states[at] += value;
  states[at + 1] = 1;
}

/** SUM, MIN or MAX of ints, floats or doubles. Each group has a value and whether it has one. */
export class NumberFold implements Accumulator {
  cursor = new Cursor();
  private readonly pending = new Pending();
  private states = new Float64Array(0);
  /** 0 for a sum, and otherwise the sign that makes the extreme a maximum. */
  private readonly sign: number;

  constructor(operation: "sum" | "min" | "max") {
    this.sign = { sum: 0, min: -1, max: 1 }[operation];
  }

  add(value: number | null): void {
    if (value !== null) this.pending.push(this.cursor.index, value);
  }

  get result(): number | null {
    return this.total(this.cursor.index);
  }

  private total(group: number): number | null {
    return this.states[2 * group + 1] === 0 ? null : this.states[2 * group];
  }

  start(from: number, to: number): void {
    this.states = started(this.states, 2 * from, 2 * to, 0);
  }

  apply(groups: Int32Array): void {
    const { states, pending } = this;
    const { rows, numbers } = pending;
    const size = pending.take();
    if (this.sign !== 0) for (let i = 0; i < size; i++) this.combine(groups[rows[i]], numbers[i]);
    else for (let i = 0; i < size; i++) addTo(states, 2 * groups[rows[i]], numbers[i]);
  }

  private combine(group: number, value: number): void {
    const { states, sign } = this;
    const at = 2 * group;
    if (sign === 0) return addTo(states, at, value);
    const known = states[at];
    if (states[at + 1] === 0) states[at] = value;
    else if (!(sign * value < sign * known))
      states[at] = sign * Math.max(sign * value, sign * known);
    states[at + 1] = 1;
  }

  write(out: RowWriter, group: number): void {
    out.double(this.total(group));
  }

  merge(row: RowReader, group: number): void {
    const value = row.double();
    if (value !== null) this.combine(group, value);
  }
}

/** MIN or MAX of chararrays. Each group has a start and an end in one buffer, or -1 twice. */
export class TextExtreme implements Accumulator {
  cursor = new Cursor();
  private readonly pending = new Pending();
  private readonly pendingTexts = new ByteWriter();
  private readonly texts = new ByteWriter();
  private places = new Float64Array(0);
  private readonly touched = new Int32Array(BATCH_SIZE);
  private readonly candidate = movableText();
  private readonly known = movableText();
  private readonly sign: number;

  constructor(operation: "min" | "max") {
    this.sign = operation === "min" ? -1 : 1;
  }

  get extraBytes(): number {
    return this.texts.length;
  }

  add(value: Text | null): void {
    if (value === null) return;
    this.pendingTexts.append(value);
    this.pending.push(this.cursor.index, this.pendingTexts.length);
  }

  get result(): Text | null {
    return this.best(this.cursor.index);
  }

  private best(group: number): Text | null {
    const { known, places, texts } = this;
    known.bytes = texts.bytes;
    known.view = texts.view;
    known.start = places[2 * group] | 0;
    known.end = places[2 * group + 1] | 0;
    return known.start < 0 ? null : known;
  }

  start(from: number, to: number): void {
    if (from === 0) this.texts.length = 0;
    this.places = started(this.places, 2 * from, 2 * to, -1);
  }

  apply(groups: Int32Array): void {
    const { candidate, pending, pendingTexts } = this;
    candidate.bytes = pendingTexts.bytes;
    candidate.view = pendingTexts.view;
    candidate.end = pendingTexts.length = 0;
    const size = pending.take();
    this.touch(groups, size);
    for (let i = 0; i < size; i++) {
      candidate.start = candidate.end;
      candidate.end = pending.numbers[i] | 0;
      this.combine(groups[pending.rows[i]], candidate);
    }
  }

  /** Loads what the comparisons will need, in loops whose cache misses overlap. */
  private touch(groups: Int32Array, size: number): void {
    const { places, touched } = this;
    const { rows } = this.pending;
    const { bytes } = this.texts;
    for (let i = 0; i < size; i++) touched[i] = places[2 * groups[rows[i]]];
    for (let i = 0; i < size; i++) touched[i] = bytes[touched[i] + 1];
  }

  private combine(group: number, value: Text): void {
    const { places, texts } = this;
    const known = this.best(group);
    if (known !== null && this.sign * compareText(value, known) <= 0) return;
    if (known !== null && value.byteLength <= known.byteLength) {
      const { bytes, start, end } = value;
      for (let at = start; at < end; at++) known.bytes[known.start + at - start] = bytes[at];
    } else {
      places[2 * group] = texts.length;
      texts.append(value);
    }
    places[2 * group + 1] = places[2 * group] + value.byteLength;
  }

  write(out: RowWriter, group: number): void {
    out.text(this.best(group));
  }

  merge(row: RowReader, group: number): void {
    const value = row.text();
    if (value !== null) this.combine(group, value);
  }
}

/** Any other aggregate: values of one type, combined two at a time. */
export class Fold<T extends NonNullable<Value>> implements Accumulator {
  cursor = new Cursor();
  private readonly pending = new Pending();
  private readonly pendingValues: T[] = [];
  private readonly states: (T | null)[] = [];
  /** Holds copies of values that have views in them. */
  private readonly copies?: RowWriter;
  private readonly copyReader = new RowReader();
  extraBytes = 0;

  constructor(
    private readonly type: Type,
    private readonly combineTwo: (a: T, b: T) => T,
  ) {
    const hasViews = ["chararray", "bytearray", "tuple", "bag", "map"].includes(type.kind);
    if (hasViews) this.copies = new RowWriter(1 << 16);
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
    this.pendingValues[this.pending.size] = this.kept(value);
    this.pending.rows[this.pending.size++] = this.cursor.index;
  }

  get result(): T | null {
    return this.states[this.cursor.index];
  }

  start(from: number, to: number): void {
    if (from === 0) this.extraBytes = this.states.length = 0;
    this.extraBytes += (to - from) * 64;
    for (let group = from; group < to; group++) this.states.push(null);
  }

  apply(groups: Int32Array): void {
    for (let i = 0, size = this.pending.take(); i < size; i++) {
      this.combine(groups[this.pending.rows[i]], this.pendingValues[i]);
    }
  }

  private combine(group: number, value: T): void {
    const known = this.states[group];
    this.states[group] = known === null ? value : this.combineTwo(known, value);
  }

  write(out: RowWriter, group: number): void {
    this.type.write(out, this.states[group]);
  }

  merge(row: RowReader, group: number): void {
    const value = this.type.read(row) as T | null;
    if (value !== null) this.combine(group, this.kept(value));
  }
}
