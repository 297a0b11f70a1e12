import { fail, quote } from "../errors.js";
import { writeFile } from "../files/bytes.js";
import { parentOf } from "../files/paths.js";
import type { Invocation } from "./command.js";

export async function changeFolder(command: Invocation): Promise<void> {
  const { locations } = command.run;
  const here = locations.resolve("");
  const [path = command.filesAt(here).homeFolder?.() ?? here] = command.paths;
  const [{ entry }] = await command.find([path]);
  if (entry.kind !== "folder") fail("command-failed", `'${path}' isn't a folder`);
  locations.changeFolder(path);
}

export async function makeFolders(command: Invocation): Promise<void> {
  const { locations } = command.run;
  for (const written of command.paths) {
    const existing = await locations.stat(written);
    if (existing && !(existing.kind === "folder" && command.flags.has("p"))) {
      fail("output-exists", `'${written}' already exists`);
    }
    const path = locations.resolve(written);
    await command.filesAt(path).makeFolder(path);
  }
}

export async function makeEmptyFiles(command: Invocation): Promise<void> {
  for (const written of command.paths) {
    const path = command.run.locations.resolve(written);
    const files = command.filesAt(path);
    const existing = await files.stat(path);
    if (!existing) {
      await files.makeFolder(parentOf(path));
      await writeFile(files, path, []);
    } else if (existing.kind === "folder" || existing.size > 0) {
      fail("output-exists", `'${written}' already exists, and isn't an empty file`);
    }
  }
}

/** Applies a mode such as `755` or `u+w,go=rX`. */
function changedMode(mode: number, change: string, isFolder: boolean): number {
  if (/^[01]?[0-7]{3}$/.test(change)) return parseInt(change, 8);
  const bitsOf = (letters: string, values: Record<string, number>) =>
    [...letters].reduce((bits, letter) => bits | values[letter], 0);
  return change.split(",").reduce((mode, clause) => {
    const [, who, operator, what] =
      /^([ugoa]*)([-+=])([rwxXt]*)$/.exec(clause) ??
      fail("bad-command", `${quote(change)} is not a mode`, "write one such as 755 or g+w");
    const X = isFolder || mode & 0o111 ? 0o111 : 0;
    const scope = bitsOf(who || "a", { u: 0o700, g: 0o070, o: 0o1007, a: 0o1777 });
    const bits = scope & bitsOf(what, { r: 0o444, w: 0o222, x: 0o111, X, t: 0o1000 });
    return operator === "+"
      ? mode | bits
      : operator === "-"
        ? mode & ~bits
        : (mode & ~scope) | bits;
  }, mode);
}

/** Does nothing on a file system without permissions, as in Hadoop. */
export async function changeModes(command: Invocation): Promise<void> {
  const [change, ...paths] = command.paths;
  for (const match of await command.find(paths)) {
    for await (const { entry } of command.flags.has("R") ? command.tree(match) : [match]) {
      const mode = changedMode(entry.mode ?? 0, change, entry.kind === "folder");
      await command.filesAt(entry.path).setMode?.(entry.path, mode);
    }
  }
}
