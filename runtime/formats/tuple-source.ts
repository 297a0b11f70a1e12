import type { RowPosition } from "../errors.js";
import { cast } from "../values/cast.js";
import type { Long } from "../values/long.js";
import { chararray, double, int, long } from "../values/scalar-types.js";
import type { Text } from "../values/text.js";
import { bytearray } from "../values/untyped.js";
import type { LooseTuple, Schema, Tuple, Type, Untyped, Value } from "../values/value.js";
import type { Source } from "./format.js";

/** Rows that come as whole tuples. A column is cast if it is asked for as another type than it has. */
export class TupleSource implements Source {
  protected tuple: Tuple = [];
  private readonly types: readonly Type[];

  constructor(
    /** Gives null at the end of the block. It may give the same array each time. */
    private readonly nextTuple: () => Tuple | null,
    /** What the tuples hold. Without a schema, their fields are untyped. */
    schema: Schema | null,
    readonly position: () => RowPosition | undefined = () => undefined,
  ) {
    this.types = schema?.map(([, type]) => type) ?? [];
  }

  next(): boolean {
    const tuple = this.nextTuple();
    if (tuple !== null) this.tuple = tuple;
    return tuple !== null;
  }

  int(column: number): number | null {
    return this.value(column, int);
  }

  long(column: number): Long | null {
    return this.value(column, long);
  }

  double(column: number): number | null {
    return this.value(column, double);
  }

  text(column: number): Text | null {
    return this.value(column, chararray);
  }

  bytearray(column: number): Untyped | null {
    return this.value(column, bytearray);
  }

  value<T extends NonNullable<Value>>(column: number, type: Type<T>): T | null {
    return cast(this.tuple[column] ?? null, this.types[column] ?? bytearray, type);
  }

  row(): LooseTuple {
    return this.tuple.map((_, column) => this.bytearray(column));
  }
}
