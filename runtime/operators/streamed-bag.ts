import type { Bag, Tuple } from "../values/value.js";

/** A bag with more rows than this is never made into one array unless something needs that. */
export const LARGE_BAG = 2048;

/** A bag that makes its rows anew, some at a time, whenever it is iterated. */
export class StreamedBag<Row extends Tuple> implements Bag<Row> {
  constructor(
    readonly parts: () => Iterable<readonly Row[]>,
    private count?: number,
  ) {}

  get length(): number {
    if (this.count === undefined) {
      let count = 0;
      for (const part of this.parts()) count += part.length;
      this.count = count;
    }
    return this.count;
  }

  *[Symbol.iterator](): Iterator<Row> {
    for (const part of this.parts()) yield* part;
  }
}

/** A bag's rows as arrays, which are faster to loop over than an iterator. */
export function partsOf<Row extends Tuple>(bag: Bag<Row>): Iterable<readonly Row[]> {
  if (bag instanceof StreamedBag) return (bag as StreamedBag<Row>).parts();
  return [rowsOf(bag)];
}

/** All of a bag's rows in memory, which costs nothing if they are there already. */
export function rowsOf<Row extends Tuple>(bag: Bag<Row>): readonly Row[] {
  return Array.isArray(bag) ? (bag as Row[]) : Array.from(bag);
}
