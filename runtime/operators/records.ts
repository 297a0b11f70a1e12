// A record is a row on its way between stages. It is whole 32-bit words: its own length, its key's
// length, the key and the row, with the key and the row each padded with zeros.
import { sumOf } from "../execute/shares.js";
import { RowWriter } from "../values/row-encoding.js";
import { allocate, viewOf, wordsOf } from "../values/text.js";
import type { PageStore, Stored } from "../execute/page-store.js";

export const HEADER_WORDS = 2;

/** Stored records. They end where a record does, so they can be read on their own. */
export interface Block extends Stored {
  readonly records: number;
}

export function bytesIn(blocks: readonly Stored[]): number {
  return sumOf(blocks, (block) => block.bytes);
}

export function recordsIn(blocks: readonly Block[]): number {
  return sumOf(blocks, (block) => block.records);
}

/** The byte offset of the row, in the record that starts at a word offset. */
export function rowStart(words: Int32Array, record: number): number {
  return (record + HEADER_WORDS + words[record + 1]) * 4;
}

/** Records that lie end to end in this thread's memory. */
export class Records {
  bytes = allocate(0);
  view = viewOf(this.bytes);
  words = wordsOf(this.bytes);
  /** In words. */
  end = 0;
  count = 0;

  use(bytes: Buffer): void {
    if (bytes === this.bytes) return;
    this.bytes = bytes;
    this.view = viewOf(bytes);
    this.words = wordsOf(bytes);
  }

  /** Replaces the contents, and so ends the life of every view of them. */
  load(blocks: readonly Block[], pages: PageStore): this {
    const size = bytesIn(blocks);
    if (size > this.bytes.length - 32) this.use(allocate(size * 1.25 + 32));
    let at = 0;
    for (const block of blocks) {
      pages.copyOut(block, this.bytes, at);
      at += block.bytes;
    }
    this.end = size / 4;
    this.count = recordsIn(blocks);
    return this;
  }

  /** Keeps only the records with indexes from `from` up to `to`. */
  keep(from: number, to: number): this {
    if (from <= 0 && to >= this.count) return this;
    const { words } = this;
    let [start, end] = [0, 0];
    for (let i = 0; i < Math.min(to, this.count); i++) {
      end += words[end];
      if (i < from) start = end;
    }
    words.copyWithin(0, start, end);
    this.end = end - start;
    this.count = Math.min(to, this.count) - Math.max(from, 0);
    return this;
  }

  /** Loads blocks that nobody else will read, and frees their pages. */
  consume(blocks: readonly Block[], pages: PageStore): this {
    this.load(blocks, pages);
    for (const block of blocks) pages.free(block);
    return this;
  }
}

/** Small enough to stay in cache until it is passed on. */
const BATCH_BYTES = 24 * 1024;

/** Takes a key and then a row, again and again, and passes the records on in batches. */
export class RecordWriter {
  readonly row = new RowWriter(2 * BATCH_BYTES);
  /** The same writer: what is written before `endKey` is the key. */
  readonly key = this.row;
  /** Where the unfinished record starts, in bytes. */
  start = 0;
  private readonly batch = new Records();

  constructor(private readonly passOn: (records: Records) => void) {
    this.begin();
  }

  private begin(): void {
    const { row } = this;
    this.start = row.length;
    row.reserve(8);
    row.view.setInt32(row.length + 4, 0);
    row.length += 8;
  }

  endKey(): void {
    const { row, start } = this;
    row.align();
    row.view.setInt32(start + 4, ((row.length - start) >> 2) - HEADER_WORDS, true);
  }

  endRow(): void {
    const { row, start } = this;
    row.align();
    row.view.setInt32(start, (row.length - start) >> 2, true);
    this.batch.count++;
    this.begin();
    if (row.length >= BATCH_BYTES) this.flush();
  }

  /** Forgets the unfinished record. */
  discard(): void {
    this.row.length = this.start;
    this.begin();
  }

  flush(): void {
    const { batch, row } = this;
    batch.use(row.bytes);
    batch.end = this.start >> 2;
    if (batch.count > 0) this.passOn(batch);
    batch.count = row.length = 0;
    this.begin();
  }
}
