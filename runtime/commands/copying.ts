import { fail, systemCode } from "../errors.js";
import { type Chunks, chunksOf, writeFile } from "../files/bytes.js";
import type { FileEntry } from "../files/file-system.js";
import type { Match } from "../files/glob.js";
import { childOf, isWithin, localPaths, parentOf, serverOf } from "../files/paths.js";
import { refuseIfProtected } from "../files/protected.js";
import { Staging } from "../files/staging.js";
import { openStreamOutput } from "../files/streams.js";
import type { Invocation } from "./command.js";

export async function* readFile(command: Invocation, file: FileEntry): Chunks {
  for await (const chunk of chunksOf(await command.filesAt(file.path).open(file, 0))) {
    command.run.signal?.throwIfAborted();
    yield chunk;
  }
}

/** Like a STORE's output, what a command writes appears whole or not at all. */
async function writeWhole(
  command: Invocation,
  target: string,
  write: (path: string) => Promise<void>,
): Promise<void> {
  const staging = await Staging.near(target, command.filesAt(target));
  try {
    await write(staging.content);
    await staging.publish(target, true);
  } finally {
    await staging.discard();
  }
}

/** A pipe or device is written to, and never replaced. */
async function writeChunks(command: Invocation, target: string, chunks: Chunks): Promise<void> {
  const stream = await openStreamOutput(target, command.filesAt(target), command.run);
  if (!stream) {
    return writeWhole(command, target, (path) => writeFile(command.filesAt(target), path, chunks));
  }
  try {
    for await (const chunk of chunks) await stream.write(chunk);
  } finally {
    await stream.close();
  }
}

async function copyTree(command: Invocation, source: Match, target: string): Promise<void> {
  const files = command.filesAt(target);
  const { entry } = source;
  if (entry.kind !== "folder") return writeFile(files, target, readFile(command, entry));
  await files.makeFolder(target);
  for (const child of await command.childrenOf(source)) {
    await copyTree(command, child, childOf(target, child.entry.name));
  }
}

function failAsExisting(target: string): never {
  return fail("output-exists", `${target} already exists`, "remove it first, with `rmf`");
}

/** A folder that is copied onto a folder adds its files to it. */
async function copyTo(command: Invocation, source: Match, target: string): Promise<void> {
  const existing = await command.filesAt(target).stat(target);
  const folders = [source.entry, existing].filter((entry) => entry?.kind === "folder").length;
  if (folders === 2) {
    for (const child of await command.childrenOf(source)) {
      await copyTo(command, child, childOf(target, child.entry.name));
    }
  } else if (existing && (folders === 1 || !command.flags.has("f"))) {
    failAsExisting(target);
  } else if (folders === 1) {
    await writeWhole(command, target, (path) => copyTree(command, source, path));
  } else {
    await writeChunks(command, target, readFile(command, source.entry));
  }
}

async function moveTo(command: Invocation, source: Match, target: string): Promise<void> {
  const { path } = source.entry;
  const files = command.filesAt(target);
  refuseIfProtected(source.written, command.run.locations);
  const existing = await files.stat(target);
  const replaces = command.flags.has("f") && existing?.kind === "file";
  if (existing && !replaces) failAsExisting(target);
  // A server's rename doesn't replace a file.
  if (serverOf(path) === serverOf(target) && !(replaces && serverOf(target))) {
    try {
      await files.makeFolder(parentOf(target));
      return await files.rename(path, target);
    } catch (error) {
      if (systemCode(error) !== "EXDEV") throw error;
    }
  }
  await copyTo(command, source, target);
  await command.filesAt(path).remove(path);
}

/** A local path stays local after a `cd` to a server. */
function onLocalSide(command: Invocation, path: string): string {
  const { locations } = command.run;
  const strays = !serverOf(path) && serverOf(locations.resolve(path));
  return strays ? localPaths.resolve(locations.startFolder, path) : path;
}

/** The last path is the target, or the folder to put the others in. */
function transfer(act: typeof copyTo, local?: "sources" | "target") {
  return async (command: Invocation): Promise<void> => {
    const { locations } = command.run;
    const paths = command.paths.length > 1 ? [...command.paths] : [...command.paths, "."];
    const last = paths.pop() ?? ".";
    const written = local === "target" ? onLocalSide(command, last) : last;
    const sources = await command.find(
      local === "sources" ? paths.map((path) => onLocalSide(command, path)) : paths,
    );
    const destination = locations.resolve(written);
    const intoFolder = written.endsWith("/") || (await locations.stat(written))?.kind === "folder";
    if (sources.length > 1 && !intoFolder) {
      fail("command-failed", `'${written}' isn't a folder, so it can't take several files`);
    }
    for (const source of sources) {
      const target = intoFolder ? childOf(destination, source.entry.name) : destination;
      if (isWithin(target, source.entry.path)) {
        fail("command-failed", `'${source.written}' can't be put onto or inside itself`);
      }
      await act(command, source, target);
    }
  };
}

export const copy = (local?: "sources" | "target") => transfer(copyTo, local);
export const move = (local?: "sources" | "target") => transfer(moveTo, local);

/** The files that `cat` and `-getmerge` join. Hadoop never shows its checksum files. */
export async function filesToJoin(command: Invocation, paths: readonly string[]) {
  const contents = [];
  for (const match of await command.find(paths)) contents.push(await command.contentsOf(match));
  const entries = contents.flat().map(({ entry }) => entry);
  return entries.filter(({ kind, name }) => kind !== "folder" && !/^\..*\.crc$/.test(name));
}

export async function merge(command: Invocation): Promise<void> {
  const { paths, flags, run } = command;
  const files = await filesToJoin(command, paths.slice(0, -1));
  const target = run.locations.resolve(onLocalSide(command, paths[paths.length - 1]));
  if ((await command.filesAt(target).stat(target))?.kind === "folder") failAsExisting(target);
  async function* chunks() {
    for (const file of files) {
      if (file.size === 0 && flags.has("skip-empty-file")) continue;
      yield* readFile(command, file);
      if (flags.has("nl")) yield Buffer.from("\n");
    }
  }
  await writeChunks(command, target, chunks());
}
