// Local files and gzip are always there. Other file systems and codecs are large, so a module links
// them only if one of its paths may need them, and a bundler drops them from the rest.
import { fail } from "../errors.js";
import type { Codec } from "./codecs/codec.js";
import type { FileSystem, Settings } from "./file-system.js";
import { localFiles } from "./local.js";
import { serverOf } from "./paths.js";

export interface Drivers {
  /** By URL scheme. */
  readonly fileSystems?: Record<string, (server: string, settings: Settings) => FileSystem>;
  /** By file extension. */
  readonly codecs?: Record<string, () => Promise<Codec>>;
}

export const linked: Required<Drivers> = { fileSystems: {}, codecs: {} };

export function link(...all: Drivers[]): void {
  for (const { fileSystems, codecs } of all) {
    Object.assign(linked.fileSystems, fileSystems);
    Object.assign(linked.codecs, codecs);
  }
}

export function mountHint(server: string): string {
  return `to use a local folder instead, add --mount ${server}=FOLDER`;
}

/** The file system that a resolved path is in. */
export function fileSystemOf(path: string, settings: Settings): FileSystem {
  const server = serverOf(path);
  if (!server) return localFiles;
  const [scheme] = server.split(":");
  return Object.hasOwn(linked.fileSystems, scheme)
    ? linked.fileSystems[scheme](server, settings)
    : fail("unknown-file-system", `can't reach ${path}`, mountHint(server));
}
