import { locate, onBehalfOf } from "../errors.js";
import type { Input } from "../execute/contracts.js";
import { ranges, sumOf } from "../execute/shares.js";
import type { FileEntry } from "../files/file-system.js";
import { findInputFiles } from "../files/input-files.js";
import { fileSystemOf } from "../files/locations.js";
import type { Schema } from "../values/value.js";
import type { FilePart, Loader, Source } from "./format.js";

/** Opening a file costs about as much as reading this many bytes. */
const COST_OF_A_FILE = 16 * 1024;

export interface LoadOptions {
  readonly alias: string;
  readonly path: string;
  readonly using: Loader;
  readonly schema?: Schema;
  /** As `file.pig:line`. */
  readonly statement: string;
}

const weightOf = (file: FileEntry) => file.size + COST_OF_A_FILE;

/** Lays the files end to end and cuts them by the shares. One that can't be cut stays whole. */
function cut(files: readonly FileEntry[], shares: readonly number[], splittable: boolean) {
  let [index, fileStart] = [0, 0];
  const splits = ranges(sumOf(files, weightOf), shares).map(([from, to]) => {
    const parts: FilePart[] = [];
    for (; index < files.length && fileStart < to; fileStart += weightOf(files[index++])) {
      const file = files[index];
      const start = Math.max(0, from - fileStart);
      const end = to - fileStart;
      if (!splittable || end >= file.size) {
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

export function load({ path, using, schema, statement }: LoadOptions): Input<Source> {
  let files: FileEntry[] = [];
  const input: Input<Source, FilePart[]> = {
    async check(run) {
      files = await onBehalfOf(statement, () => findInputFiles(path, run.locations));
    },
    size: () => sumOf(files, weightOf),
    split: (shares) => cut(files, shares, using.splittable),
    async *read(parts, task) {
      try {
        for (const part of parts) {
          const bytes = await fileSystemOf(part.file.path).open(part.file.path, part.start);
          try {
            yield* using.read(bytes, { ...part, schema: schema ?? null, statement, task });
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
