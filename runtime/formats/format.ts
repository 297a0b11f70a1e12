// What a loader and a storer are. Stage code knows only `Source` and `Sink`, so it is the same for
// every format.
import type { Awaitable, Connection, Task } from "../execute/contracts.js";
import type { ByteInput, ByteOutput, FileEntry } from "../files/file-system.js";
import type { Positioned } from "../running.js";
import type { Long } from "../values/long.js";
import type { Text } from "../values/text.js";
import type { LooseTuple, Schema, Type, Untyped, Value } from "../values/value.js";

/** The rows of one block. A column is converted when it is asked for, and is null if it can't be. */
export interface Source extends Positioned {
  next(): boolean;
  int(column: number): number | null;
  long(column: number): Long | null;
  double(column: number): number | null;
  text(column: number): Text | null;
  bytearray(column: number): Untyped | null;
  value<T extends NonNullable<Value>>(column: number, type: Type<T>): T | null;
  /** Every field, for a relation without a schema. */
  row(): LooseTuple;
}

/** Takes the fields of a row in order, and then the row's end. */
export interface Sink {
  int(value: number | null): void;
  long(value: Long | null): void;
  double(value: number | null): void;
  text(value: Text | null): void;
  value(value: Value, type: Type): void;
  endRow(): void;
}

/** The part of a file that one task reads: the rows that start after `start`, up to `end`. */
export interface FilePart {
  readonly file: FileEntry;
  readonly start: number;
  /** Infinity for the file's last part. */
  readonly end: number;
}

export interface Reading extends FilePart {
  readonly schema: Schema | null;
  /** The LOAD, as `file.pig:line`. */
  readonly statement: string;
  readonly task: Task;
}

export interface Loader {
  /** Whether a task can start in the middle of a file. */
  readonly splittable: boolean;
  /** The input starts at the part's `start`. Yields once for each block. */
  read(input: ByteInput, reading: Reading): AsyncIterable<Source>;
}

export interface Writing {
  readonly schema: Schema | null;
  readonly statement: string;
  readonly task: Task;
  /** Creates this task's part file. */
  create(): Awaitable<ByteOutput>;
}

export interface Storer {
  /** The connection's result is the number of rows written. */
  open(writing: Writing): Awaitable<Connection<Sink, number>>;
}
