// Bags as sequences of tuples. What is made from a streamed bag is streamed too, where it can be.
import { fail } from "../../errors.js";
import { topOfBag } from "../../operators/sort-bag.js";
import { LARGE_BAG, partsOf, rowsOf, StreamedBag } from "../../operators/streamed-bag.js";
import { compareValues } from "../../values/sort-key.js";
import { bytearray, fieldType } from "../../values/untyped.js";
import type { Bag, Tuple, Type, Untyped, Value } from "../../values/value.js";

/** Changes each row with a function that may keep count, so `start` makes one for each reading. */
export function mapInOrder<In extends Tuple, Out extends Tuple>(
  bag: Bag<In>,
  start: () => (row: In) => Out,
): Bag<Out> {
  if (Array.isArray(bag)) return (bag as In[]).map(start());
  return new StreamedBag(function* () {
    const change = start();
    for (const part of partsOf(bag)) yield part.map(change);
  });
}

export function enumerate<In extends Tuple, Out extends Tuple>(
  bag: Bag<In>,
  first: number,
  step: number,
  numbered: (row: In, number: number) => Out,
): Bag<Out> {
  return mapInOrder(bag, () => {
    let number = first - step;
    return (row) => numbered(row, (number += step));
  });
}

export function enumerateBackwards<In extends Tuple, Out extends Tuple>(
  bag: Bag<In>,
  last: number,
  numbered: (row: In, number: number) => Out,
): Bag<Out> {
  return enumerate(bag, last + bag.length - 1, -1, numbered);
}

/** A row that prints as short as it is, while the fields that its schema promises read as null. */
function shortRow(fields: Value[], width: number): Tuple {
  return Object.setPrototypeOf(fields, Array<null>(width).fill(null)) as Tuple;
}

/**
 * Puts rows side by side. The first bag sets the length, and one that has run out adds nothing.
 * `width` is that of the result's schema, or 0 if it has none.
 */
export function stitch(width: number, first: Bag, ...others: Bag[]): Bag {
  return mapInOrder(first, () => {
    const iterators = others.map((bag) => bag[Symbol.iterator]());
    return (row) => {
      const fields = [];
      for (const field of row) fields.push(field);
      for (const iterator of iterators) {
        const next = iterator.next();
        if (!next.done) for (const field of next.value) fields.push(field);
      }
      return fields.length < width ? shortRow(fields, width) : fields;
    };
  });
}

export function zipBags(width: number, first: Bag, ...others: Bag[]): Bag {
  if (others.some((bag) => bag.length < first.length)) {
    fail("bad-argument", "a bag given to ZipBags is shorter than the first");
  }
  return stitch(width, first, ...others);
}

/** A null bag acts as an empty one. */
export function concatenateBags<Row extends Tuple>(...bags: (Bag<Row> | null)[]): Bag<Row> {
  if (bags.some((bag) => bag instanceof StreamedBag)) {
    return new StreamedBag(function* () {
      for (const bag of bags) if (bag) yield* partsOf(bag);
    });
  }
  const rows: Row[] = [];
  for (const bag of bags) if (bag) for (const row of bag) rows.push(row);
  return rows;
}

export function rowAt<Row extends Tuple>(bag: Bag<Row>, index: number): Row | null {
  for (const part of partsOf(bag)) {
    if (index < part.length) return part[index] ?? null;
    index -= part.length;
  }
  return null;
}

/** Each row with each later one. */
export function unorderedPairs<Row extends Tuple>(bag: Bag<Row> | null): Bag<[Row, Row]> {
  const rows = rowsOf(bag ?? []);
  const addPairsOf = (i: number, pairs: [Row, Row][]) => {
    for (let j = i + 1; j < rows.length; j++) pairs.push([rows[i], rows[j]]);
    return pairs;
  };
  const count = (rows.length * (rows.length - 1)) / 2;
  if (count <= LARGE_BAG) return rows.reduce<[Row, Row][]>((all, _, i) => addPairsOf(i, all), []);
  return new StreamedBag(function* () {
    for (let i = 0; i < rows.length; i++) yield addPairsOf(i, []);
  }, count);
}

/** Cuts a bag into numbered bags of a size. */
export function splitBag<Row extends Tuple>(size: number, bag: Bag<Row>): Bag<[Bag<Row>, number]> {
  const pieces: [Row[], number][] = [];
  let piece: Row[] | undefined;
  for (const row of bag) {
    if (!piece || piece.length >= size) pieces.push([(piece = []), pieces.length]);
    piece.push(row);
  }
  return pieces;
}

/** The rows with the largest values in a column, or with a negative `sign` the smallest. */
export function top<Row extends Tuple>(
  count: number,
  column: number,
  bag: Bag<Row>,
  rowType: Type,
  sign: number,
): Bag<Row> {
  if (column < 0 || column >= (rowType.fields?.length ?? Infinity)) {
    fail("bad-argument", `the tuples given to TOP have no field at position ${column}`);
  }
  const type = fieldType(rowType, column);
  return topOfBag(
    bag,
    (a, b) => sign * compareValues(b[column] ?? null, a[column] ?? null, type),
    count,
  );
}

type Keyed = readonly [key: Untyped | null, ...Value[]];

export function withLargerKey<T extends Keyed>(a: T, b: T): T {
  return compareValues(b[0], a[0], bytearray) > 0 ? b : a;
}

export function withSmallerKey<T extends Keyed>(a: T, b: T): T {
  return compareValues(b[0], a[0], bytearray) < 0 ? b : a;
}
