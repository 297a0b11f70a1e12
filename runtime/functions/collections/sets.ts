// Bags as sets of tuples. A null bag acts as an empty one.
import { distinctBag } from "../../operators/sort-bag.js";
import { rowsOf } from "../../operators/streamed-bag.js";
import { compareValues, identityKey } from "../../values/sort-key.js";
import type { Bag, Tuple, Type, Value } from "../../values/value.js";

/** The distinct rows that only the first bag has, that both have, or that only one has, in order. */
export function compareBags<Row extends Tuple>(
  first: Bag<Row> | null,
  second: Bag<Row> | null,
  rowType: Type,
  keep: "first" | "both" | "one",
): Bag<Row> {
  const left = rowsOf(distinctBag(first, rowType));
  const right = rowsOf(distinctBag(second, rowType));
  const rows: Row[] = [];
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const order =
      i === left.length ? 1 : j === right.length ? -1 : rowType.compare(left[i], right[j]);
    const wanted =
      order === 0 ? keep === "both" : keep === "one" || (keep === "first" && order < 0);
    if (wanted) rows.push(order > 0 ? right[j] : left[i]);
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return rows;
}

/** Up to this many keys, comparing with each is faster than making a key for a Map. */
const FEW_KEYS = 8;

/** Numbers the different keys of a bag from 0, in the order in which they first come. */
class KeyNumbers {
  private readonly few: Value[] = [];
  private many: Map<string, number> | undefined;

  constructor(private readonly type: Type) {}

  numberOf(key: Value): number {
    const { few, type } = this;
    if (!this.many) {
      for (let i = 0; i < few.length; i++) if (compareValues(few[i], key, type) === 0) return i;
      if (few.length < FEW_KEYS) return few.push(key) - 1;
      this.many = new Map(few.map((known, i) => [identityKey(known, type), i]));
    }
    const identity = identityKey(key, type);
    let number = this.many.get(identity);
    if (number === undefined) this.many.set(identity, (number = this.many.size));
    return number;
  }
}

/** The first row with each key, in their order, up to a number of them. */
export function distinctBy<Row extends Tuple>(
  bag: Bag<Row>,
  keyOf: (row: Row) => Value,
  keyType: Type,
  most = Infinity,
): Bag<Row> {
  const keys = new KeyNumbers(keyType);
  const rows: Row[] = [];
  for (const row of bag) {
    if (rows.length >= most) break;
    rows[keys.numberOf(keyOf(row))] ??= row;
  }
  return rows;
}

export function countEach<Row extends Tuple>(bag: Bag<Row>, rowType: Type): Bag<[Row, number]> {
  const keys = new KeyNumbers(rowType);
  const counts: [Row, number][] = [];
  for (const row of bag) (counts[keys.numberOf(row)] ??= [row, 0])[1]++;
  return counts;
}

export function groupBag<Row extends Tuple, Key extends Value>(
  bag: Bag<Row>,
  keyOf: (row: Row) => Key,
  keyType: Type,
): Bag<[Key, Bag<Row>]> {
  const keys = new KeyNumbers(keyType);
  const groups: [Key, Row[]][] = [];
  for (const row of bag) {
    const key = keyOf(row);
    (groups[keys.numberOf(key)] ??= [key, []])[1].push(row);
  }
  return groups;
}
