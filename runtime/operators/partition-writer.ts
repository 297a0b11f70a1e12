import { allocate, wordsOf } from "../values/text.js";
import { hashWords, type KeyBatch } from "./key-table.js";
import { PAGE_BYTES, type PageStore } from "../execute/page-store.js";
import { type Block, HEADER_WORDS, type Records } from "./records.js";

const PAGE_WORDS = PAGE_BYTES / 4;
/** A cache line more than a page, so that the partitions don't all compete for one cache set. */
const STRIDE = PAGE_WORDS + 16;
const PAGES_PER_BLOCK = 16;

const HASH_BITS = 7;
export const HASH_PARTITIONS = 1 << HASH_BITS;

/** The blocks of each partition. */
export type Partitions = Block[][];

export function noPartitions(count: number): Partitions {
  return Array.from({ length: count }, () => []);
}

export function appendPartitions(into: Partitions, more: Partitions): void {
  for (const [i, blocks] of more.entries())
    for (const block of blocks) (into[i] ??= []).push(block);
}

/** Tables use the low bits of a hash, so partitions use the high ones. */
export function partitionOfHash(hash: number): number {
  return hash >>> (32 - HASH_BITS);
}

/** Sorts records into partitions, filling a page for each and storing it when it is full. */
export class PartitionWriter {
  private readonly bytes: Buffer;
  private readonly words: Int32Array;
  private readonly filled: Int32Array;
  private readonly records: Int32Array;
  /** The full pages of each partition's unfinished block. */
  private readonly fullPages: number[][];
  private readonly partitions: Partitions;

  constructor(
    count: number,
    private readonly pages: PageStore,
  ) {
    this.bytes = allocate(count * STRIDE * 4);
    this.words = wordsOf(this.bytes);
    this.filled = new Int32Array(count);
    this.records = new Int32Array(count);
    this.fullPages = Array.from({ length: count }, () => []);
    this.partitions = noPartitions(count);
  }

  /** Adds the record that starts at a word offset. */
  add(partition: number, source: Int32Array, start: number): void {
    const length = source[start];
    const filled = this.filled[partition];
    if (filled + length > PAGE_WORDS) return this.addMany(partition, source, start, length, 1);
    const words = this.words;
    const at = partition * STRIDE + filled;
    for (let i = 0; i < length; i++) words[at + i] = source[start + i];
    this.filled[partition] = filled + length;
    this.records[partition]++;
  }

  addAll(partition: number, records: Records): void {
    this.addMany(partition, records.words, 0, records.end, records.count);
  }

  /** Different seeds give independent partitions, for dividing one that has turned out too large. */
  addByHash({ words, end }: Records, seed = 0): void {
    for (let at = 0; at < end; at += words[at]) {
      const key = at + HEADER_WORDS;
      this.add(partitionOfHash(hashWords(words, key, key + words[at + 1], seed)), words, at);
    }
  }

  /** Adds records that are nothing but their keys. */
  addKeys({ size, words: source, starts, ends }: KeyBatch): void {
    for (let i = 0; i < size; i++) {
      const start = starts[i];
      const end = ends[i];
      // The header takes the place of keys that have been added.
      source[start - 2] = HEADER_WORDS + end - start;
      source[start - 1] = end - start;
      this.add(partitionOfHash(hashWords(source, start, end, 0)), source, start - HEADER_WORDS);
    }
  }

  private addMany(
    partition: number,
    source: Int32Array,
    at: number,
    length: number,
    count: number,
  ) {
    const written = this.fullPages[partition].length * PAGE_WORDS + this.filled[partition];
    if (written + length > PAGES_PER_BLOCK * PAGE_WORDS) this.seal(partition);
    for (const end = at + length; at < end;) {
      if (this.filled[partition] === PAGE_WORDS) this.storePage(partition);
      const part = Math.min(end - at, PAGE_WORDS - this.filled[partition]);
      this.words.set(source.subarray(at, at + part), partition * STRIDE + this.filled[partition]);
      this.filled[partition] += part;
      at += part;
    }
    this.records[partition] += count;
  }

  private storePage(partition: number): void {
    const page = this.pages.putPage(this.bytes, partition * STRIDE * 4, this.filled[partition] * 4);
    this.fullPages[partition].push(page);
    this.filled[partition] = 0;
  }

  private seal(partition: number): void {
    if (this.records[partition] === 0) return;
    const pages = this.fullPages[partition];
    const bytes = pages.length * PAGE_BYTES + this.filled[partition] * 4;
    this.storePage(partition);
    this.partitions[partition].push({ pages, bytes, records: this.records[partition] });
    this.fullPages[partition] = [];
    this.records[partition] = 0;
  }

  finish(): Partitions {
    for (let partition = 0; partition < this.filled.length; partition++) this.seal(partition);
    return this.partitions;
  }
}

/** Divides a hash partition that is too large for memory. Each level takes a seed of its own. */
export function subdivide(
  blocks: readonly Block[],
  level: number,
  buffer: Records,
  pages: PageStore,
): Partitions {
  const writer = new PartitionWriter(HASH_PARTITIONS, pages);
  for (const block of blocks)
    writer.addByHash(buffer.consume([block], pages), Math.imul(level, 0x2545f491));
  return writer.finish();
}
