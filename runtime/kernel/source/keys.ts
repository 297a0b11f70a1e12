// The batch of keys that the next call of table.ts works on. Many are looked up together, so that
// their cache misses overlap.
import { HEADER, keyLength, rowOf } from "./record";
import { get, maskOf, set } from "./simd";

export const BATCH: u32 = 256;

export let batchSize: u32 = 0;
export const STARTS = memory.data(BATCH * 4, 64);
export const LENGTHS = memory.data(BATCH * 4);
/** The two halves of each key's hash. */
export const PLACES = memory.data(BATCH * 4);
export const TAGS = memory.data(BATCH * 4);
/** For each key, the address of its row or states. */
export const ROWS = memory.data(BATCH * 4);

/** Zeros after a key don't change its hash, up to a multiple of 32 bytes. @inline */
export function hashOf(key: usize, length: u32, hash: u64): u64 {
  do {
    const mask = maskOf(length);
    hash =
      (((load<u64>(key) & load<u64>(mask)) ^ hash) * 0x9e3779b97f4a7c15) ^
      rotl((load<u64>(key, 8) & load<u64>(mask, 8)) * 0xbf58476d1ce4e5b9, 17) ^
      rotl((load<u64>(key, 16) & load<u64>(mask, 16)) * 0x94d049bb133111eb, 31) ^
      rotl((load<u64>(key, 24) & load<u64>(mask, 24)) * 0xd6e8feb86659fd93, 47);
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
    key += 32;
  } while (i32((length -= 32)) > 0);
  return hash;
}

/** @inline */
function take(index: u32, key: usize, length: u32, row: usize): void {
  set(STARTS, index, key);
  set(LENGTHS, index, length);
  set(ROWS, index, row);
  const hash = hashOf(key, length, 0);
  set(PLACES, index, u32(hash >> 32));
  set(TAGS, index, u32(hash));
}

/** Takes keys that lie end to end, by the offsets of their ends, and rows of one size. */
export function takeKeys(keys: usize, ends: usize, count: u32, rows: usize, rowBytes: u32): void {
  for (let i: u32 = 0, start: u32 = 0; i < count; i++, rows += rowBytes) {
    const end = get(ends, i);
    take(i, keys + start, end - start, rows);
    start = end;
  }
  batchSize = count;
}

/** Takes as many records as fit, and gives the address of the rest. */
export function takeRecords(record: usize, end: usize): usize {
  let count: u32 = 0;
  for (; record < end && count < BATCH; record += load<u32>(record))
    take(count++, record + HEADER, keyLength(record), rowOf(record));
  batchSize = count;
  return record;
}

export function keysTaken(): u32 {
  return batchSize;
}

export function rowsTaken(): usize {
  return ROWS;
}
