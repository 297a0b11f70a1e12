import { hashOf } from "./keys";
import { HEADER, keyLength, PARTITIONS, place, PLACED_AT_ONCE } from "./record";
import { set } from "./simd";

/**
 * Places records in 128 partitions by the highest bits of their hashes, which tables don't use. Stops
 * at one that doesn't fit and gives its address, with its partition before the tallies.
 */
export function placeByHash(
  record: usize,
  end: usize,
  pages: usize,
  tallies: usize,
  seed: u32,
): usize {
  while (record < end && (record & 1) == 0) {
    let count: u32 = 0;
    for (let next = record; next < end && count < PLACED_AT_ONCE; next += load<u32>(next))
      set(PARTITIONS, count++, u32(hashOf(next + HEADER, keyLength(next), seed, true) >> 57));
    record = place(record, count, pages, tallies);
  }
  return record & ~1;
}
