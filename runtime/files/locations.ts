import { fail } from "../errors.js";
import type { FileSystem } from "./file-system.js";
import { localFiles } from "./local.js";

const paths = /* @__PURE__ */ process.getBuiltinModule("node:path");

/** Turns the paths that a script writes into absolute ones. */
export class Locations {
  private readonly mounts: [prefix: string, folder: string][];

  constructor(
    public workingFolder: string,
    mounts: Readonly<Record<string, string>>,
  ) {
    this.mounts = Object.entries(mounts)
      .map(([prefix, folder]): [string, string] => [
        prefix.replace(/\/+$/, ""),
        paths.resolve(workingFolder, folder),
      ])
      .sort(([a], [b]) => b.length - a.length);
  }

  resolve(path: string): string {
    const mount = this.mounts.find(([prefix]) => `${path}/`.startsWith(`${prefix}/`));
    if (mount) {
      const [prefix, folder] = mount;
      const inside = paths.normalize(`./${path.slice(prefix.length)}`);
      if (inside.split(paths.sep)[0] === "..") {
        fail("outside-mount", `${path} leads out of the folder that is mounted at ${prefix}`);
      }
      return paths.resolve(folder, inside);
    }
    const [url] = /^\w{2,}:\/\/[^/]+/.exec(path) ?? [];
    if (url) {
      fail(
        "unknown-file-system",
        `can't reach ${path}`,
        `use a local folder: --mount ${url}=FOLDER`,
      );
    }
    return paths.resolve(this.workingFolder, path.replace(/^file:(\/\/)?/, ""));
  }
}

/** The file system that a resolved path is in. */
export function fileSystemOf(_path: string): FileSystem {
  return localFiles;
}
