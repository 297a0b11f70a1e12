// A record is its length, its key's length, the key and the row. See operators/records.ts.
import { copyOver, get, maskOf } from "./simd";

export const HEADER: u32 = 8;

/** @inline */
export function keyLength(record: usize): u32 {
  return load<u32>(record, 4);
}

/** @inline */
export function rowOf(record: usize): usize {
  return record + HEADER + keyLength(record);
}

/**
 * Eight bytes of a key as a number that sorts as they do. Bytes past its end count as zeros.
 * @inline
 */
export function digitOf(record: usize, depth: u32): u64 {
  const mask = v128.load64_zero(maskOf(max(i32(keyLength(record) - depth), 0)));
  const bytes = v128.and(v128.load64_zero(record + depth, HEADER), mask);
  return i64x2.extract_lane(
    i8x16.shuffle(bytes, bytes, 7, 6, 5, 4, 3, 2, 1, 0, 8, 9, 10, 11, 12, 13, 14, 15),
    0,
  );
}

/** Where a PartitionWriter fills a page for each partition. */
export const PAGE_BYTES: u32 = 16 * 1024;
/** A cache line more than a page, so that the partitions don't all compete for one cache set. */
const STRIDE: u32 = PAGE_BYTES + 64;

/** Records are placed this many at a time, with their partitions listed here. */
export const PLACED_AT_ONCE: u32 = 32;
export const PARTITIONS = memory.data(PLACED_AT_ONCE * 4, 4);

/**
 * Adds records to their partitions' pages. `tallies` has each one's bytes and records. Gives the address
 * after them, or that of one that doesn't fit plus 1, with its partition before the tallies.
 */
export function place(record: usize, count: u32, pages: usize, tallies: usize): usize {
  // Writes wait for their cache misses one by one, and reads all at once.
  let bits: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const partition = get(PARTITIONS, i);
    bits |= load<u32>(pages + partition * STRIDE + get(tallies, 2 * partition), 60);
  }
  store<u32>(tallies - 4, bits);
  for (let i: u32 = 0; i < count; i++) {
    const partition = get(PARTITIONS, i);
    const tally = tallies + (partition << 3);
    const length = load<u32>(record);
    const filled = load<u32>(tally);
    if (filled + length > PAGE_BYTES) {
      store<u32>(tallies - 4, partition);
      return record + 1;
    }
    copyOver(pages + partition * STRIDE + filled, record, length);
    store<u32>(tally, filled + length);
    store<u32>(tally, load<u32>(tally, 4) + 1, 4);
    record += length;
  }
  return record;
}
