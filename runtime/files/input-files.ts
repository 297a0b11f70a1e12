import { fail } from "../errors.js";
import { readRange } from "./bytes.js";
import { linked } from "./drivers.js";
import { byName, type FileEntry, isHidden, PUBLISHING_MARK } from "./file-system.js";
import type { Locations } from "./locations.js";
import { failAsMissing } from "./missing.js";
import { childOf, parentOf } from "./paths.js";

/** What a LOAD reads. */
export interface InputFiles {
  /** In the order in which they are read. An empty folder has none. */
  readonly files: readonly FileEntry[];
  /** The text of a small file, such as `.pig_schema`, in the first input folder that has one. */
  readSideFile(name: string): Promise<string | null>;
  /** The file's bytes as they are stored, from `start` up to `end`. */
  readRange(file: FileEntry, start: number, end: number): Promise<Buffer>;
}

async function filesIn(entry: FileEntry, locations: Locations): Promise<FileEntry[]> {
  if (entry.kind !== "folder") return [entry];
  const children = await locations.filesAt(entry.path).list(entry.path);
  if (children.some(({ name }) => name === PUBLISHING_MARK)) {
    fail(
      "incomplete-input",
      `${entry.path} is incomplete: a run is writing it, or was killed doing so`,
    );
  }
  const files = [];
  for (const child of children.sort(byName)) {
    if (!isHidden(child)) files.push(await filesIn(child, locations));
  }
  return files.flat();
}

/** An empty path would be the whole working folder. */
async function findPlainPath(path: string, locations: Locations): Promise<FileEntry[]> {
  return [(path && (await locations.stat(path))) || (await failAsMissing(path, locations))];
}

/** Finds the files of a path, a glob or a comma list of them. Folders are read to any depth. */
export async function findInputFiles(
  location: string,
  locations: Locations,
  findRoots = linked.findRoots ?? findPlainPath,
): Promise<InputFiles> {
  const roots = await findRoots(location, locations);
  const files = [];
  for (const root of roots) files.push(await filesIn(root, locations));
  const read: InputFiles["readRange"] = (file, start, end) =>
    readRange(locations.filesAt(file.path), file, start, end);
  return {
    files: files.flat(),
    readRange: read,
    async readSideFile(name) {
      const folders = roots.map(({ kind, path }) => (kind === "folder" ? path : parentOf(path)));
      for (const folder of new Set(folders)) {
        const file = await locations.filesAt(folder).stat(childOf(folder, name));
        if (file?.kind === "file") return (await read(file, 0, file.size)).toString();
      }
      return null;
    },
  };
}
