import { fail } from "../errors.js";
import type { Match } from "../files/glob.js";
import { refuseIfProtected } from "../files/protected.js";
import type { Invocation } from "./command.js";

/** Every path is checked before the first is removed. */
async function findRemovable(command: Invocation, mayBeMissing: boolean): Promise<Match[]> {
  const { locations } = command.run;
  const found = [];
  for (const path of command.paths) {
    refuseIfProtected(path, locations);
    found.push(await (mayBeMissing ? command.look(path) : command.find([path])));
  }
  const matches = found.flat();
  for (const { written } of matches) refuseIfProtected(written, locations);
  return matches;
}

export async function remove(command: Invocation): Promise<void> {
  const { flags } = command;
  const matches = await findRemovable(command, flags.has("f"));
  const folder = matches.find(({ entry }) => entry.kind === "folder");
  if (folder && !flags.has("r") && !flags.has("R")) {
    fail("command-failed", `'${folder.written}' is a folder`, "remove it with `fs -rm -r`");
  }
  for (const { written, entry } of matches) {
    await command.filesAt(entry.path).remove(entry.path);
    if (!flags.has("quiet")) await command.printLine(`Deleted ${written}`);
  }
}

export async function removeEmptyFolders(command: Invocation): Promise<void> {
  for (const match of await findRemovable(command, false)) {
    const { written, entry } = match;
    if (entry.kind !== "folder") fail("command-failed", `'${written}' isn't a folder`);
    if ((await command.childrenOf(match)).length === 0) {
      await command.filesAt(entry.path).remove(entry.path);
    } else if (!command.flags.has("-ignore-fail-on-non-empty")) {
      fail("command-failed", `the folder '${written}' isn't empty`);
    }
  }
}
