// Plain local paths, gzip and zstd are always there. A module links globs, other codecs and other file
// systems only if one of its paths may need them, so that a bundler drops them from the rest.
import { fail } from "../errors.js";
import type { CodecName, Decoder, Encoder } from "./codecs/codec.js";
import type { FileEntry, FileSystem, Settings } from "./file-system.js";
import { localFiles } from "./local.js";
import type { Locations } from "./locations.js";
import { serverOf } from "./paths.js";

type OptionalCodec = Exclude<CodecName, "gz" | "zst">;

/** Each encoder is linked on its own, since some are larger than the rest of a bundle. */
type Encoders = { readonly [Name in OptionalCodec as `${Name}Encoder`]?: () => Promise<Encoder> };

export interface Drivers extends Encoders {
  /** By URL scheme, with its colon. */
  readonly fileSystems?: Partial<
    Record<`${string}:`, (server: string, settings: Settings) => FileSystem>
  >;
  readonly decoders?: Record<OptionalCodec, () => Promise<Decoder>>;
  /** Finds the files and folders of a LOAD whose path may be a glob or a comma list. */
  readonly findRoots?: (location: string, locations: Locations) => Promise<FileEntry[]>;
}

export const linked: Drivers = {};

export function link(...all: Drivers[]): void {
  Object.assign(linked, ...all);
}

export function mountHint(server: string): string {
  return `to use a local folder instead, add --mount ${server}=FOLDER`;
}

/** The file system that a resolved path is in. */
export function fileSystemOf(path: string, settings: Settings): FileSystem {
  const server = serverOf(path);
  if (!server) return localFiles;
  const connect = linked.fileSystems?.[`${server.split(":")[0]}:`];
  return (
    connect?.(server, settings) ??
    fail("unknown-file-system", `can't reach ${path}`, mountHint(server))
  );
}
