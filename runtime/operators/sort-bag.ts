// Nested ORDER and DISTINCT. A bag that doesn't fit in memory is sorted in parts, which are put away
// and merged whenever it is read.
import { running } from "../running.js";
import type { Long } from "../values/long.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { identityKey } from "../values/sort-key.js";
import type { Bag, Tuple, Type } from "../values/value.js";
import type { PageStore } from "../execute/page-store.js";
import type { Block } from "./records.js";
import { LARGE_BAG, partsOf, StreamedBag } from "./streamed-bag.js";

type Compare<Row> = (a: Row, b: Row) => number;

/** Up to this many rows, insertion beats the built-in sort. */
const FEW = 16;
/** About what a decoded row takes, with its share of the buffer that its texts lie in. */
const BYTES_PER_ROW = 400;
const ROWS_PER_BLOCK = 256;

/** Puts a row in its place among sorted rows, of which at most `limit` are kept. */
function insert<Row>(sorted: Row[], row: Row, compare: Compare<Row>, limit: number): void {
  let at = sorted.length;
  if (at === limit && compare(row, sorted[--at]) >= 0) return;
  for (; at > 0 && compare(row, sorted[at - 1]) < 0; at--) sorted[at] = sorted[at - 1];
  sorted[at] = row;
}

function insertIfNew<Row>(sorted: Row[], row: Row, compare: Compare<Row>): void {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    const order = compare(row, sorted[middle]);
    if (order === 0) return;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  for (let at = sorted.push(row) - 1; at > low; at--) sorted[at] = sorted[at - 1];
  sorted[low] = row;
}

function sortedRows<Row>(rows: readonly Row[], compare: Compare<Row>): Row[] {
  if (rows.length > FEW) return rows.toSorted(compare);
  const sorted: Row[] = [];
  for (const row of rows) insert(sorted, row, compare, FEW);
  return sorted;
}

function putAway(rows: readonly Tuple[], rowType: Type, pages: PageStore): Block[] {
  const out = new RowWriter();
  const blocks = [];
  for (let start = 0; start < rows.length; start += ROWS_PER_BLOCK, out.length = 0) {
    const some = rows.slice(start, start + ROWS_PER_BLOCK);
    for (const row of some) rowType.write(out, row);
    out.align();
    blocks.push({ ...pages.put(out.written()), records: some.length });
  }
  return blocks;
}

function* rowsIn<Row>(
  blocks: readonly Block[],
  rowType: Type,
  pages: PageStore,
): Generator<Row, undefined> {
  for (const block of blocks) {
    const reader = new RowReader(pages.copy(block));
    for (let i = 0; i < block.records; i++) yield rowType.read(reader) as Row;
  }
}

/** Merges two at a time, and takes the earlier one's row where they tie. */
function* merged<Row>(
  runs: Generator<Row, undefined>[],
  compare: Compare<Row>,
): Generator<Row, undefined> {
  if (runs.length === 1) return yield* runs[0];
  const [left, right] = [runs.slice(0, runs.length >> 1), runs.slice(runs.length >> 1)].map(
    (half) => merged(half, compare),
  );
  let waiting = right.next().value;
  for (const row of left) {
    for (; waiting !== undefined && compare(waiting, row) < 0; waiting = right.next().value)
      yield waiting;
    yield row;
  }
  if (waiting !== undefined) yield waiting;
  yield* right;
}

/** Sorts a bag part by part. With `distinct`, it keeps the first of the rows that compare as equal. */
function sortLarge<Row extends Tuple>(
  bag: Bag<Row>,
  compare: Compare<Row>,
  rowType: Type,
  distinct: boolean,
): Bag<Row> {
  const { pages, memory } = running.task;
  const runs: Block[][] = [];
  const seen = new Set<string>();
  let rows: Row[] = [];
  for (const part of partsOf(bag)) {
    for (const row of part) {
      if (!distinct || seen.size < seen.add(identityKey(row, rowType)).size) rows.push(row);
    }
    if (!pages || rows.length * BYTES_PER_ROW < memory) continue;
    runs.push(putAway(rows.sort(compare), rowType, pages));
    rows = [];
    seen.clear();
  }
  rows.sort(compare);
  if (!pages || runs.length === 0) return rows;
  runs.push(putAway(rows, rowType, pages));
  return new StreamedBag(function* () {
    let part: Row[] = [];
    let last: Row | undefined;
    for (const row of merged(
      runs.map((run) => rowsIn<Row>(run, rowType, pages)),
      compare,
    )) {
      if (!distinct || !last || compare(last, row) !== 0) part.push((last = row));
      if (part.length < LARGE_BAG) continue;
      yield part;
      part = [];
    }
    yield part;
  });
}

export function sortBag<Row extends Tuple>(
  bag: Bag<Row> | null,
  compare: Compare<Row>,
  rowType: Type,
): Bag<Row> {
  if (bag instanceof StreamedBag) return sortLarge<Row>(bag, compare, rowType, false);
  return bag ? sortedRows(bag as readonly Row[], compare) : [];
}

/** Pig lists the distinct rows in order. */
export function distinctBag<Row extends Tuple>(bag: Bag<Row> | null, rowType: Type): Bag<Row> {
  const compare = (a: Row, b: Row) => rowType.compare(a, b);
  if (bag === null) return [];
  if (bag instanceof StreamedBag || bag.length > FEW)
    return sortLarge<Row>(bag, compare, rowType, true);
  const sorted: Row[] = [];
  for (const row of bag as readonly Row[]) insertIfNew(sorted, row, compare);
  return sorted;
}

/** The first rows of the sorted bag. */
export function topOfBag<Row extends Tuple>(
  bag: Bag<Row> | null,
  compare: Compare<Row>,
  count: Long | null,
): Bag<Row> {
  const limit = Number(count);
  let top: Row[] = [];
  if (bag === null || limit <= 0) return top;
  if (limit <= FEW) {
    for (const part of partsOf(bag)) for (const row of part) insert(top, row, compare, limit);
    return top;
  }
  let last: Row | undefined;
  for (const part of partsOf(bag)) {
    for (const row of part) if (!last || compare(row, last) < 0) top.push(row);
    if (top.length < 2 * limit) continue;
    top = top.sort(compare).slice(0, limit);
    last = top[limit - 1];
  }
  return top.sort(compare).slice(0, limit);
}
