// Synchronous calls, because each thread has only one task, and the thread pool would add a copy of
// the wait to every block.
import { systemCode } from "../errors.js";
import type { FileEntry, FileSystem } from "./file-system.js";

// An `import` of node:fs would load its streams and promises too, which a small job would notice.
const fs = /* @__PURE__ */ process.getBuiltinModule("node:fs");
const paths = /* @__PURE__ */ process.getBuiltinModule("node:path");

function stat(path: string): FileEntry | null {
  try {
    const stats = fs.statSync(path);
    const kind = stats.isDirectory() ? "folder" : stats.isFile() ? "file" : "stream";
    return { path, name: paths.basename(path), kind, size: stats.size };
  } catch (error) {
    if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") return null;
    throw error;
  }
}

export const localFiles: FileSystem = {
  stat,
  list: (folder) => fs.readdirSync(folder).flatMap((name) => stat(paths.join(folder, name)) ?? []),
  open(path, offset) {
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
  create(path) {
    const file = fs.openSync(path, "wx");
    let open = true;
    const close = () => {
      const wasOpen = open;
      open = false;
      if (wasOpen) fs.closeSync(file);
    };
    return { write: (bytes) => fs.writeFileSync(file, bytes), close, abandon: close };
  },
  makeFolder: (path) => void fs.mkdirSync(path, { recursive: true }),
  rename: (from, to) => fs.renameSync(from, to),
  remove: (path) => fs.rmSync(path, { recursive: true, force: true }),
};
