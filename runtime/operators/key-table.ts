import { allocate, viewOf, wordsOf } from "../values/text.js";
import { HEADER_WORDS, type Records } from "./records.js";

/** How many keys are looked up together, so that their cache misses overlap. */
export const BATCH_SIZE = 512;

/** A slot is a key of up to three words, or the hash and place of a longer one, and its number. */
const INLINE_WORDS = 3;
const LEAST_SLOTS = 256;
/** A table with more slots than this doesn't stay in cache. */
const CACHED_SLOTS = 1 << 13;

/** Most keys are short, and are hashed without a branch that depends on their length. */
export function hashWords(words: Int32Array, start: number, end: number, seed: number): number {
  const length = end - start;
  let hash = Math.imul((words[start] & ((0 - length) >> 31)) ^ seed, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ (words[start + 1] & ((1 - length) >> 31)), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13) ^ (words[start + 2] & ((2 - length) >> 31)), 0xc2b2ae35);
  for (let at = start + INLINE_WORDS; at < end; at++) {
    hash = Math.imul(hash ^ (hash >>> 15) ^ words[at], 0x9e3779b1);
  }
  hash = Math.imul(hash ^ (hash >>> 16), 0x27d4eb2f);
  return hash ^ (hash >>> 15);
}

/** Keys to look up. Each is the words from its start to its end. */
export class KeyBatch {
  words: Int32Array = new Int32Array(0);
  size = 0;
  readonly starts = new Int32Array(BATCH_SIZE);
  readonly ends = new Int32Array(BATCH_SIZE);
  readonly hashes = new Int32Array(BATCH_SIZE);
  /** The result of a look-up: each key's number, or -1. */
  readonly numbers = new Int32Array(BATCH_SIZE);

  /** Takes the keys of the records from a word offset on, and gives the offset of the rest. */
  fill({ words, end }: Records, at: number): number {
    const { starts, ends } = this;
    let size = 0;
    for (; at < end && size < BATCH_SIZE; at += words[at], size++) {
      starts[size] = at + HEADER_WORDS;
      ends[size] = at + HEADER_WORDS + words[at + 1];
    }
    this.words = words;
    this.size = size;
    return at;
  }
}

export function enlarged<T extends Int32Array | Float64Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}

/** Numbers distinct keys from 0, in the order in which they first come. Open addressing. */
export class KeyTable {
  size = 0;
  /** Every key, end to end. */
  bytes = allocate(1024);
  view = viewOf(this.bytes);
  words = wordsOf(this.bytes);
  /** Key n is the words from `starts[n]` to `starts[n + 1]`. */
  starts = new Int32Array(LEAST_SLOTS);
  hashes = new Int32Array(LEAST_SLOTS);
  /** The fourth word of a slot is 0 if it is free, n + 1 for a short key and ~n for a long one. */
  private slots = new Int32Array(LEAST_SLOTS * 4);
  private mask = LEAST_SLOTS - 1;
  /** Keeps the compiler from removing the loads that only warm the cache. */
  touched = 0;

  get bytesUsed(): number {
    return (this.starts[this.size] + this.size * 2 + (this.mask + 1) * 4) * 4;
  }

  /** Empties the table, and sizes it for about this many keys. */
  clear(expected = this.size): void {
    this.size = 0;
    this.resize(expected);
  }

  private resize(keys: number): void {
    const count = Math.max(LEAST_SLOTS, 2 ** Math.ceil(Math.log2(keys * 1.6 + 1)));
    if (count * 4 > this.slots.length) this.slots = new Int32Array(count * 4);
    // Even when it is new: reading a page before it has been written costs a second page fault.
    this.slots.fill(0, 0, count * 4);
    const mask = (this.mask = (count - 1) | 0);
    const { slots, hashes } = this;
    for (let number = 0; number < this.size; number++) {
      let slot = hashes[number] & mask;
      while (slots[(slot << 2) + 3] !== 0) slot = (slot + 1) & mask;
      this.occupy(slot << 2, number);
    }
  }

  private occupy(at: number, number: number): void {
    const { slots, words } = this;
    const start = this.starts[number];
    const length = this.starts[number + 1] - start;
    if (length > INLINE_WORDS) {
      slots[at] = this.hashes[number];
      slots[at + 1] = start;
      slots[at + 2] = length;
      slots[at + 3] = ~number;
    } else {
      slots[at] = words[start] & ((0 - length) >> 31);
      slots[at + 1] = words[start + 1] & ((1 - length) >> 31);
      slots[at + 2] = words[start + 2] & ((2 - length) >> 31);
      slots[at + 3] = number + 1;
    }
  }

  private append(source: Int32Array, start: number, length: number, hash: number, at: number) {
    const number = this.size++;
    const target = this.starts[number];
    const words = this.words;
    for (let i = 0; i < length; i++) words[target + i] = source[start + i];
    this.starts[number + 1] = target + length;
    this.hashes[number] = hash;
    this.occupy(at, number);
    return number;
  }

  /** Makes room for every key of a batch being new. */
  private reserve({ size, starts, ends }: KeyBatch): void {
    const keys = this.size + size;
    if (keys >= this.starts.length) {
      this.starts = enlarged(this.starts, keys * 4);
      this.hashes = enlarged(this.hashes, keys * 4);
    }
    const words = this.starts[this.size] + ends[size - 1] - starts[0] + INLINE_WORDS;
    if (words > this.words.length) {
      const old = this.words.subarray(0, this.starts[this.size]);
      this.bytes = allocate(words * 16);
      this.view = viewOf(this.bytes);
      this.words = wordsOf(this.bytes);
      this.words.set(old);
    }
    if (keys * 1.6 > this.mask) this.resize(keys * 1.5);
  }

  /** Sets the batch's numbers. A new key gets the next number if `adding`, and -1 if not. */
  lookUp(batch: KeyBatch, adding: boolean): void {
    const { size, words, starts, ends, hashes } = batch;
    if (size === 0) return;
    if (adding) this.reserve(batch);
    for (let i = 0; i < size; i++) hashes[i] = hashWords(words, starts[i], ends[i], 0);
    if (this.mask >= CACHED_SLOTS) this.touch(hashes, size);
    this.probe(batch, adding);
  }

  /** Makes look-ups give other numbers for the keys. After this, no key may be added. */
  renumber(numbers: Int32Array): void {
    const { slots } = this;
    for (let at = 3; at <= (this.mask << 2) + 3; at += 4) {
      const entry = slots[at];
      if (entry !== 0) slots[at] = entry > 0 ? numbers[entry - 1] + 1 : ~numbers[~entry];
    }
  }

  private touch(hashes: Int32Array, size: number): void {
    const { slots, mask } = this;
    let touched = 0;
    for (let i = 0; i < size; i++) touched |= slots[((hashes[i] & mask) << 2) + 3];
    this.touched = touched;
  }

  private probe({ size, words, starts, ends, hashes, numbers }: KeyBatch, adding: boolean): void {
    const { slots, mask, words: known } = this;
    for (let i = 0; i < size; i++) {
      const start = starts[i];
      const length = ends[i] - start;
      const hash = hashes[i];
      let at = (hash & mask) << 2;
      let entry;
      if (length <= INLINE_WORDS) {
        // No key is the start of another, so zeros can stand for the missing words.
        const first = words[start] & ((0 - length) >> 31);
        const second = words[start + 1] & ((1 - length) >> 31);
        const third = words[start + 2] & ((2 - length) >> 31);
        for (; (entry = slots[at + 3]) !== 0; at = (at + 4) & (mask << 2)) {
          const difference =
            (slots[at] ^ first) | (slots[at + 1] ^ second) | (slots[at + 2] ^ third);
          if (difference === 0 && entry > 0) break;
        }
        entry--;
      } else {
        for (; (entry = slots[at + 3]) !== 0; at = (at + 4) & (mask << 2)) {
          if (slots[at] !== hash || entry > 0 || slots[at + 2] !== length) continue;
          const other = slots[at + 1];
          let difference = 0;
          for (let j = 0; j < length; j++) difference |= known[other + j] ^ words[start + j];
          if (difference === 0) break;
        }
        entry = ~entry;
      }
      numbers[i] = entry < 0 && adding ? this.append(words, start, length, hash, at) : entry;
    }
  }
}
