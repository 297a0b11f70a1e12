// Finds the scripts in the files and folders of a command line.
import { fail } from "../../runtime/errors.js";
import type { Planned } from "../compile.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

export function isFolder(path: string): boolean {
  return fs.statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The files in a folder and below it whose names have the ending. */
export function filesBelow(folder: string, ending: string): string[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) =>
      entry.isDirectory() ? !/^(\.|node_modules$)/.test(entry.name) : entry.name.endsWith(ending),
    )
    .map(({ name }) => paths.join(folder, name))
    .sort()
    .flatMap((path) => (isFolder(path) ? filesBelow(path, ending) : [path]));
}

/** The path itself, or the `.pig` files in a folder and below it. */
export function scriptsAt(path: string): string[] {
  return isFolder(path) ? filesBelow(path, ".pig") : [path];
}

export function scriptsIn(given: readonly string[]): string[] {
  const scripts = given.flatMap(scriptsAt);
  if (scripts.length === 0) fail("bad-option", `there is no .pig file in ${given.join(" or ")}`);
  return scripts;
}

/** A folder also holds parts of scripts: macros, and statements that make sense only in another. */
export function isPart(file: string, plans: ReadonlyMap<string, Planned>): boolean {
  const { program, outline } = plans.get(file) ?? {};
  if (program?.steps.length) return false;
  if (program && outline?.length === 0) return true;
  const reads = (one: string, other: string) =>
    plans.get(one)?.dependencies.includes(paths.resolve(other));
  // Files that read each other are reported, since no script would report them.
  return [...plans.keys()].some((other) => reads(other, file) && !reads(file, other));
}
