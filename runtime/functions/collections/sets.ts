// Bags as sets of tuples. A null bag acts as an empty one.
import { distinctBag } from "../../operators/bags.js";
import { identityKey } from "../../values/sort-key.js";
import type { Bag, Tuple, Type, Value } from "../../values/value.js";

/** The distinct rows of a bag that another has, or those that it lacks, in order. */
function byPresence<Row extends Tuple>(
  bag: Bag<Row> | null,
  other: Bag<Row> | null,
  rowType: Type,
  present: boolean,
): Bag<Row> {
  const others = Array.from(distinctBag(other, rowType));
  const rows: Row[] = [];
  let at = 0;
  for (const row of distinctBag(bag, rowType)) {
    let order = -1;
    while (at < others.length && (order = rowType.compare(others[at], row)) < 0) at++;
    if ((order === 0) === present) rows.push(row);
  }
  return rows;
}

export function subtractBags<Row extends Tuple>(
  bag: Bag<Row> | null,
  other: Bag<Row> | null,
  rowType: Type,
): Bag<Row> {
  return byPresence(bag, other, rowType, false);
}

export function intersectBags<Row extends Tuple>(
  bag: Bag<Row> | null,
  other: Bag<Row> | null,
  rowType: Type,
): Bag<Row> {
  return byPresence(bag, other, rowType, true);
}

/** The first row with each key, in their order, up to a number of them. */
export function distinctBy<Row extends Tuple>(
  bag: Bag<Row>,
  keyOf: (row: Row) => Value,
  keyType: Type,
  most = Infinity,
): Bag<Row> {
  const seen = new Set<string>();
  const rows: Row[] = [];
  for (const row of bag) {
    if (rows.length >= most) break;
    if (seen.add(identityKey(keyOf(row), keyType)).size > rows.length) rows.push(row);
  }
  return rows;
}

export function countEach<Row extends Tuple>(bag: Bag<Row>, rowType: Type): Bag<[Row, number]> {
  const counts = new Map<string, [Row, number]>();
  for (const row of bag) {
    const identity = identityKey(row, rowType);
    const known = counts.get(identity);
    if (known) known[1]++;
    else counts.set(identity, [row, 1]);
  }
  return [...counts.values()];
}

export function groupBag<Row extends Tuple, Key extends Value>(
  bag: Bag<Row>,
  keyOf: (row: Row) => Key,
  keyType: Type,
): Bag<[Key, Bag<Row>]> {
  const groups = new Map<string, [Key, Row[]]>();
  for (const row of bag) {
    const key = keyOf(row);
    const identity = identityKey(key, keyType);
    const known = groups.get(identity);
    if (known) known[1].push(row);
    else groups.set(identity, [key, [row]]);
  }
  return [...groups.values()];
}
