import type { Transform } from "node:stream";
import { type Chunks, joined } from "../bytes.js";
import type { Codec } from "./codec.js";

const zlib = () => process.getBuiltinModule("node:zlib");

/** Below this, setting up a stream costs more than inflating does. */
const SMALL_FILE = 64 * 1024;

/** Inflates on the thread pool, a few chunks ahead of the rows being processed. */
export function inflated(stored: Chunks, create: (options: object) => Transform): Chunks {
  const { pipeline } = process.getBuiltinModule("node:stream");
  const inflater = create({ chunkSize: 2 ** 20, highWaterMark: 2 ** 22 });
  // A failure on either side comes out of the loop that reads the result.
  return pipeline(stored, inflater, () => undefined);
}

export const gzip: Codec = {
  async *decompress(stored, { kind, size }) {
    if (kind === "file" && size < SMALL_FILE) yield zlib().gunzipSync(await joined(stored));
    else yield* inflated(stored, zlib().createGunzip);
  },
  compress: (block) => zlib().gzipSync(block, { level: 4 }),
};
