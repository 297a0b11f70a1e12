import { HEADER_WORDS, type Records } from "./records.js";

const INSERTION_SORT_UP_TO = 24;
const MOST_DIGIT_BITS = 11;
const SIGN = 1 << 31;

/** Compares two keys, given as word offsets, by their bytes. */
export function compareKeys(
  a: DataView,
  aStart: number,
  aLength: number,
  b: DataView,
  bStart: number,
  bLength: number,
): number {
  const shorter = Math.min(aLength, bLength);
  for (let i = 0; i < shorter; i++) {
    const x = a.getInt32((aStart + i) << 2);
    const y = b.getInt32((bStart + i) << 2);
    if (x !== y) return (x ^ SIGN) < (y ^ SIGN) ? -1 : 1;
  }
  return aLength - bLength;
}

/**
 * A stable radix sort, most significant digit first. It loads one word of every key in a range,
 * sorts on the bits in which those differ, and goes on to the next word only among equals.
 */
export class KeySorter {
  /** After a sort: whether the key at each position equals the one before it. */
  repeats = new Uint8Array(0);
  private order = new Int32Array(0);
  private digits = new Int32Array(0);
  private spareOrder = new Int32Array(0);
  private spareDigits = new Int32Array(0);
  private starts = new Int32Array(0);
  private ends = new Int32Array(0);
  private readonly counts = new Int32Array((1 << MOST_DIGIT_BITS) + 1);
  /** Ranges still to sort: from, to, and the word to load, or its complement if that is loaded. */
  private readonly todo: number[] = [];

  private reserve(count: number): void {
    if (count <= this.order.length) return;
    const array = () => new Int32Array(Math.ceil(count * 1.25));
    [this.order, this.digits, this.spareOrder] = [array(), array(), array()];
    [this.spareDigits, this.starts, this.ends] = [array(), array(), array()];
    this.repeats = new Uint8Array(this.order.length);
  }

  /** The word offsets of the records, in the order of their keys. Valid until the next sort. */
  sortRecords({ view, words, count }: Records): Int32Array {
    this.reserve(count);
    const { starts, ends } = this;
    for (let i = 0, at = 0; i < count; i++, at += words[at]) {
      starts[i] = at + HEADER_WORDS;
      ends[i] = at + HEADER_WORDS + words[at + 1];
    }
    const order = this.sort(view, starts, ends, count);
    for (let i = 0; i < count; i++) order[i] = starts[order[i]] - HEADER_WORDS;
    return order;
  }

  /** The indexes of the keys, in order. No key may be the start of another. */
  sort(view: DataView, starts: Int32Array, ends: Int32Array, count: number): Int32Array {
    this.reserve(count);
    const { order, digits, todo } = this;
    for (let i = 0; i < count; i++) order[i] = i;
    this.repeats.fill(0, 0, count);
    if (count > 1) todo.push(0, count, 0);
    while (todo.length > 0) {
      const step = todo.pop() ?? 0;
      const to = todo.pop() ?? 0;
      const from = todo.pop() ?? 0;
      let depth = step < 0 ? ~step : step;
      let differing = step < 0 ? differingBits(digits, from, to) : 0;
      if (step < 0 && differing === 0) depth++;
      // Keys that agree so far end together, so the first one speaks for all.
      const length = ends[order[from]] - starts[order[from]];
      for (; differing === 0 && depth < length; depth += +(differing === 0)) {
        for (let i = from; i < to; i++) digits[i] = view.getInt32((starts[order[i]] + depth) << 2);
        differing = differingBits(digits, from, to);
      }
      if (differing === 0) for (let i = from + 1; i < to; i++) this.repeats[i] = 1;
      else if (to - from <= INSERTION_SORT_UP_TO) this.sortByInsertion(from, to, depth);
      else this.distribute(from, to, depth, differing);
    }
    return order;
  }

  private sortByInsertion(from: number, to: number, depth: number): void {
    const { order, digits, todo } = this;
    for (let i = from + 1; i < to; i++) {
      const digit = digits[i];
      const index = order[i];
      let j = i;
      for (; j > from && (digits[j - 1] ^ SIGN) > (digit ^ SIGN); j--) {
        digits[j] = digits[j - 1];
        order[j] = order[j - 1];
      }
      digits[j] = digit;
      order[j] = index;
    }
    for (let start = from, i = from + 1; i <= to; i++) {
      if (i < to && digits[i] === digits[start]) continue;
      if (i - start > 1) todo.push(start, i, depth + 1);
      start = i;
    }
  }

  private distribute(from: number, to: number, depth: number, differing: number): void {
    const { order, digits, spareOrder, spareDigits, counts, todo } = this;
    const highest = 32 - Math.clz32(differing);
    const bits = Math.min(MOST_DIGIT_BITS, highest, 32 - Math.clz32(to - from));
    const shift = highest - bits;
    const mask = (1 << bits) - 1;
    for (let bucket = 0; bucket <= mask; bucket++) counts[bucket] = 0;
    for (let i = from; i < to; i++) {
      counts[(digits[i] >> shift) & mask]++;
      spareDigits[i] = digits[i];
      spareOrder[i] = order[i];
    }
    for (let bucket = 0, start = from; bucket <= mask; bucket++) {
      const size = counts[bucket];
      counts[bucket] = start;
      if (size > 1) todo.push(start, start + size, ~depth);
      start += size;
    }
    for (let i = from; i < to; i++) {
      const target = counts[(spareDigits[i] >> shift) & mask]++;
      digits[target] = spareDigits[i];
      order[target] = spareOrder[i];
    }
  }
}

function differingBits(digits: Int32Array, from: number, to: number): number {
  const first = digits[from];
  let bits = 0;
  for (let i = from + 1; i < to; i++) bits |= digits[i] ^ first;
  return bits;
}
