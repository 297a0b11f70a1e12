// The operators of a nested FOREACH, and aggregates over bags. A null bag acts as an empty one.
import type { PigMap } from "../values/pig-map.js";
import type { Bag, Tuple, Value } from "../values/value.js";
import type { Long } from "../values/long.js";
import type { Text } from "../values/text.js";
import { partsOf, StreamedBag } from "./streamed-bag.js";

const NO_ROWS: readonly never[] = [];
const ONE_NULL: readonly null[] = [null];

/** Changes a bag a part at a time, so that a large one stays out of memory. */
function transform<In extends Tuple, Out extends Tuple>(
  bag: Bag<In> | null,
  change: (rows: readonly In[]) => Out[],
): Bag<Out> {
  if (bag === null) return NO_ROWS;
  if (Array.isArray(bag)) return change(bag as In[]);
  return new StreamedBag(function* () {
    for (const part of partsOf(bag)) yield change(part);
  });
}

/** Makes a bag's rows once, for one whose rows would differ if they were made again. */
export function settledBag<Row extends Tuple>(bag: Bag<Row>): Bag<Row> {
  return bag instanceof StreamedBag ? Array.from<Row>(bag) : bag;
}

export function filterBag<Row extends Tuple>(
  bag: Bag<Row> | null,
  keep: (row: Row) => boolean | null,
): Bag<Row> {
  return transform(bag, (rows) => rows.filter(keep));
}

export function mapBag<In extends Tuple, Out extends Tuple>(
  bag: Bag<In> | null,
  change: (row: In) => Out,
): Bag<Out> {
  return transform(bag, (rows) => rows.map(change));
}

export function flatMapBag<In extends Tuple, Out extends Tuple>(
  bag: Bag<In> | null,
  expand: (row: In) => Bag<Out>,
): Bag<Out> {
  return transform(bag, (rows) => {
    const result = [];
    for (const row of rows) for (const expanded of expand(row)) result.push(expanded);
    return result;
  });
}

/** FLATTEN within a nested FOREACH. */
export function expandBag<In extends Tuple, Out extends Tuple>(
  bag: Bag<In> | null,
  expand: (row: In | null) => Bag<Out>,
): Bag<Out> {
  return bag === null ? expand(null) : flatMapBag(bag, expand);
}

export function limitBag<Row extends Tuple>(bag: Bag<Row> | null, limit: Long | null): Bag<Row> {
  const rows: Row[] = [];
  for (const row of bag ?? NO_ROWS) {
    if (rows.length >= (limit ?? 0)) break;
    rows.push(row);
  }
  return rows;
}

/** Counts the rows whose value isn't null. */
export function countBag<Row extends Tuple>(bag: Bag<Row>, valueOf: (row: Row) => Value): Long {
  let count = 0;
  for (const part of partsOf(bag)) for (const row of part) if (valueOf(row) !== null) count++;
  return count;
}

/** Combines the values that aren't null. Null if there are none. */
export function foldBag<Row extends Tuple, T>(
  bag: Bag<Row>,
  valueOf: (row: Row) => T | null,
  combine: (a: T, b: T) => T,
): T | null {
  let result: T | null = null;
  for (const part of partsOf(bag)) {
    for (const row of part) {
      const value = valueOf(row);
      if (value !== null) result = result === null ? value : combine(result, value);
    }
  }
  return result;
}

/** What FLATTEN loops over. A null bag gives one row of nulls. */
export function flatten<Row extends Tuple>(bag: Bag<Row> | null): Iterable<Row | null> {
  return bag ?? ONE_NULL;
}

export function entriesOf<Entry extends Value>(map: PigMap<Entry>): Bag<readonly [Text, Entry]> {
  return map.entries();
}
