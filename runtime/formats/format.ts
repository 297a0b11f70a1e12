// What a loader and a storer are. Stage code knows only `Source` and `Sink`, so it is the same for
// every format.
import type { Awaitable, Connection, Task } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import type { CodecName } from "../files/codecs/codec.js";
import type { ByteInput, ByteOutput, FileEntry } from "../files/file-system.js";
import type { InputFiles } from "../files/input-files.js";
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
  /** The columns that are used, if the loader's declaration asks for them. */
  readonly columns?: readonly number[];
  /** Any bytes of the file as it is stored, from `start` up to `end`. */
  readonly readRange: (start: number, end: number) => Promise<Buffer>;
}

/** A LOAD whose files have been found, and not yet read. */
export interface FoundInput extends InputFiles {
  readonly schema: Schema | null;
  readonly statement: string;
  readonly run: Run;
}

export interface Loader {
  /** Whether a task can start in the middle of a file. */
  readonly splittable: boolean;
  /** A binary format has its own compression, so a file's extension means nothing. */
  readonly binary?: boolean;
  /** Called in the driver when the batch starts. Other threads see nothing that it keeps. */
  check?(input: FoundInput): Awaitable<void>;
  /** The input starts at the part's `start`. Yields once for each block. */
  read(input: ByteInput, reading: Reading): AsyncIterable<Source>;
}

/** Where a file goes in a STORE's folder. No name leads out of that folder, not even `../x`. */
export interface PartFile {
  /** It may have slashes. */
  readonly subfolder?: string;
  /** By default `part-m-00000`, with the task's `part`. No two tasks may use the same name. */
  readonly name?: string;
  /** With its dot. The codec's extension comes after it. */
  readonly extension?: string;
  /** By default, the one that the script SETs or that the folder's name ends in. */
  readonly codec?: CodecName | null;
}

export interface Writing {
  readonly schema: Schema | null;
  readonly statement: string;
  readonly task: Task;
  /** Counts the STORE's tasks from 0, in the order of their rows. */
  readonly part: number;
  /** Where the task's part file will be, for messages. */
  readonly partPath: string;
  /** Whether the bytes follow an earlier task's in one stream, so that they need no header. */
  readonly continues: boolean;
  /** Creates one of this task's files. */
  create(file?: PartFile): Awaitable<ByteOutput>;
}

export interface Storer {
  /** Whether an existing output is replaced, once the new one is whole. */
  readonly overwrite?: boolean;
  /** A binary format has its own compression, and its files can't be joined into one stream. */
  readonly binary?: boolean;
  /** Small files, such as `.pig_schema`, to write once beside the parts: their texts by name. */
  sideFiles?(schema: Schema | null): Readonly<Record<string, string>>;
  /** The connection's result is the number of rows written. */
  open(writing: Writing): Awaitable<Connection<Sink, number>>;
}
