// The two hashes of Hadoop's Bloom filters, bit for bit, so that either can read the other's filter.
import type { Text } from "../../values/text.js";

function rotated(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

/** Four bytes, the lowest first, of which those past the end are zero. */
function wordAt({ view, end }: Text, at: number): number {
  if (at >= end) return 0;
  const word = view.getInt32(at, true);
  return end - at >= 4 ? word : word & ((1 << ((end - at) << 3)) - 1);
}

const MIXING_ROTATIONS = [4, 6, 8, 16, 19, 4];
const FINAL_ROTATIONS = [14, 11, 25, 16, 4, 14, 24];

/** Bob Jenkins's lookup3. Each step changes one of three words, which then swap roles. */
export function jenkinsHash(key: Text, seed: number): number {
  let a = (0xdeadbeef + key.byteLength + seed) | 0;
  let b = a;
  let c = a;
  if (key.byteLength === 0) return c;
  for (let at = key.start; ; at += 12) {
    a = (a + wordAt(key, at)) | 0;
    b = (b + wordAt(key, at + 4)) | 0;
    c = (c + wordAt(key, at + 8)) | 0;
    if (at + 12 >= key.end) break;
    for (const bits of MIXING_ROTATIONS) {
      const mixed = (a - c) ^ rotated(c, bits);
      a = b;
      b = (c + b) | 0;
      c = mixed;
    }
  }
  for (const bits of FINAL_ROTATIONS) {
    const mixed = ((c ^ b) - rotated(b, bits)) | 0;
    c = a;
    a = b;
    b = mixed;
  }
  return b;
}

const MURMUR_FACTOR = 0x5bd1e995;

/** MurmurHash2, except that the last bytes are signed, and taken with the highest first. */
export function murmurHash({ view, start, end }: Text, seed: number): number {
  let hash = seed ^ (end - start);
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const word = Math.imul(view.getInt32(at, true), MURMUR_FACTOR);
    hash = Math.imul(hash, MURMUR_FACTOR) ^ Math.imul(word ^ (word >>> 24), MURMUR_FACTOR);
  }
  if (at < end) {
    for (; at < end; at++) hash ^= view.getInt8(at) << ((end - 1 - at) << 3);
    hash = Math.imul(hash, MURMUR_FACTOR);
  }
  hash = Math.imul(hash ^ (hash >>> 13), MURMUR_FACTOR);
  return hash ^ (hash >>> 15);
}
