// The types for writing functions, loaders and storers. docs/user-functions.md explains them.
export type { Plain } from "../values/plain.js";

/** A `number` that Pig knows as an int. A bare `number` is a double. */
export type Int = number & { readonly pigType?: "int" };
export type Float = number & { readonly pigType?: "float" };
/** A bare `bigint` is a long. */
export type BigInteger = bigint & { readonly pigType?: "biginteger" };
export type BigDecimal = string & { readonly pigType?: "bigdecimal" };

/** A function of a bag that is computed while the rows are read, without making the bag. */
export interface Aggregate<Row, State, Result = State> {
  /** The state for one row. Null leaves the row out. */
  start(row: Row): State | null;
  /** States are combined in any order and grouping. */
  combine(a: State, b: State): State;
  /** Not called for a bag without states, whose result is null. */
  finish(state: State): Result;
}

/** A loader for files with a row on each line. Large files are read on every thread. */
export interface LineLoader<Row> {
  /** Null leaves the line out. */
  parseLine(line: string): Row | null;
}

/** One of a LOAD's files, decompressed. */
export interface InputFile {
  readonly path: string;
  readonly chunks: AsyncIterable<Uint8Array>;
}

/** A loader that reads each file as a whole. */
export interface FileLoader<Row> {
  readFile(file: InputFile): AsyncIterable<Row> | Iterable<Row>;
}

/** A loader for something other than files, such as a database. It gets the LOAD's path as written. */
export interface LocationLoader<Row> {
  readLocation(location: string): AsyncIterable<Row> | Iterable<Row>;
}

export interface LineStorer<Row> {
  /** Without the line's end. */
  formatLine(row: Row): string;
}

/** Takes the rows of one task, some at a time. Nothing is called before the last call has settled. */
export interface BatchWriter<Row> {
  write(rows: Row[]): void | Promise<void>;
  /** After the last rows. */
  close?(): void | Promise<void>;
  /** Instead of `close`, if the task fails. */
  abandon?(): void | Promise<void>;
}

/** One part file of a STORE. */
export interface OutputFile {
  write(data: string | Uint8Array): void;
}

export interface FileStorer<Row> {
  openFile(file: OutputFile): BatchWriter<Row> | Promise<BatchWriter<Row>>;
}

/** A storer for something other than files. pigc can't take back what it has written. */
export interface LocationStorer<Row> {
  openLocation(location: string): BatchWriter<Row> | Promise<BatchWriter<Row>>;
}
