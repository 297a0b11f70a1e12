// A stable radix sort, most significant digit first. It loads eight bytes of every key in a range,
// sorts on the bits in which those differ, and goes on to the next eight only among equals.
import { digitOf, keyLength } from "./record";
import { get, set, zeroOver } from "./simd";

const INSERTION_SORT_UP_TO: u32 = 16;
const MOST_BUCKET_BITS: u32 = 11;

/** What is known of a range that is still to sort, in the two bits that no depth has. */
const LOADED: u32 = 1;
const NEARLY_SORTED: u32 = 2;

const COUNTS = memory.data(4 << 11, 16);
let order: usize = 0;
let digits: usize = 0;
let spareOrder: usize = 0;
let spareDigits: usize = 0;
let todo: usize = 0;

/** @inline */
function digitAt(array: usize, index: u32): u64 {
  return load<u64>(array + (index << 3));
}

/** @inline */
function setDigit(array: usize, index: u32, digit: u64): void {
  store<u64>(array + (index << 3), digit);
}

function push(from: u32, to: u32, step: u32): void {
  if (to - from < 2) return;
  store<u32>(todo, from);
  store<u32>(todo, to, 4);
  store<u32>(todo, step, 8);
  todo += 12;
}

/** Gives the bits in which the digits differ. */
function loadDigits(from: u32, to: u32, depth: u32): u64 {
  const records = order;
  const into = digits;
  let some: u64 = 0;
  let all: u64 = ~0;
  for (let i = from; i < to; i++) {
    const digit = digitOf(get(records, i), depth);
    setDigit(into, i, digit);
    some |= digit;
    all &= digit;
  }
  return some ^ all;
}

function differingBits(from: u32, to: u32): u64 {
  const first = digitAt(digits, from);
  let bits: u64 = 0;
  for (let i = from + 1; i < to; i++) bits |= digitAt(digits, i) ^ first;
  return bits;
}

function sortByInsertion(from: u32, to: u32, depth: u32): void {
  const records = order;
  const keys = digits;
  for (let i = from + 1; i < to; i++) {
    const digit = digitAt(keys, i);
    const record = get(records, i);
    let j = i;
    for (; j > from && digitAt(keys, j - 1) > digit; j--) {
      setDigit(keys, j, digitAt(keys, j - 1));
      set(records, j, get(records, j - 1));
    }
    setDigit(keys, j, digit);
    set(records, j, record);
  }
  for (let start = from, i = from + 1; i <= to; i++) {
    if (i < to && digitAt(keys, i) == digitAt(keys, start)) continue;
    if (i - start > 1) push(start, i, depth + 8);
    start = i;
  }
}

/** The shift and the mask of each of the three runs of bits that make a bucket's number. */
const RUNS = memory.data(24, 4);

/** Text uses few bits of each byte, so bits that are the same in all keys are left out. */
function chooseRuns(differing: u64, most: u32): u32 {
  let bits: u32 = 0;
  for (let run: u32 = 0; run < 6; run += 2) {
    const above = u32(clz(differing));
    const width = differing == 0 ? 0 : min(u32(clz(~(differing << above))), most - bits);
    const below = 64 - above - width;
    bits += width;
    set(RUNS, run, below - (most - bits));
    set(RUNS, run + 1, ((1 << width) - 1) << (most - bits));
    differing &= (u64(1) << below) - 1;
  }
  // The runs have been laid out from the top of `most` bits, of which they may not need all.
  for (let run: u32 = 0; run < 6; run += 2) {
    set(RUNS, run, get(RUNS, run) + most - bits);
    set(RUNS, run + 1, get(RUNS, run + 1) >> (most - bits));
  }
  return bits;
}

/** @inline */
function bucketOf(digit: u64): u32 {
  return (
    (u32(rotr(digit, get(RUNS, 0))) & get(RUNS, 1)) |
    (u32(rotr(digit, get(RUNS, 2))) & get(RUNS, 3)) |
    (u32(rotr(digit, get(RUNS, 4))) & get(RUNS, 5))
  );
}

function distribute(from: u32, to: u32, depth: u32, differing: u64): void {
  const buckets: u32 = 1 << chooseRuns(differing, min(MOST_BUCKET_BITS, 33 - clz(to - from)));
  const records = order;
  const keys = digits;
  const spareRecords = spareOrder;
  const spareKeys = spareDigits;
  const count = to - from;
  zeroOver(COUNTS, buckets << 2);
  for (let i: u32 = 0; i < count; i++) {
    const digit = digitAt(keys, from + i);
    const bucket = bucketOf(digit);
    set(COUNTS, bucket, get(COUNTS, bucket) + 1);
    setDigit(spareKeys, i, digit);
    set(spareRecords, i, get(records, from + i));
  }
  // Small buckets that lie together are finished together.
  let small = from;
  for (let bucket: u32 = 0, start = from; bucket < buckets; bucket++) {
    const size = get(COUNTS, bucket);
    set(COUNTS, bucket, start);
    start += size;
    if (size <= INSERTION_SORT_UP_TO) continue;
    push(small, start - size, depth | NEARLY_SORTED);
    push(start - size, (small = start), depth | LOADED);
  }
  push(small, to, depth | NEARLY_SORTED);
  for (let i: u32 = 0; i < count; i++) {
    const digit = digitAt(spareKeys, i);
    const bucket = bucketOf(digit);
    const target = get(COUNTS, bucket);
    set(COUNTS, bucket, target + 1);
    setDigit(keys, target, digit);
    set(records, target, get(spareRecords, i));
  }
}

/** Lists the addresses of records, and gives the address after the list. */
export function list(record: usize, end: usize, into: usize): usize {
  for (; record < end; record += load<u32>(record), into += 4) store<u32>(into, record);
  return into;
}

/**
 * Sorts a list of records, and adds 1 to each whose key equals the one before. No key may be the
 * start of another. It needs 26 bytes of room for each.
 */
export function sort(records: usize, count: u32, room: usize): void {
  order = records;
  digits = room;
  spareDigits = room + 8 * count;
  spareOrder = room + 16 * count;
  const bottom = (todo = room + 20 * count);
  push(0, count, 0);
  while (todo > bottom) {
    todo -= 12;
    const from = load<u32>(todo);
    const to = load<u32>(todo, 4);
    const step = load<u32>(todo, 8);
    let depth = step & ~3;
    let differing: u64 = step & LOADED ? differingBits(from, to) : step & NEARLY_SORTED;
    if (step & LOADED && differing == 0) depth += 8;
    // Keys that agree so far end together, so the first one speaks for all.
    const length = keyLength(get(records, from));
    while (differing == 0 && depth < length) {
      differing = loadDigits(from, to, depth);
      if (differing == 0) depth += 8;
    }
    if (differing == 0) for (let i = from + 1; i < to; i++) set(records, i, get(records, i) + 1);
    else if (step & NEARLY_SORTED || to - from <= INSERTION_SORT_UP_TO)
      sortByInsertion(from, to, depth);
    else distribute(from, to, depth, differing);
  }
}
