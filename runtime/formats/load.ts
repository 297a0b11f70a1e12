import { locate, onBehalfOf } from "../errors.js";
import type { Input, Task } from "../execute/contracts.js";
import { ranges, sumOf } from "../execute/shares.js";
import { chunksOf, inputOf, readRange } from "../files/bytes.js";
import { codecOfName, decompressed } from "../files/codecs/codec.js";
import { fileSystemOf } from "../files/drivers.js";
import { type ByteInput, FETCHED_AT_ONCE, type FileEntry } from "../files/file-system.js";
import { findInputFiles } from "../files/input-files.js";
import { serverOf } from "../files/paths.js";
import { claimStream, openStream } from "../files/streams.js";
import type { Schema } from "../values/value.js";
import type { FilePart, Loader, Source } from "./format.js";

/** Opening a file costs about as much as reading this many bytes. */
const COST_OF_A_FILE = 16 * 1024;
/** A compressed byte is about this many bytes' work. */
const COST_OF_COMPRESSION = 8;
/** Small remote files are fetched this many at a time, since each is mostly a wait. */
const FILES_AHEAD = 16;

export interface LoadOptions {
  readonly alias: string;
  readonly path: string;
  readonly using: Loader;
  readonly schema?: Schema;
  /** The columns that are used, for a loader that can leave the others unread. */
  readonly columns?: readonly number[];
  /** If a `cd` comes between the LOAD and its batch, how many came before the LOAD. */
  readonly folderChanges?: number;
  /** As `file.pig:line`. */
  readonly statement: string;
}

function codecOf(file: FileEntry, loader: Loader) {
  return loader.binary ? null : codecOfName(file.name);
}

function weigh(file: FileEntry, loader: Loader): number {
  return file.size * (codecOf(file, loader) ? COST_OF_COMPRESSION : 1) + COST_OF_A_FILE;
}

/** Lays the files end to end and cuts them by the shares. One that can't be cut stays whole. */
function cut(files: readonly FileEntry[], shares: readonly number[], loader: Loader) {
  const weightOf = (file: FileEntry) => weigh(file, loader);
  let [index, fileStart] = [0, 0];
  const splits = ranges(sumOf(files, weightOf), shares).map(([from, to]) => {
    const parts: FilePart[] = [];
    for (; index < files.length && fileStart < to; fileStart += weightOf(files[index++])) {
      const file = files[index];
      const start = Math.max(0, from - fileStart);
      const end = to - fileStart;
      if (!loader.splittable || codecOf(file, loader) || end >= file.size) {
        parts.push({ file, start, end: Infinity });
      } else {
        parts.push({ file, start, end });
        break;
      }
    }
    return parts;
  });
  return splits.filter((parts) => parts.length > 0);
}

/** Opening a small remote file starts to fetch all of it, and leaves nothing that must be closed. */
function isWorthFetching(part: FilePart | undefined): boolean {
  return !!part && part.file.size <= FETCHED_AT_ONCE && serverOf(part.file.path) !== undefined;
}

async function open({ file, start, end }: FilePart, loader: Loader, task: Task) {
  const stored = await (file.kind === "stream"
    ? openStream(file, task)
    : fileSystemOf(file.path, task.settings).open(file, start, end));
  const codec = codecOf(file, loader);
  task.pages.countRead(COST_OF_A_FILE);
  const note = (count: number) => {
    task.pages.countRead(count * (codec ? COST_OF_COMPRESSION : 1));
    return count;
  };
  const counted: ByteInput = {
    read(...where) {
      const count = stored.read(...where);
      return typeof count === "number" ? note(count) : count.then(note);
    },
    close: () => stored.close(),
  };
  const size = file.kind === "file" ? file.size : Infinity;
  return codec ? inputOf(decompressed(codec, file, chunksOf(counted, size))) : counted;
}

export function load(options: LoadOptions): Input<Source> {
  const { path, using, schema: declared, columns, statement, folderChanges } = options;
  const schema = declared ?? null;
  let files: readonly FileEntry[] = [];
  let size = 0;
  const input: Input<Source, FilePart[]> = {
    load: options,
    check: (run) =>
      onBehalfOf(statement, async () => {
        const found = await findInputFiles(path, run.locations.asAfter(folderChanges));
        files = found.files;
        size = sumOf(files, (file) => weigh(file, using));
        for (const file of files) if (file.kind === "stream") claimStream(file, run);
        await using.check?.({ ...found, schema, statement, run });
      }),
    size: () => size,
    // A stage's only task runs in the driver's thread, which is the one that has standard input.
    split: (shares) =>
      cut(files, files.some(({ kind }) => kind === "stream") ? [1] : shares, using),
    async *read(parts, task) {
      try {
        const ahead: ByteInput[] = [];
        for (const [index, part] of parts.entries()) {
          const { file } = part;
          const range = (start: number, end: number) => (
            task.pages.countRead(end - start),
            readRange(fileSystemOf(file.path, task.settings), file, start, end)
          );
          while (ahead.length < FILES_AHEAD && isWorthFetching(parts[index + ahead.length])) {
            ahead.push(await open(parts[index + ahead.length], using, task));
          }
          const bytes = ahead.shift() ?? (await open(part, using, task));
          try {
            yield* using.read(bytes, {
              ...part,
              schema,
              columns,
              statement,
              task,
              readRange: range,
            });
          } finally {
            await bytes.close();
          }
        }
      } catch (error) {
        throw locate(error, statement);
      }
    },
  };
  return input;
}
