// A record is a row on its way between stages: its own length, its key's length, the key and the row.
// The lengths take four bytes each, and the key and the row are padded with zeros to a multiple of four.
import type { Task } from "../execute/contracts.js";
import type { Stored } from "../execute/page-store.js";
import { sumOf } from "../execute/shares.js";
import { Area, heap, type Space } from "../kernel/heap.js";
import { RowWriter } from "../values/row-encoding.js";

export const HEADER = 8;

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

export function lengthOf(view: DataView, record: number): number {
  return view.getInt32(record, true);
}

/** Where a record's row starts. */
export function rowOf(view: DataView, record: number): number {
  return record + HEADER + view.getInt32(record + 4, true);
}

/** Records that lie end to end in the heap. */
export class Records {
  constructor(
    public start = 0,
    public end = start,
    public count = 0,
  ) {}
}

/** Brings stored records into the heap. */
export class RecordLoader {
  private readonly area: Area;

  constructor(
    private readonly task: Task,
    space = task.space,
  ) {
    this.area = new Area(space);
  }

  /** Replaces what it loaded before, and so ends the life of every view of that. */
  load(blocks: readonly Block[]): Records {
    const records = new Records(this.area.reserve(bytesIn(blocks)));
    for (const block of blocks) {
      this.task.pages.copyOut(block, heap().bytes, records.end);
      records.end += block.bytes;
      records.count += block.records;
    }
    return records;
  }

  /** Loads blocks that nobody else will read, and frees their pages. */
  consume(blocks: readonly Block[]): Records {
    const records = this.load(blocks);
    for (const block of blocks) this.task.pages.free(block);
    return records;
  }

  close(): void {
    this.area.free();
  }
}

/** Small enough to stay in cache until it is passed on. */
const BATCH_BYTES = 16 * 1024;

/** Takes a key and then a row, again and again, and passes the records on in batches. */
export class RecordWriter {
  readonly row: RowWriter;
  /** The same writer: what is written before `endKey` is the key. */
  readonly key: RowWriter;
  /** Where in the writer the unfinished record starts. */
  start = 0;
  private count = 0;

  constructor(
    private readonly passOn: (records: Records) => void,
    space: Space,
  ) {
    this.key = this.row = new RowWriter(2 * BATCH_BYTES, space);
    this.discard();
  }

  endKey(): void {
    const { row, start } = this;
    row.align();
    row.view.setInt32(start + 4, row.length - start - HEADER, true);
  }

  endRow(): void {
    const { row, start } = this;
    row.align();
    const { length } = row;
    row.view.setInt32(start, length - start, true);
    this.count++;
    this.start = length;
    row.length = length + HEADER;
    if (length >= BATCH_BYTES) this.flush();
  }

  /** Forgets the unfinished record. */
  discard(): void {
    this.row.length = this.start + HEADER;
  }

  flush(): void {
    const { address } = this.row;
    if (this.count > 0) this.passOn(new Records(address, address + this.start, this.count));
    this.count = this.start = 0;
    this.discard();
  }
}
