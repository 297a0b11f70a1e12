import { fail } from "../errors.js";
import { fileSystemOf } from "./drivers.js";
import type { FileEntry, FileSystem, Settings } from "./file-system.js";
import { childOf, localPaths, serverOf } from "./paths.js";

/** Old scripts put S3's keys in the URL, from where they would reach every message about it. */
export function refuseCredentials(path: string): void {
  if (/\bs3[an]?:\/\/[^/\s]*[:@]/.test(path)) {
    fail(
      "credentials-in-path",
      "an S3 path has credentials in it",
      "write s3://BUCKET/PATH, and set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
    );
  }
}

/** Turns the paths that a script writes into resolved ones, and finds their file systems. */
export class Locations {
  readonly startFolder: string;
  private readonly mounts: [prefix: string, folder: string][];
  /** Where each `cd` has led, as the script wrote it, so that mounts apply to relative paths too. */
  private folders = [""];

  constructor(
    cwd: string,
    mounts: Readonly<Record<string, string>>,
    readonly settings: Settings,
  ) {
    this.startFolder = localPaths.resolve(cwd);
    this.mounts = Object.entries(mounts)
      .map(([prefix, folder]): [string, string] => [
        prefix.replace(/\/+$/, ""),
        localPaths.resolve(cwd, folder),
      ])
      .sort(([a], [b]) => b.length - a.length);
  }

  /** A path as the script would write it without its `cd` commands. */
  inFull(path: string): string {
    const isAbsolute = /^\w+:\//.test(path) || localPaths.isAbsolute(path);
    return isAbsolute ? path : `${this.folders.at(-1)}${path}`;
  }

  changeFolder(path: string): void {
    this.folders.push(this.inFull(path).replace(/\/?$/, "/"));
  }

  /** The locations as they were after the first few `cd` commands. */
  asAfter(changes = Infinity): Locations {
    const earlier = new Locations(this.startFolder, Object.fromEntries(this.mounts), this.settings);
    earlier.folders = this.folders.slice(0, changes + 1);
    return earlier;
  }

  resolve(written: string): string {
    const path = this.inFull(written).replace(/^hdfs:\/(?!\/)/, "hdfs:///");
    refuseCredentials(path);
    const mount = this.mounts.find(([prefix]) => `${path}/`.startsWith(`${prefix}/`));
    if (mount) {
      const [prefix, folder] = mount;
      const inside = localPaths.normalize(`./${path.slice(prefix.length)}`);
      if (inside.split(localPaths.sep)[0] === "..") {
        fail("outside-mount", `${path} leads out of the folder that is mounted at ${prefix}`);
      }
      return localPaths.resolve(folder, inside);
    }
    const server = serverOf(path);
    if (server) return childOf(server, path.slice(server.length));
    return localPaths.resolve(this.startFolder, path.replace(/^file:(\/\/)?/, ""));
  }

  filesAt(resolved: string): FileSystem {
    return fileSystemOf(resolved, this.settings);
  }

  async stat(written: string): Promise<FileEntry | null> {
    const path = this.resolve(written);
    return this.filesAt(path).stat(path);
  }
}
