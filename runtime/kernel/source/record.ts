// A record is its length, its key's length, the key and the row. See operators/records.ts.
import { copyOver, get, maskOf, set } from "./simd";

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

/**
 * Adds a record to a partition's page, if it fits. `tallies` has each one's bytes and records.
 * @inline
 */
export function place(record: usize, partition: u32, pages: usize, tallies: usize): bool {
  const length = load<u32>(record);
  const filled = get(tallies, 2 * partition);
  if (filled + length > PAGE_BYTES) return false;
  copyOver(pages + partition * STRIDE + filled, record, length);
  set(tallies, 2 * partition, filled + length);
  set(tallies, 2 * partition + 1, get(tallies, 2 * partition + 1) + 1);
  return true;
}
