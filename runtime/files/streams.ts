// Pipes are read and written through the event loop, so that a run that waits for one can still be stopped.
import { fail, systemCode } from "../errors.js";
import type { Awaitable, Task } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import { inputOf } from "./bytes.js";
import type { ByteInput, FileEntry, FileSystem } from "./file-system.js";
import { fs, localFiles, openForWriting } from "./local.js";

const claimedByRun = /* @__PURE__ */ new WeakMap<object, Set<string>>();

/** A second reading of a pipe would find it empty, and pass for an input without rows. */
export function claimStream({ path }: FileEntry, run: object): void {
  const claimed = claimedByRun.get(run) ?? new Set();
  if (claimed.has(path) && path !== "/dev/null") {
    fail(
      "stream-read-twice",
      `${path} is a pipe, which can be read only once, and the script needs it again`,
      "STORE its rows first, and LOAD them from there",
    );
  }
  claimedByRun.set(run, claimed.add(path));
}

export async function openStream(file: FileEntry, { run }: Task): Promise<ByteInput> {
  const isStandardInput = file.path === "/dev/stdin";
  if (!isStandardInput && !fs.statSync(file.path).isFIFO()) return localFiles.open(file, 0);
  if (!run) fail("unshared-input", `${file.path} is a pipe, which other machines can't read`);
  const stream = isStandardInput
    ? process.stdin
    : new (process.getBuiltinModule("node:net").Socket)({
        fd: fs.openSync(file.path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK),
        writable: false,
      });
  if (run.signal) process.getBuiltinModule("node:stream").addAbortSignal(run.signal, stream);
  return inputOf(stream);
}

export interface StreamOutput {
  write(bytes: Uint8Array): Awaitable<void>;
  close(): Awaitable<void>;
}

/** Undefined unless the resolved path is standard output, a pipe or a device. */
export async function openStreamOutput(
  path: string,
  files: FileSystem,
  run: Run,
): Promise<StreamOutput | undefined> {
  // Standard output is a stream even where a shell has sent it to a file.
  if (path === "/dev/stdout" || path === "/dev/stderr") {
    const printer = path === "/dev/stderr" ? process.stderr : undefined;
    return { write: (bytes) => run.print(bytes, printer), close: () => undefined };
  }
  const entry = await files.stat(path);
  if (entry?.kind !== "stream") return undefined;
  if (!fs.statSync(entry.path).isFIFO()) return openForWriting(entry.path, "w");
  const fd = await openOnceRead(entry.path, run.signal);
  const { Socket } = process.getBuiltinModule("node:net");
  // Each write is told of its own failure.
  const pipe = new Socket({ fd, readable: false, signal: run.signal }).on("error", () => undefined);
  return { write: (bytes) => run.print(bytes, pipe), close: () => void pipe.destroy() };
}

/** A named pipe can't be opened for writing until something reads it. */
async function openOnceRead(path: string, signal?: AbortSignal): Promise<number> {
  for (;;) {
    try {
      return fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
    } catch (error) {
      if (systemCode(error) !== "ENXIO") throw error;
    }
    await process.getBuiltinModule("node:timers/promises").setTimeout(20, undefined, { signal });
  }
}
