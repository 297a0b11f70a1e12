// The batch of keys that the next call of table.ts works on. Many are looked up together, so that
// their cache misses overlap.
import { HEADER, keyLength, rowOf } from "./record";
import { maskOf, set } from "./simd";

export const BATCH: u32 = 256;

export let batchSize: u32 = 0;
export const STARTS = memory.data(BATCH * 4, 64);
export const LENGTHS = memory.data(BATCH * 4);
/** The two halves of each key's hash. */
export const PLACES = memory.data(BATCH * 4);
export const TAGS = memory.data(BATCH * 4);
/** For each key, the address of its row or states. */
export const ROWS = memory.data(BATCH * 4);

/** Whether the batch has a key of more than 16 bytes. Branching on each key's length would mispredict. */
export let hasLongKeys = false;

/** Zeros after a key don't change its hash, up to a multiple of 32 bytes. @inline */
export function hashOf(key: usize, length: u32, hash: u64, mayBeLong: bool): u64 {
  do {
    const mask = maskOf(length);
    hash =
      (((load<u64>(key) & load<u64>(mask)) ^ hash) * 0x9e3779b97f4a7c15) ^
      rotl((load<u64>(key, 8) & load<u64>(mask, 8)) * 0xbf58476d1ce4e5b9, 17);
    if (mayBeLong) {
      hash ^=
        rotl((load<u64>(key, 16) & load<u64>(mask, 16)) * 0x94d049bb133111eb, 31) ^
        rotl((load<u64>(key, 24) & load<u64>(mask, 24)) * 0xd6e8feb86659fd93, 47);
    }
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
    key += 32;
  } while (i32((length -= 32)) > 0);
  return hash;
}

function finishBatch(count: u32, mayBeLong: bool): void {
  hasLongKeys = mayBeLong;
  batchSize = count;
  for (let at: u32 = 0; at < count << 2; at += 4) {
    const hash = hashOf(load<u32>(at, STARTS), load<u32>(at, LENGTHS), 0, mayBeLong);
    store<u32>(at, u32(hash >> 32), PLACES);
    store<u32>(at, u32(hash), TAGS);
  }
}

/**
 * Takes keys that lie end to end, and rows of one size. `ends` lists the offsets at which the keys end,
 * after a 0.
 */
export function takeKeys(keys: usize, ends: usize, count: u32, rows: usize, rowBytes: u32): void {
  let fourRows = i32x4.add(i32x4.splat(rows), i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(rowBytes)));
  let bits = i32x4.splat(0);
  for (let at: u32 = 0; at < count << 2; at += 16) {
    const starts = v128.load(ends + at);
    const lengths = i32x4.sub(v128.load(ends + at, 4), starts);
    v128.store(at, i32x4.add(starts, i32x4.splat(keys)), STARTS);
    v128.store(at, lengths, LENGTHS);
    v128.store(at, fourRows, ROWS);
    fourRows = i32x4.add(fourRows, i32x4.splat(rowBytes << 2));
    bits = v128.or(bits, i32x4.gt_u(lengths, i32x4.splat(16)));
  }
  finishBatch(count, v128.any_true(bits));
}

/** Takes as many records as fit, and gives the address of the rest. */
export function takeRecords(record: usize, end: usize): usize {
  let count: u32 = 0;
  let longest: u32 = 0;
  for (; record < end && count < BATCH; record += load<u32>(record), count++) {
    set(STARTS, count, record + HEADER);
    set(LENGTHS, count, keyLength(record));
    set(ROWS, count, rowOf(record));
    longest = max(longest, keyLength(record));
  }
  finishBatch(count, longest > 16);
  return record;
}

export function keysTaken(): u32 {
  return batchSize;
}

export function rowsTaken(): usize {
  return ROWS;
}
