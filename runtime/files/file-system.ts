import type { Awaitable } from "../execute/contracts.js";

export interface FileEntry {
  /** Absolute, and with its scheme unless it is local. */
  readonly path: string;
  readonly name: string;
  /** A stream is a pipe or device: it has no size, and can be read only once. */
  readonly kind: "file" | "folder" | "stream";
  readonly size: number;
}

export interface ByteInput {
  /** Gives the number of bytes read, which is 0 only at the end. */
  read(into: Buffer, offset: number, length: number): Awaitable<number>;
  close(): Awaitable<void>;
}

export interface ByteOutput {
  /** Is done with the bytes when it returns. A slow destination queues a copy until `drain`. */
  write(bytes: Buffer): void;
  drain?(): Awaitable<void>;
  close(): Awaitable<void>;
  /** Lets go of a file that won't be finished. */
  abandon(): Awaitable<void>;
}

/** What LOAD, STORE and the file commands need of a place where files are. */
export interface FileSystem {
  /** Null if there is nothing at the path. */
  stat(path: string): Awaitable<FileEntry | null>;
  list(folder: string): Awaitable<FileEntry[]>;
  open(path: string, offset: number): Awaitable<ByteInput>;
  create(path: string): Awaitable<ByteOutput>;
  /** Also makes its parents. */
  makeFolder(path: string): Awaitable<void>;
  /** Fails if the target is a folder that isn't empty. */
  rename(from: string, to: string): Awaitable<void>;
  /** Removes a file or a whole folder, if it is there. */
  remove(path: string): Awaitable<void>;
}
