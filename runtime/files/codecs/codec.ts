import { fail, messageOf, PigError, systemCode } from "../../errors.js";
import type { Chunks } from "../bytes.js";
import { linked } from "../drivers.js";
import type { ByteOutput, FileEntry, Settings } from "../file-system.js";
import { gzip, inflated, zstd } from "./zlib.js";

/** Throws if the bytes are damaged or stop short. */
export type Decoder = (stored: Chunks, file: FileEntry) => Chunks;

/** Makes a whole stream of a block. Streams one after another are one valid file. */
export type Encoder = (block: Buffer) => Uint8Array;

/** A codec is known by its files' extension. */
export type CodecName = "gz" | "bz2" | "zst" | "snappy";

/** The most that bzip2 sorts at once. The other codecs look back less far than this. */
const BLOCK_BYTES = 880_000;

const BY_EXTENSION: Partial<Record<string, CodecName>> = {
  ".gz": "gz",
  ".deflate": "gz",
  ".bz2": "bz2",
  ".bz": "bz2",
  ".zst": "zst",
  ".snappy": "snappy",
};

export function codecOfName(path: string): CodecName | null {
  return BY_EXTENSION[/\.\w+$/.exec(path)?.[0] ?? ""] ?? null;
}

/** The codec that a STORE uses: that of Pig's properties, else that of the folder's name. */
export function codecOfOutput(path: string, settings: Settings): CodecName | null {
  if (settings.get("output.compression.enabled") !== "true") {
    return /\.(gz|bz2?|zst)\/*$/.test(path) ? codecOfName(path.replace(/\/+$/, "")) : null;
  }
  const className = settings.get("output.compression.codec") ?? "";
  const byClass = { Gzip: "gz", BZip2: "bz2", ZStandard: "zst", Snappy: "snappy" } as const;
  const known = Object.entries(byClass).find(([name]) => className.endsWith(`${name}Codec`));
  if (known) return known[1];
  return fail(
    "unknown-codec",
    `output.compression.codec is '${className}', which pigc can't write`,
    "use GzipCodec, BZip2Codec, ZStandardCodec or SnappyCodec",
  );
}

function notLinked(name: CodecName, path: string): never {
  return fail(
    "unknown-codec",
    `${path} needs the .${name} codec, which this module was compiled without`,
    "use pigc compile --all-codecs, or in the script end a folder's path with / and SET an output's codec",
  );
}

export async function* decompressed(name: CodecName, file: FileEntry, stored: Chunks): Chunks {
  try {
    if (name === "gz" || name === "zst") yield* inflated(stored, file, name === "gz");
    else yield* ((await linked.decoders?.[name]()) ?? notLinked(name, file.path))(stored, file);
  } catch (error) {
    if (error instanceof PigError || systemCode(error)) throw error;
    fail("corrupt-input", `${file.path} can't be decompressed: ${messageOf(error)}`);
  }
}

export async function encoderOf(name: CodecName, path: string): Promise<Encoder> {
  if (name === "gz" || name === "zst") return name === "gz" ? gzip : zstd;
  return linked[`${name}Encoder`]?.() ?? notLinked(name, path);
}

/** Gives what turns an output into a compressed one. */
export async function compressor(name: CodecName, path: string) {
  const compress = await encoderOf(name, path);
  return (output: ByteOutput): ByteOutput => {
    let pending: Buffer[] = [];
    let size = 0;
    const emit = (block: Buffer) => output.write(Buffer.from(compress(block)));
    return {
      write(bytes) {
        pending.push(Buffer.from(bytes));
        for (size += bytes.length; size > BLOCK_BYTES; size -= BLOCK_BYTES) {
          const all = Buffer.concat(pending);
          emit(all.subarray(0, BLOCK_BYTES));
          pending = [all.subarray(BLOCK_BYTES)];
        }
      },
      drain: () => output.drain?.(),
      close() {
        emit(Buffer.concat(pending));
        return output.close();
      },
      abandon: () => output.abandon(),
    };
  };
}
