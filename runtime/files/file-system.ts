import type { Awaitable } from "../execute/contracts.js";

/** What the script has SET. */
export type Settings = ReadonlyMap<string, string>;

/** The file that a folder holds while it is being filled by copying. */
export const PUBLISHING_MARK = "_PUBLISHING";

/** A remote file up to this size is fetched whole as soon as it is opened. */
export const FETCHED_AT_ONCE = 2 ** 20;

export interface FileEntry {
  /** Absolute, and with its scheme unless it is local. */
  readonly path: string;
  readonly name: string;
  /** A stream is a pipe or device: it has no size, and can be read only once. */
  readonly kind: "file" | "folder" | "stream";
  readonly size: number;
  /** In milliseconds since 1970. */
  readonly modified: number;
  /** The permission bits, where there are any. */
  readonly mode?: number;
  /** Changes with the content, where a server can check that. */
  readonly version?: string;
}

export interface ByteInput {
  /** Gives the number of bytes read, which is 0 only at the end. It waits always or never. */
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
  /** The folder's entries whose names start with the prefix, in any order. */
  list(folder: string, prefix?: string): Awaitable<FileEntry[]>;
  /** Reading may go on past `likelyEnd`, which only keeps a server from sending too much. */
  open(file: FileEntry, offset: number, likelyEnd?: number): Awaitable<ByteInput>;
  /** Creates a new file in a folder that exists. */
  create(path: string): Awaitable<ByteOutput>;
  /** Also makes its parents. */
  makeFolder(path: string): Awaitable<void>;
  /** Fails if the target is a folder that isn't empty. */
  rename(from: string, to: string): Awaitable<void>;
  /** Removes a file or a whole folder, if it is there. */
  remove(path: string): Awaitable<void>;
  /** Stands in for `rename` where that isn't one step, and where folders needn't be made. */
  publishByCopying?(content: string, target: string, replace: boolean): Promise<void>;
  /** Brings a `publishByCopying` that broke off to an end. */
  settlePublishing?(content: string): Promise<void>;
  setMode?(path: string, mode: number): Awaitable<void>;
  /** The path without symbolic links. */
  realPath?(path: string): string;
  homeFolder?(): string;
}

export function byName(a: FileEntry, b: FileEntry): number {
  return a.name < b.name ? -1 : 1;
}

/** A LOAD skips these in folders and under globs. */
export function isHidden({ name }: FileEntry): boolean {
  return name.startsWith("_") || name.startsWith(".");
}
