// Synchronous calls, because each thread has only one task, and the thread pool would add a copy of
// the wait to every block.
import { fail, systemCode } from "../errors.js";
import type { FileEntry, FileSystem } from "./file-system.js";
import { localPaths } from "./paths.js";

// An `import` of node:fs would load its streams and promises too, which a small job would notice.
export const fs = /* @__PURE__ */ process.getBuiltinModule("node:fs");

/** A link that leads nowhere is shown as a file, so that reading it fails and isn't skipped. */
function stat(path: string): FileEntry | null {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false }) ?? fs.lstatSync(path);
    const isFile = stats.isFile() || stats.isSymbolicLink();
    const kind = stats.isDirectory() ? "folder" : isFile ? "file" : "stream";
    const { size, mtimeMs: modified, mode } = stats;
    return { path, name: localPaths.basename(path), kind, size, modified, mode: mode & 0o7777 };
  } catch (error) {
    if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") return null;
    throw error;
  }
}

export function openForWriting(path: string, flags: string) {
  const file = fs.openSync(path, flags);
  let open = true;
  const close = () => {
    const wasOpen = open;
    open = false;
    if (wasOpen) fs.closeSync(file);
  };
  const write = (bytes: Uint8Array) => {
    try {
      fs.writeFileSync(file, bytes);
    } catch (error) {
      if (systemCode(error) === "ENOSPC") fail("disk-full", `no space is left to write ${path}`);
      throw error;
    }
  };
  return { write, close, abandon: close };
}

export const localFiles: FileSystem = {
  stat,
  list: (folder, prefix = "") =>
    fs
      .readdirSync(folder)
      .filter((name) => name.startsWith(prefix))
      .flatMap((name) => stat(localPaths.join(folder, name)) ?? []),
  open({ path }, offset) {
    const file = fs.openSync(path, "r");
    let position = offset === 0 ? null : offset;
    return {
      read(into, at, length) {
        const count = fs.readSync(file, into, at, length, position);
        if (position !== null) position += count;
        return count;
      },
      close: () => fs.closeSync(file),
    };
  },
  create: (path) => openForWriting(path, "wx"),
  makeFolder: (path) => void fs.mkdirSync(path, { recursive: true }),
  rename: (from, to) => fs.renameSync(from, to),
  remove: (path) => fs.rmSync(path, { recursive: true, force: true }),
  setMode: (path, mode) => fs.chmodSync(path, mode),
  realPath: (path) => (fs.existsSync(path) ? fs.realpathSync.native(path) : path),
  homeFolder: () => process.getBuiltinModule("node:os").homedir(),
};
