// Hadoop's framing: a block is its length, and then pieces of raw Snappy that add up to it, each after
// its own length. There is no checksum and no end mark.
import library from "snappyjs";
import { readingAhead, stopsShort } from "./read-ahead.js";

/** Hadoop's reader has room for 256 KB, compressed or not. */
const BLOCK_BYTES = 128 * 1024;
const LONGEST_BLOCK = 2 ** 28;

function frame(block: Buffer): Buffer {
  const piece = library.compress(block);
  const lengths = Buffer.alloc(8);
  lengths.writeUInt32BE(block.length, 0);
  lengths.writeUInt32BE(piece.length, 4);
  return Buffer.concat([lengths, piece]);
}

export const decode = readingAhead(async function* (input) {
  let taken = 0;
  let held = Buffer.alloc(0);
  async function take(count: number): Promise<Buffer> {
    if (!(await input.reach((taken += count)))) stopsShort();
    const bytes = held.length < count ? Buffer.concat([held, ...input.ready.splice(0)]) : held;
    held = bytes.subarray(count);
    return bytes.subarray(0, count);
  }
  async function takeLength(): Promise<number> {
    const length = (await take(4)).readUInt32BE();
    if (length > LONGEST_BLOCK) throw new Error("it doesn't have Hadoop's framing");
    return length;
  }
  while (await input.reach(taken + 1)) {
    for (let left = await takeLength(); left > 0;) {
      const output = library.uncompress(await take(await takeLength()), left);
      left -= output.length;
      yield output;
    }
  }
});

export function encode(bytes: Buffer): Buffer {
  const frames = [];
  for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
    frames.push(frame(bytes.subarray(at, at + BLOCK_BYTES)));
  }
  return Buffer.concat(frames);
}
