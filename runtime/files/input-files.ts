import { fail } from "../errors.js";
import type { FileEntry } from "./file-system.js";
import { fileSystemOf, type Locations } from "./locations.js";

/** The files that a LOAD reads, in name order. Names that start with `_` or `.` are skipped. */
export async function findInputFiles(location: string, locations: Locations): Promise<FileEntry[]> {
  const path = locations.resolve(location);
  const entry = await fileSystemOf(path).stat(path);
  return entry ? filesIn(entry) : fail("missing-input", `the input ${location} doesn't exist`);
}

async function filesIn(entry: FileEntry): Promise<FileEntry[]> {
  if (entry.kind !== "folder") return [entry];
  const children = await fileSystemOf(entry.path).list(entry.path);
  const visible = children.filter(({ name }) => !/^[_.]/.test(name));
  visible.sort((a, b) => (a.name < b.name ? -1 : 1));
  return (await Promise.all(visible.map(filesIn))).flat();
}
