// An accumulator keeps one aggregate for every group, in some bytes of the group's record. Rows don't
// know their group until their batch of keys has been looked up, so `add` only notes a value, in
// the same form, and `apply` combines those.
import { FOLDS_KERNEL, type FoldsKernel } from "../kernel/binaries.js";
import { heap, type Space } from "../kernel/heap.js";
import { type Long, longToInt } from "../values/long.js";
import { highWord, longOfWords } from "../values/row-encoding.js";
import type { Value } from "../values/value.js";
import type { GrowingTable } from "./key-table.js";
import type { Keepers } from "./value-keepers.js";

/** Where the states are: those of a batch's row while rows are added, and then a group's. */
export class Cursor {
  view = heap().view;
  at = 0;
  /** Of the row in its batch. */
  index = 0;
}

export interface Accumulator {
  cursor: Cursor;
  /** Where its state is among the others, and how large. */
  offset: number;
  readonly bytes: number;
  /** Combines the rows that the kernel has taken into the groups that the table has just found. */
  apply(table: GrowingTable, areResults: boolean): void;
  /** Set if its state only refers to its value. Adds it to the others of that kind. */
  join?(others: Keepers | undefined, space: Space): Keepers;
}

/** Counts the values that aren't null. Every row must add one, and only a null is noted. */
export class Count implements Accumulator {
  cursor!: Cursor;
  offset = 0;
  readonly bytes = 8;

  add(value: Value): void {
    if (value === null) this.cursor.view.setFloat64(this.cursor.at + this.offset, -1, true);
  }

  get result(): Long {
    return this.cursor.view.getFloat64(this.cursor.at + this.offset, true);
  }

  apply({ kernel, rows }: GrowingTable, areResults: boolean): void {
    kernel.addCounts(rows.byteOffset, this.offset, areResults ? 0 : 1);
  }
}

type Operation = "sum" | "min" | "max";

const SIGNS = { sum: 0, min: -1, max: 1 };

/** A state is eight bytes, and four that say whether it has a value. */
abstract class FixedFold implements Accumulator {
  cursor!: Cursor;
  offset = 0;
  readonly bytes = 12;
  protected abstract readonly fold: FoldsKernel["foldLongs"];
  private readonly sign: number;

  constructor(operation: Operation) {
    this.sign = SIGNS[operation];
  }

  apply({ kernel, rows }: GrowingTable): void {
    this.fold(rows.byteOffset, kernel.rowsTaken(), kernel.keysTaken(), this.offset, this.sign);
  }
}

/** SUM, MIN or MAX of ints, floats or doubles. */
export class NumberFold extends FixedFold {
  protected readonly fold = heap().kernel(FOLDS_KERNEL).foldDoubles;

  add(value: number | null): void {
    if (value === null) return;
    const { view } = this.cursor;
    const at = this.cursor.at + this.offset;
    view.setFloat64(at, value, true);
    view.setInt32(at + 8, 1, true);
  }

  get result(): number | null {
    const { view } = this.cursor;
    const at = this.cursor.at + this.offset;
    return view.getInt32(at + 8, true) === 0 ? null : view.getFloat64(at, true);
  }
}

/** The same for longs, whose sums wrap around as Java's do. */
export class LongFold extends FixedFold {
  protected readonly fold = heap().kernel(FOLDS_KERNEL).foldLongs;

  add(value: Long | null): void {
    if (value === null) return;
    const { view } = this.cursor;
    const at = this.cursor.at + this.offset;
    view.setInt32(at, longToInt(value), true);
    view.setInt32(at + 4, highWord(value), true);
    view.setInt32(at + 8, 1, true);
  }

  get result(): Long | null {
    const { view } = this.cursor;
    const at = this.cursor.at + this.offset;
    if (view.getInt32(at + 8, true) === 0) return null;
    return longOfWords(view.getInt32(at + 4, true), view.getInt32(at, true));
  }
}
