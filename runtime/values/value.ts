import type { ByteWriter } from "./byte-writer.js";
import type { DateTime } from "./datetime.js";
import type { Decimal } from "./decimal.js";
import type { PigMap } from "./pig-map.js";
import type { RowReader, RowWriter } from "./row-encoding.js";
import type { Text } from "./text.js";

export type Kind =
  | "boolean"
  | "int"
  | "long"
  | "float"
  | "double"
  | "biginteger"
  | "bigdecimal"
  | "datetime"
  | "chararray"
  | "bytearray"
  | "tuple"
  | "bag"
  | "map";

/** Any value. It doesn't say its own type: an int and a double are both numbers. */
export type Value =
  null | boolean | number | bigint | Decimal | DateTime | Text | Typed | Tuple | Bag | PigMap;

export type Tuple = readonly Value[];

/** An array, or something that reads a large bag as it is iterated. */
export interface Bag<Row extends Tuple = Tuple> extends Iterable<Row> {
  readonly length: number;
}

/**
 * A typed value in a field that has no declared type. The type is a scalar one, or that of a tuple,
 * bag or map without a schema.
 */
export class Typed {
  constructor(
    readonly type: Type,
    readonly value: NonNullable<Value>,
  ) {}
}

/** The value of a bytearray field. */
export type Untyped = Text | Typed;

/** A tuple without a schema. Its width varies. */
export type LooseTuple = readonly (Untyped | null)[];

export type Field = readonly [name: string | null, type: Type];
export type Schema = readonly Field[];

/** What can be done with the values of one of Pig's types. */
export interface Type<T extends NonNullable<Value> = NonNullable<Value>> {
  readonly kind: Kind;
  /** A tuple's fields, if it has a schema. */
  readonly fields?: Schema;
  /** A bag's tuples or a map's values. */
  readonly element?: Type;
  /** The name of a bag's tuples, which only schemas show. */
  readonly rowName?: string;
  /** Reads text as a loader does. Null if it doesn't convert. */
  parse(text: Text): T | null;
  print(out: ByteWriter, value: T): void;
  write(out: RowWriter, value: T | null): void;
  read(row: RowReader): T | null;
  /** Writes bytes that sort as the values do, and are the same for equal values. None start with 0. */
  writeSortKey(out: RowWriter, value: T): void;
  compare(a: T, b: T): number;
}
