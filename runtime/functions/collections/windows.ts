// The functions of Piggybank's Over. Each gives a bag with one value for each row. A window is so
// many rows before and after the current one, where -1 means all of them.
import { rowsOf } from "../../operators/streamed-bag.js";
import { compareValues } from "../../values/sort-key.js";
import { fieldType } from "../../values/untyped.js";
import type { Bag, Tuple, Type, Value } from "../../values/value.js";
import { enumerate, mapInOrder } from "./sequences.js";

/** A window up to this size is added up from the left, so that its doubles round as in Pig. */
const SMALL_WINDOW = 64;

function windowStart(index: number, before: number): number {
  return before === -1 ? 0 : index - before;
}

function windowEnd(index: number, after: number, length: number): number {
  return after === -1 ? length : Math.min(index + after + 1, length);
}

/**
 * Combines the values of each window, in linear time. A window is cut in two: the part before the
 * cut has its result noted for every start, and the part after it grows a value at a time.
 */
export function foldWindows<Row extends Tuple, T extends NonNullable<Value>>(
  bag: Bag<Row>,
  valueOf: (row: Row) => T | null,
  combineTwo: (a: T, b: T) => T,
  before: number,
  after: number,
): Bag<[T | null]> {
  const combine = (a: T | null, b: T | null) =>
    a === null ? b : b === null ? a : combineTwo(a, b);
  if (before === -1 && after === 0) {
    return mapInOrder(bag, () => {
      let total: T | null = null;
      return (row): [T | null] => [(total = combine(total, valueOf(row)))];
    });
  }
  const values = rowsOf(bag).map(valueOf);
  const upToCut = values.slice();
  let cut = 0;
  let reached = 0;
  let fromCut: T | null = null;
  return values.map((_, index) => {
    const start = Math.max(0, windowStart(index, before));
    const end = windowEnd(index, after, values.length);
    if (start > cut) {
      cut = reached = end - start <= SMALL_WINDOW ? start : end;
      fromCut = null;
      for (let i = cut - 2; i >= start; i--) upToCut[i] = combine(values[i], upToCut[i + 1]);
    }
    while (reached < end) fromCut = combine(fromCut, values[reached++]);
    return [start < cut ? combine(upToCut[start], fromCut) : fromCut];
  });
}

/** Picks a value by its position, or `otherwise` where there is none. */
function picking<T extends Value>(
  bag: Bag<readonly [T]>,
  position: (index: number, length: number) => number,
  otherwise: T | null = null,
): Bag<readonly [T | null]> {
  const rows = rowsOf(bag);
  return rows.map((_, index) => {
    const at = position(index, rows.length);
    return at >= 0 && at < rows.length ? rows[at] : [otherwise];
  });
}

export function lead<T extends Value>(bag: Bag<readonly [T]>, distance: number, otherwise: T) {
  return picking(bag, (index) => index + distance, otherwise);
}

export function lag<T extends Value>(bag: Bag<readonly [T]>, distance: number, otherwise: T) {
  return lead(bag, -distance, otherwise);
}

/** As in Pig, null where the window starts before the bag does. */
export function firstValues<T extends Value>(bag: Bag<readonly [T]>, before: number) {
  return picking(bag, (index) => windowStart(index, before));
}

export function lastValues<T extends Value>(bag: Bag<readonly [T]>, after: number) {
  return picking(bag, (index, length) => windowEnd(index, after, length) - 1);
}

export function rowNumbers(bag: Bag): Bag<[number]> {
  return enumerate(bag, 1, 1, (_, number) => [number]);
}

export function tiles(bag: Bag, count: number): Bag<[number]> {
  const { length } = bag;
  const used = Math.min(count, length);
  return enumerate(bag, 0, 1, (_, index) => [Math.floor((index * used) / length) + 1]);
}

/** As in Pig, ties get different shares. */
export function cumulativeShares(bag: Bag): Bag<[number]> {
  const { length } = bag;
  return enumerate(bag, 1, 1, (_, number) => [number / length]);
}

/** Neighbours that agree in the columns share a rank. */
export function ranks(
  bag: Bag,
  rowType: Type,
  columns: readonly number[],
  style: "rank" | "dense_rank" | "percent_rank",
): Bag<[number]> {
  const differ = (a: Tuple, b: Tuple) =>
    columns.some((i) => compareValues(a[i] ?? null, b[i] ?? null, fieldType(rowType, i)) !== 0);
  const others = style === "percent_rank" ? bag.length - 1 : 0;
  return mapInOrder(bag, () => {
    let previous: Tuple | undefined;
    let number = 0;
    let rank = 0;
    return (row) => {
      number++;
      if (!previous || differ(previous, row)) rank = style === "dense_rank" ? rank + 1 : number;
      previous = row;
      return [style === "percent_rank" ? (rank - 1) / others : rank];
    };
  });
}
