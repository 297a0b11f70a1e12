import { fail } from "../errors.js";
import { readRange } from "../files/bytes.js";
import { codecOfName, decompressed } from "../files/codecs/codec.js";
import type { FileEntry } from "../files/file-system.js";
import type { Match } from "../files/glob.js";
import { serverOf } from "../files/paths.js";
import type { Invocation } from "./command.js";
import { filesToJoin, readFile } from "./copying.js";

/** What `-head` and `-tail` print. */
const EXCERPT_BYTES = 1024;

export async function printFiles(command: Invocation): Promise<void> {
  for (const file of await filesToJoin(command, command.paths)) {
    const codec = command.flags.has("decompress") && codecOfName(file.name);
    const stored = readFile(command, file);
    for await (const chunk of codec ? decompressed(codec, file, stored) : stored) {
      await command.run.print(chunk);
    }
  }
}

export async function printExcerpt(command: Invocation): Promise<void> {
  for (const file of await filesToJoin(command, command.paths)) {
    const start = command.flags.has("end") ? Math.max(0, file.size - EXCERPT_BYTES) : 0;
    const files = command.filesAt(file.path);
    await command.run.print(await readRange(files, file, start, start + EXCERPT_BYTES));
  }
}

const asUrl = (path: string) => (serverOf(path) ? path : `file:${path}`);

export function printWorkingFolder(command: Invocation): Promise<void> {
  return command.printLine(asUrl(command.run.locations.resolve("")));
}

const findOrHere = (command: Invocation) => command.find(command.paths[0] ? undefined : ["."]);

/** Pig's own `ls`. */
export async function listBriefly(command: Invocation): Promise<void> {
  for (const match of await findOrHere(command)) {
    for (const { entry } of await command.contentsOf(match)) {
      const detail = entry.kind === "folder" ? "\t<dir>" : `<r 1>\t${entry.size}`;
      await command.printLine(asUrl(entry.path) + detail);
    }
  }
}

function sizeText(command: Invocation, bytes: number): string {
  const power = command.flags.has("h") && bytes > 0 ? Math.floor(Math.log2(bytes) / 10) : 0;
  return power === 0 ? String(bytes) : `${(bytes / 1024 ** power).toFixed(1)} ${" KMGTP"[power]}`;
}

function permissionsOf({ kind, mode = kind === "folder" ? 0o777 : 0o666 }: FileEntry): string {
  const letters = [..."rwxrwxrwx"].map((letter, i) => (mode & (0o400 >> i) ? letter : "-"));
  return (kind === "folder" ? "d" : "-") + letters.join("");
}

export async function list(command: Invocation): Promise<void> {
  const { flags } = command;
  const show = ({ written, entry }: Match) => {
    const size = sizeText(command, entry.kind === "folder" ? 0 : entry.size).padStart(10);
    const time = new Date(entry.modified).toISOString().slice(0, 16).replace("T", " ");
    const details = `${permissionsOf(entry)} ${size} ${time} `;
    return command.printLine(flags.has("C") ? written : details + written);
  };
  for (const match of await findOrHere(command)) {
    const opens = match.entry.kind === "folder" && !flags.has("d");
    const shown = opens ? await command.childrenOf(match) : [match];
    if (opens && shown.length > 0 && !flags.has("R") && !flags.has("C")) {
      await command.printLine(`Found ${shown.length} items`);
    }
    for (const item of shown) {
      for await (const each of opens && flags.has("R") ? command.tree(item) : [item]) {
        await show(each);
      }
    }
  }
}

async function measure(command: Invocation, match: Match) {
  let [folders, files, bytes] = [0, 0, 0];
  for await (const { entry } of command.tree(match)) {
    if (entry.kind === "folder") folders++;
    else [files, bytes] = [files + 1, bytes + entry.size];
  }
  return { folders, files, size: sizeText(command, bytes) };
}

export async function printSizes(command: Invocation): Promise<void> {
  for (const match of await findOrHere(command)) {
    for (const item of command.flags.has("s") ? [match] : await command.contentsOf(match)) {
      await command.printLine(`${(await measure(command, item)).size}  ${item.written}`);
    }
  }
}

export async function printCounts(command: Invocation): Promise<void> {
  for (const match of await command.find()) {
    const { folders, files, size } = await measure(command, match);
    const counts = [folders, files].map((count) => String(count).padStart(12));
    await command.printLine([...counts, size.padStart(18), match.written].join(" "));
  }
}

/** As in Pig, a test that doesn't hold stops the script. */
export async function test(command: Invocation): Promise<void> {
  for (const { written, entry } of await command.find()) {
    const isFolder = entry.kind === "folder";
    const isEmpty = isFolder || entry.size === 0;
    const holds: Record<string, boolean> = {
      e: true,
      d: isFolder,
      f: !isFolder,
      z: isEmpty,
      s: !isEmpty,
    };
    const failed = [...command.flags].find((flag) => !holds[flag]);
    if (failed) fail("command-failed", `the test -${failed} doesn't hold for '${written}'`);
  }
}
