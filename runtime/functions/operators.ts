// What Pig's own operators and aggregates need beyond arithmetic.
import { fail } from "../errors.js";
import { compareDoubles } from "../values/arithmetic.js";
import type { Sink } from "../formats/format.js";
import { PigMap } from "../values/pig-map.js";
import { bytearray } from "../values/untyped.js";
import { text } from "../values/byte-writer.js";
import { compareDecimals, Decimal, divideToDigits } from "../values/decimal.js";
import type { Long } from "../values/long.js";
import { ComplexReader } from "../values/parse-complex.js";
import { compareText, sameText, Text } from "../values/text.js";
import type { DateTime } from "../values/datetime.js";
import type { Bag, LooseTuple, Tuple, Untyped } from "../values/value.js";
import { chararray } from "../values/scalar-types.js";
import { Typed } from "../values/value.js";
import { unconvertible } from "../values/cast-text.js";

/** Lets a row pass, as ASSERT does. */
export function assert(holds: boolean | null, message: Text): true {
  return holds === true || fail("assertion-failed", `an ASSERT failed: ${message.toString()}`);
}

export function lookUp<Entry>(map: PigMap<Entry>, key: Text): Entry | null {
  return map.get(key);
}

/** The text of a map that a caller gave. Its entries can't all be read back from that. */
export class MapAsText extends Text {
  constructor(
    { bytes, view, start, end }: Text,
    readonly entries: PigMap,
  ) {
    super(bytes, view, start, end);
  }
}

/** Looks up a key in a map that is still text, without making the map. */
export function lookUpInText(map: Text, key: Text): Untyped | null {
  if (map instanceof MapAsText) return lookUp(map.entries, key) as Untyped | null;
  const reader = new ComplexReader(map);
  const found = reader.valueOfKey(key);
  return reader.malformed ? unconvertible(map, "map") : found;
}

/** Takes keys and values in turn. */
export function mapOf(items: Tuple): PigMap {
  const map = new PigMap();
  for (let i = 0; i < items.length; i += 2) {
    const key = (items[i] as Text | null) ?? fail("bad-argument", "a map's key can't be null");
    map.set(key, items[i + 1]);
  }
  return map;
}

export function mapOfPairs(pairs: Bag): PigMap {
  return mapOf(Array.from(pairs).flat());
}

export function bagOfFields(tuple: LooseTuple): Bag<LooseTuple> {
  return tuple.map((field) =>
    field instanceof Typed && field.type.kind === "tuple" ? (field.value as LooseTuple) : [field],
  );
}

export function bagOfPresent(tuple: LooseTuple): Bag<LooseTuple> {
  return tuple.filter((field) => field !== null).map((field) => [field]);
}

/** The fields of tuples without a schema, end to end. A missing tuple counts as one null. */
export function concatenate(...tuples: (LooseTuple | null)[]): LooseTuple {
  const fields = [];
  for (const tuple of tuples) for (const field of tuple ?? [null]) fields.push(field);
  return fields;
}

/** The rows that FLATTEN makes of a field without a type, which may hold a bag, a tuple or a map. */
export function rowsOfUntyped(field: Untyped): Bag<LooseTuple> {
  if (!(field instanceof Typed)) return [[field]];
  const { type, value } = field;
  if (type.kind === "bag") return value as Bag<LooseTuple>;
  if (type.kind !== "map") return [type.kind === "tuple" ? (value as LooseTuple) : [field]];
  const entries = (value as PigMap<Untyped | null>).entries();
  return entries.map(([key, entry]) => [new Typed(chararray, key), entry]);
}

export function instantOf(value: DateTime): number {
  return value.millis + 0;
}

/** Writes a row that has no schema. */
export function writeFields(sink: Sink, row: LooseTuple | null): void {
  for (const field of row ?? []) sink.value(field, bytearray);
}

export function fieldsFrom(tuple: LooseTuple, start: number): LooseTuple {
  return tuple.slice(start);
}

/** The constants of a long IN list. */
export class Members<T> {
  private readonly byHash = new Map<unknown, T[]>();

  constructor(
    values: readonly T[],
    private readonly hash: (value: T) => unknown,
    private readonly same: (a: T, b: T) => boolean,
  ) {
    for (const value of values) this.byHash.set(hash(value), [...this.near(value), value]);
  }

  private near(value: T): T[] {
    return this.byHash.get(this.hash(value)) ?? [];
  }

  has(value: T): boolean {
    for (const candidate of this.near(value)) if (this.same(candidate, value)) return true;
    return false;
  }
}

export function numberSet(values: readonly Long[]): Members<Long> {
  return new Members(values, (value) => value, Object.is);
}

function hashText({ bytes, start, end }: Text): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + bytes[at]) | 0;
  return hash >> 2;
}

export function textSet(values: readonly string[]): Members<Text> {
  return new Members(values.map(text), hashText, sameText);
}

export function isMember<T>(value: T, set: Members<T>): boolean {
  return set.has(value);
}

export function and(a: boolean | null, b: boolean | null): boolean | null {
  return a === false || b === false ? false : a && b;
}

export function or(a: boolean | null, b: boolean | null): boolean | null {
  return a || b || (a === null ? null : b);
}

// How a nested ORDER compares its commonest keys. Null comes first.

export function orderTexts(a: Text | null, b: Text | null): number {
  return a === null || b === null ? +(a !== null) - +(b !== null) : compareText(a, b);
}

export function orderNumbers(a: Long | null, b: Long | null): number {
  if (a === null || b === null) return +(a !== null) - +(b !== null);
  return a < b ? -1 : a > b ? 1 : compareDoubles(Number(a), Number(b));
}

// The ways in which aggregates combine two values.

export function keepFirst<T>(first: T): T {
  return first;
}

export function addDoubles(a: number, b: number): number {
  return a + b;
}

export function addBigIntegers(a: bigint, b: bigint): bigint {
  return a + b;
}

export function smaller<T extends Long>(a: T, b: T): T {
  return b < a ? b : a;
}

export function larger<T extends Long>(a: T, b: T): T {
  return b > a ? b : a;
}

export function smallerText(a: Text, b: Text): Text {
  return compareText(b, a) < 0 ? b : a;
}

export function largerText(a: Text, b: Text): Text {
  return compareText(b, a) > 0 ? b : a;
}

export function earlier(a: DateTime, b: DateTime): DateTime {
  return b.millis < a.millis ? b : a;
}

export function later(a: DateTime, b: DateTime): DateTime {
  return b.millis > a.millis ? b : a;
}

export function smallerDecimal(a: Decimal, b: Decimal): Decimal {
  return compareDecimals(b, a) < 0 ? b : a;
}

export function largerDecimal(a: Decimal, b: Decimal): Decimal {
  return compareDecimals(b, a) > 0 ? b : a;
}

/** Pig averages big numbers to 34 digits. */
export function averageOfDecimals(sum: Decimal, count: Long): Decimal {
  return divideToDigits(sum, new Decimal(BigInt(count), 0), 34);
}
