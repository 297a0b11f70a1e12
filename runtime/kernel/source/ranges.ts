// Places records in ranges of keys, which start at splitters.
import { digitOf, keyLength, PARTITIONS, place, PLACED_AT_ONCE } from "./record";
import { get, set } from "./simd";

/** Compares the keys of two records by their bytes. */
export function compareKeys(a: usize, b: usize): i32 {
  const shorter = min(keyLength(a), keyLength(b));
  for (let depth: u32 = 0; depth < shorter; depth += 8) {
    const first = digitOf(a, depth);
    const second = digitOf(b, depth);
    if (first != second) return first < second ? -1 : 1;
  }
  return keyLength(a) - keyLength(b);
}

/** Brings the records of a sorted list into the cache, in a loop whose misses overlap. */
export function touchRecords(list: usize, count: u32): i32 {
  let bits = 0;
  for (let i: u32 = 0; i < count; i++)
    bits |= load<i32>(get(list, i)) | load<i32>(get(list, i), 44);
  return bits;
}

/** The same as the words of the state in `rangeWriter`. */
@unmanaged
class Splitters {
  /** The address of the list of their records. */
  records: usize;
  count: u32;
  /** How many bytes all of them start with. */
  shared: u32;
  /** Room for two digits of each, for a power of two, which lets every search take the same steps. */
  digits: usize;
  size: u32;
}

export function prepare(address: usize): void {
  const splitters = changetype<Splitters>(address);
  for (let i: u32 = 0; i < splitters.size; i++) {
    const record = i < splitters.count ? get(splitters.records, i) : 0;
    store<u64>(splitters.digits + (i << 4), record ? digitOf(record, splitters.shared) : ~0);
    store<u64>(splitters.digits + (i << 4), record ? digitOf(record, splitters.shared + 8) : ~0, 8);
  }
}

/** Compares whole keys, from a range that is known not to be too far. It looks nearby first. */
function search(splitters: Splitters, record: usize, low: u32): u32 {
  for (let high = splitters.count, reach: u32 = 1; low < high; reach *= 2) {
    const middle = min(low + reach - 1, (low + high) >> 1);
    if (compareKeys(record, get(splitters.records, middle)) < 0) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @inline */
function startsAlike(a: usize, b: usize, shared: u32): bool {
  let depth: u32 = 0;
  while (depth < shared && load<u32>(a + depth, 8) == load<u32>(b + depth, 8)) depth += 4;
  return depth == shared && keyLength(a) >= shared;
}

/** Which way a search goes can't be predicted, so it does without branches. @inline */
function stepped(at: usize, step: u32, high: u64, low: u64): usize {
  const other = load<u64>(at + step - 16);
  const isBelow = u32(other < high) | (u32(other == high) & u32(load<u64>(at + step - 8) < low));
  return at + (step & -isBelow);
}

/** For each record that is being searched for, its two digits and how far the search has come. */
const SEARCHES = memory.data(PLACED_AT_ONCE * 32, 32);

/** Works as `placeByHash` does. Searches take their steps in turn, so that none waits for its loads. */
export function placeByRange(
  record: usize,
  end: usize,
  pages: usize,
  tallies: usize,
  address: usize,
): usize {
  const splitters = changetype<Splitters>(address);
  const shared = splitters.shared;
  const digits = splitters.digits;
  while (record < end && (record & 1) == 0) {
    let last = SEARCHES;
    for (let next = record; next < end && last < SEARCHES + PLACED_AT_ONCE * 32; last += 32) {
      store<u64>(last, digitOf(next, shared));
      store<u64>(last, digitOf(next, shared + 8), 8);
      store<u32>(last, digits, 16);
      next += load<u32>(next);
    }
    for (let step = splitters.size << 3; step >= 16; step >>= 1) {
      for (let one = SEARCHES; one < last; one += 32)
        store<u32>(one, stepped(load<u32>(one, 16), step, load<u64>(one), load<u64>(one, 8)), 16);
    }
    let count: u32 = 0;
    for (let one = SEARCHES, next = record; one < last; one += 32, next += load<u32>(next)) {
      const at = load<u32>(one, 16);
      let range = (at - digits) >> 4;
      if (!startsAlike(next, get(splitters.records, 0), shared)) range = search(splitters, next, 0);
      else if (((load<u64>(at) ^ load<u64>(one)) | (load<u64>(at, 8) ^ load<u64>(one, 8))) == 0)
        range = search(splitters, next, range);
      set(PARTITIONS, count++, range);
    }
    record = place(record, count, pages, tallies);
  }
  return record & ~1;
}
