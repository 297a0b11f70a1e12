// One process of a STREAM, and the folder that it runs in.
import { failureOf } from "./shell.js";
import { fail, quote } from "../errors.js";

export interface Invocation {
  readonly command: readonly string[];
  readonly folder: string;
  /** The files that the command expects in its folder. */
  readonly links: readonly { readonly name: string; readonly path: string }[];
  readonly inputFile?: string;
  readonly outputFile?: string;
}

/**
 * A command that needs files of its own gets a temporary folder, with links to all else in the real
 * one. Its files then can't overwrite the user's, nor those of another process.
 */
async function* inOwnFolder(
  { folder, links, inputFile, outputFile }: Invocation,
  work: (folder: string) => AsyncIterable<Uint8Array, void>,
) {
  const fs = process.getBuiltinModule("node:fs");
  const paths = process.getBuiltinModule("node:path");
  const missing = links.find(({ path }) => !fs.existsSync(path));
  if (missing)
    fail("missing-input", `${missing.path}, which the command needs, is not a local file`);
  const isInPlace = links.every(({ name, path }) => paths.join(folder, name) === path);
  if (isInPlace && !inputFile && !outputFile) return yield* work(folder);
  const own = fs.mkdtempSync(paths.join(process.getBuiltinModule("node:os").tmpdir(), "pigc-"));
  try {
    const targets = new Map(
      fs.readdirSync(folder).map((name) => [paths.join(own, name), paths.join(folder, name)]),
    );
    for (const { name, path } of links) targets.set(paths.join(own, name), path);
    for (const name of [inputFile, outputFile]) if (name) targets.delete(paths.join(own, name));
    for (const [link, target] of targets) fs.symlinkSync(target, link);
    yield* work(own);
  } finally {
    fs.rmSync(own, { recursive: true, force: true });
  }
}

/** Writes and reads at the same time, each as fast as the other side allows. */
async function* exchange(
  [code, ...values]: readonly string[],
  folder: string,
  input: Iterable<Buffer>,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array, void> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const { pipeline } = process.getBuiltinModule("node:stream/promises");
  // As in Pig, the shell is Bash, and a shipped script can be run by its bare name.
  const child = spawn("bash", ["-c", code, "bash", ...values], {
    cwd: folder,
    env: { ...process.env, PATH: `${process.env.PATH}:${folder}` },
    stdio: ["pipe", "pipe", "inherit"],
    signal,
  });
  const ended = failureOf(child);
  // A command such as `head` may stop reading. Its status says whether that is a failure.
  const fed = pipeline(input, child.stdin).catch(() => undefined);
  try {
    yield* child.stdout.iterator({ destroyOnReturn: false });
    const failure = await ended;
    if (failure) fail("command-failed", `the command ${quote(code)} ${failure}`);
  } finally {
    // It is ended first, so that it doesn't complain of the closed pipes.
    child.kill();
    child.stdin.destroy();
    child.stdout.destroy();
    await fed;
  }
}

/** Gives what the command makes of its input, and fails if the command does. */
export function runCommand(invocation: Invocation, input: Iterable<Buffer>, signal?: AbortSignal) {
  const fs = process.getBuiltinModule("node:fs");
  const paths = process.getBuiltinModule("node:path");
  const { command, inputFile, outputFile } = invocation;
  return inOwnFolder(invocation, async function* (folder) {
    const inputPath = inputFile && paths.resolve(folder, inputFile);
    if (inputPath) await fs.promises.writeFile(inputPath, input, { flag: "wx" });
    try {
      for await (const bytes of exchange(command, folder, inputPath ? [] : input, signal)) {
        if (outputFile) process.stderr.write(bytes);
        else yield bytes;
      }
      if (outputFile) yield* fs.createReadStream(paths.resolve(folder, outputFile));
    } finally {
      if (inputPath) fs.rmSync(inputPath, { force: true });
    }
  });
}
