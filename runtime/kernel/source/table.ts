// A hash table of records. A slot holds a record's address, with bits of its hash in those that no
// address needs. Four slots are a bucket, which is searched at once.
import { BATCH, batchSize, hasLongKeys, LENGTHS, PLACES, STARTS, TAGS } from "./keys";
import { HEADER } from "./record";
import { copyOver, get, maskOf, zeroOver } from "./simd";

/** The same as the words of `KeyTable.state`. */
@unmanaged
class Table {
  slots: usize;
  bucketMask: u32;
  tagMask: u32;
  size: u32;
  /** Where the next new record goes. */
  end: usize;
  rowBytes: u32;
}

/** Stands for a key that isn't in its first bucket, and may be in the next. */
const UNSURE: u32 = 4;
/** The slots and records of a table with more bytes of slots than this don't stay in cache. */
const CACHED_BYTES: u32 = 32 * 1024;

/** Keeps the compiler from removing the loads that only warm the cache. */
export let touched: u32 = 0;

/** @inline */
function bucketOf(index: u32, bucketMask: u32): u32 {
  return (get(PLACES, index) << 4) & bucketMask;
}

/** @inline */
function tagOf(index: u32, tagMask: u32): u32 {
  return get(TAGS, index) & tagMask;
}

/** No key is the start of another, so the record's own length needn't be asked. */
function hasKey(record: usize, key: usize, length: u32): bool {
  let differs: bool;
  do {
    const mask = maskOf(length);
    const first = v128.and(v128.xor(v128.load(record, HEADER), v128.load(key)), v128.load(mask));
    const second = v128.xor(v128.load(record, HEADER + 16), v128.load(key, 16));
    differs = v128.any_true(v128.or(first, v128.and(second, v128.load(mask, 16))));
    record += 32;
    key += 32;
  } while (i32((length -= 32)) > 0 && !differs);
  return !differs;
}

/** The slot that has a key of the batch, or else the free one that it belongs in. */
function slotOf(table: Table, index: u32): usize {
  const tagMask = table.tagMask;
  const tags = i32x4.splat(tagOf(index, tagMask));
  let at = bucketOf(index, table.bucketMask);
  while (true) {
    const bucket = table.slots + at;
    const slots = v128.load(bucket);
    const free = i32x4.bitmask(i32x4.eq(slots, i32x4.splat(0)));
    let alike = i32x4.bitmask(i32x4.eq(v128.and(slots, i32x4.splat(tagMask)), tags)) & ~free;
    for (; alike != 0; alike &= alike - 1) {
      const slot = bucket + (ctz(alike) << 2);
      if (hasKey(load<u32>(slot) & ~tagMask, get(STARTS, index), get(LENGTHS, index))) return slot;
    }
    if (free != 0) return bucket + (ctz(free) << 2);
    at = (at + 16) & table.bucketMask;
  }
}

/**
 * Loads a word at each address of a list, and at up to seven older ones. The fewer instructions
 * lie between the loads, the more of their cache misses overlap.
 */
function touch(list: usize, offset: u32): void {
  let bits: u32 = 0;
  for (const end = list + (batchSize << 2); list < end; list += 32) {
    bits |= load<u32>(load<u32>(list) + offset) | load<u32>(load<u32>(list, 4) + offset);
    bits |= load<u32>(load<u32>(list, 8) + offset) | load<u32>(load<u32>(list, 12) + offset);
    bits |= load<u32>(load<u32>(list, 16) + offset) | load<u32>(load<u32>(list, 20) + offset);
    bits |= load<u32>(load<u32>(list, 24) + offset) | load<u32>(load<u32>(list, 28) + offset);
  }
  touched = bits;
}

const LIST = memory.data(BATCH * 4, 64);

/** Lists the bucket of each key, and brings those into the cache. */
function findBuckets(table: Table): void {
  const first = i32x4.splat(table.slots);
  const mask = i32x4.splat(table.bucketMask);
  for (let at: u32 = 0, end = batchSize << 2; at < end; at += 16)
    v128.store(LIST + at, i32x4.add(v128.and(i32x4.shl(v128.load(PLACES + at), 4), mask), first));
  if (table.bucketMask > CACHED_BYTES) touch(LIST, 0);
}

/** Lists the record that each key most likely has, or 0. No branch waits for a cache miss. */
function guess(table: Table): void {
  findBuckets(table);
  const tagMasks = i32x4.splat(table.tagMask);
  const addressMask = ~table.tagMask;
  for (let at: u32 = 0, end = batchSize << 2; at < end; at += 4) {
    const bucket = load<u32>(at, LIST);
    const tags = v128.and(v128.xor(v128.load(bucket), v128.load32_splat(at, TAGS)), tagMasks);
    const alike = i32x4.bitmask(i32x4.eq(tags, i32x4.splat(0)));
    // A bucket's last slot is filled last.
    const slot = get(bucket, ctz(alike | 8));
    store<u32>(at, select(slot & addressMask, select(UNSURE, 0, slot), alike), LIST);
  }
  if (table.bucketMask <= CACHED_BYTES) return;
  touch(LIST, 4);
  touch(LIST, max(hasLongKeys ? HEADER + 28 : HEADER + 12, HEADER + 8 + table.rowBytes));
}

/** @inline */
function isRecordOf(at: u32, record: usize, mayBeLong: bool): bool {
  const key = load<u32>(at, STARTS);
  const length = load<u32>(at, LENGTHS);
  const differences = v128.xor(v128.load(record, HEADER), v128.load(key));
  const isSame = mayBeLong
    ? hasKey(record, key, length)
    : !v128.any_true(v128.and(differences, v128.load(maskOf(0) - length)));
  return bool(u32(isSame) & u32(record > UNSURE));
}

/** Lists the record of each key in the batch, or 0. */
export function find(address: usize, records: usize): void {
  const table = changetype<Table>(address);
  guess(table);
  const mayBeLong = hasLongKeys;
  for (let at: u32 = 0, end = batchSize << 2; at < end; at += 4) {
    let record = load<u32>(at, LIST);
    if ((u32(isRecordOf(at, record, mayBeLong)) | u32(record == 0)) == 0)
      record = load<u32>(slotOf(table, at >> 2)) & ~table.tagMask;
    store<u32>(records + at, record);
  }
}

function findOrAddOne(table: Table, index: u32): usize {
  const slot = slotOf(table, index);
  if (load<u32>(slot) != 0) return load<u32>(slot) & ~table.tagMask;
  const record = table.end;
  const length = get(LENGTHS, index);
  const padded = (length + 3) & ~3;
  store<u32>(slot, record | tagOf(index, table.tagMask));
  store<u32>(record, HEADER + padded + table.rowBytes);
  store<u32>(record, padded, 4);
  copyOver(record + HEADER, get(STARTS, index), length);
  zeroOver(record + HEADER + length, table.rowBytes + 3);
  table.end = record + HEADER + padded + table.rowBytes;
  table.size++;
  return record;
}

/** Lists the row of each key in the batch. A new key gets a record whose row is all zeros. */
export function findOrAdd(address: usize, rows: usize): void {
  const table = changetype<Table>(address);
  guess(table);
  const mayBeLong = hasLongKeys;
  for (let at: u32 = 0, end = batchSize << 2; at < end; at += 4) {
    let record = load<u32>(at, LIST);
    if (!isRecordOf(at, record, mayBeLong)) record = findOrAddOne(table, at >> 2);
    store<u32>(rows + at, record + ((load<u32>(at, LENGTHS) + HEADER + 3) & ~3));
  }
}

/**
 * Adds the batch's records where they lie. With `chains`, each one's first word becomes the address
 * of its key's earlier record, or 0.
 */
export function addRecords(address: usize, chains: u32): void {
  const table = changetype<Table>(address);
  findBuckets(table);
  for (let i: u32 = 0, count = batchSize; i < count; i++) {
    const record = get(STARTS, i) - HEADER;
    const slot = slotOf(table, i);
    table.size += u32(load<u32>(slot) == 0);
    if (chains) store<u32>(record, load<u32>(slot) & ~table.tagMask);
    store<u32>(slot, record | tagOf(i, table.tagMask));
  }
}
