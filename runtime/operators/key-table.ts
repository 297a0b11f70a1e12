import { TABLE_KERNEL, type TableKernel } from "../kernel/binaries.js";
import { Area, heap, type Space } from "../kernel/heap.js";
import { HEADER, Records } from "./records.js";

/** How many keys the kernel takes at a time. */
export const BATCH_SIZE = 256;

export function tableKernel(): TableKernel {
  return heap().kernel(TABLE_KERNEL);
}

// The words of a table's state, as in kernel/source/table.ts.
const SLOTS = 0;
const BUCKET_MASK = 1;
const TAG_MASK = 2;
const SIZE = 3;
const END = 4;
const ROW_BYTES = 5;

const MOST_LOAD = 0.6;
/** Up to this many slots, a table grows fourfold. */
const CACHED_SLOTS = 1 << 18;
const LARGEST_CHUNK = 2 ** 20;

/** Finds records in the heap by their keys. */
export class KeyTable {
  readonly kernel = tableKernel();
  protected readonly state: Int32Array;
  private readonly slots: Area;
  protected slotCount = 0;

  /** The bytes of a row are fetched along with its key. */
  constructor(
    protected readonly space: Space,
    rowBytes = 20,
  ) {
    this.state = space.words(6).fill(0);
    this.state[ROW_BYTES] = rowBytes;
    this.slots = new Area(space);
  }

  get address(): number {
    return this.state.byteOffset;
  }

  get size(): number {
    return this.state[SIZE];
  }

  /** The bits of a slot that no address needs. */
  get tagMask(): number {
    return this.state[TAG_MASK];
  }

  get slotsAddress(): number {
    return this.state[SLOTS];
  }

  get slotsEnd(): number {
    return this.state[SLOTS] + 4 * this.slotCount;
  }

  /** Holds these records and no others, with room for a number of keys. See `addRecords` for `chains`. */
  index(runs: readonly Records[], keys: number, chains: boolean): void {
    const { state, kernel } = this;
    this.slotCount = 2 << (31 - Math.clz32(keys / MOST_LOAD + 3));
    state[SLOTS] = this.slots.reserve(4 * this.slotCount);
    state[BUCKET_MASK] = 4 * this.slotCount - 16;
    state[TAG_MASK] = ~(-1 >>> Math.max(1, Math.clz32(heap().top) - 1)) | 3;
    state[SIZE] = 0;
    heap().text.zero(state[SLOTS], 4 * this.slotCount);
    for (const { start, end } of runs) {
      for (let at = start; at < end; kernel.addRecords(this.address, +chains))
        at = kernel.takeRecords(at, end);
    }
  }
}

/** A table that makes a record for each new key, with a row of a fixed size. */
export class GrowingTable extends KeyTable {
  /** The records, in the order in which their keys first came. */
  chunks: Records[] = [];
  /** After `findOrAdd`, the address of each key's row. */
  readonly rows = this.space.words(BATCH_SIZE);
  private chunkEnd = 0;
  private recordBytes = 0;

  get bytesUsed(): number {
    return this.recordBytes + 4 * this.slotCount;
  }

  /** Empties the table, and sizes it for about this many keys. */
  clear(expected: number): void {
    for (const { start } of this.chunks.splice(0)) this.space.give(start);
    this.chunkEnd = this.recordBytes = 0;
    this.index([], expected, false);
  }

  /** Makes room for a batch whose keys have these bytes. It must come before the kernel takes them. */
  reserve(keyBytes: number): void {
    const { state, size, slotCount } = this;
    const needed = keyBytes + BATCH_SIZE * (HEADER + 3 + state[ROW_BYTES]);
    if (needed > this.chunkEnd - state[END]) {
      const bytes = needed + Math.min(LARGEST_CHUNK, needed + this.recordBytes);
      this.chunks.push(new Records((state[END] = this.space.take(bytes))));
      this.chunkEnd = state[END] + bytes;
    }
    const isFull = size + BATCH_SIZE > slotCount * MOST_LOAD;
    if (isFull)
      this.index(this.chunks, (size + BATCH_SIZE) * (slotCount < CACHED_SLOTS ? 2.2 : 1), false);
    // Addresses depend on what the thread did before, so they must not change the table's size.
    else if ((this.chunkEnd & state[TAG_MASK]) > 3)
      this.index(this.chunks, (slotCount * MOST_LOAD) / 2, false);
  }

  /** Looks up the keys that the kernel has taken. */
  findOrAdd(): void {
    const { state, chunks } = this;
    const chunk = chunks[chunks.length - 1];
    this.kernel.findOrAdd(this.address, this.rows.byteOffset);
    this.recordBytes += state[END] - chunk.end;
    chunk.end = state[END];
  }

  /** Looks up the keys of records, and calls back after each batch of them. */
  addKeysOf({ start, end }: Records, afterBatch?: () => void): void {
    for (let at = start; at < end; afterBatch?.()) {
      this.reserve(end - at);
      at = this.kernel.takeRecords(at, end);
      this.findOrAdd();
    }
  }
}
