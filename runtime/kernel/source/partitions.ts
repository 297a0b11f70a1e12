import { hashOf } from "./keys";
import { HEADER, keyLength, place } from "./record";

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
  for (; record < end; record += load<u32>(record)) {
    const partition = u32(hashOf(record + HEADER, keyLength(record), seed) >> 57);
    if (place(record, partition, pages, tallies)) continue;
    store<u32>(tallies - 4, partition);
    break;
  }
  return record;
}
