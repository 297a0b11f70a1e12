// The codecs that Node has: gzip and zstd.
import type { Unzip } from "node:zlib";
import { type Chunks, joined } from "../bytes.js";
import type { FileEntry } from "../file-system.js";

const zlib = () => process.getBuiltinModule("node:zlib");

/** Below this, setting up a stream costs more than inflating does. */
const SMALL_FILE = 64 * 1024;

/** gzip includes zlib's own framing, which Hadoop's `.deflate` files have. */
export async function* inflated(
  stored: Chunks,
  { kind, size }: FileEntry,
  isGzip: boolean,
): Chunks {
  let engine: Unzip;
  if (isGzip && kind === "file" && size < SMALL_FILE) {
    const result: unknown = zlib().unzipSync(await joined(stored), { info: true });
    const whole = result as { buffer: Buffer; engine: Unzip };
    engine = whole.engine;
    yield whole.buffer;
  } else {
    // The thread pool inflates a few chunks ahead of the rows being processed. To gzip, a second
    // stream would count as garbage.
    const options = { chunkSize: 2 ** 20, highWaterMark: 2 ** 22, rejectGarbageAfterEnd: !isGzip };
    engine = zlib()[isGzip ? "createUnzip" : "createZstdDecompress"](options);
    // A failure on either side comes out of the loop that reads the result.
    yield* process.getBuiltinModule("node:stream").pipeline(stored, engine, () => undefined);
  }
  // zlib stops without a word at a zero where another stream should start.
  if (engine.bytesWritten < size) throw new Error("there is other data after its end");
}

export function gzip(block: Buffer): Buffer {
  return zlib().gzipSync(block, { level: 4 });
}

export function zstd(block: Buffer): Buffer {
  return zlib().zstdCompressSync(block, { params: { [zlib().constants.ZSTD_c_checksumFlag]: 1 } });
}
