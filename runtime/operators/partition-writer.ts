import type { Task } from "../execute/contracts.js";
import { PAGE_BYTES } from "../execute/page-store.js";
import { heap } from "../kernel/heap.js";
import { tableKernel } from "./key-table.js";
import { type Block, lengthOf, type RecordLoader, type Records } from "./records.js";

/** As in kernel/source/record.ts. */
const STRIDE = PAGE_BYTES + 64;
const PAGES_PER_BLOCK = 16;

export const HASH_PARTITIONS = 128;

/** The blocks of each partition. */
export type Partitions = Block[][];

export function noPartitions(count: number): Partitions {
  return Array.from({ length: count }, () => []);
}

export function appendPartitions(into: Partitions, more: Partitions): void {
  for (const [i, blocks] of more.entries())
    for (const block of blocks) (into[i] ??= []).push(block);
}

/** A kernel's function that places records in partitions. See `placeByHash`. */
type Placer = (
  start: number,
  end: number,
  pages: number,
  tallies: number,
  setting: number,
) => number;

/** Sorts records into partitions, filling a page for each and storing it when it is full. */
export class PartitionWriter {
  private address = 0;
  /** The partition at which a kernel has stopped, and then each one's filled bytes and its records. */
  private readonly tallies: Int32Array;
  /** The full pages of each partition's unfinished block. */
  private readonly fullPages: number[][];
  private readonly partitions: Partitions;

  /** By default it places records by their hashes, and the setting is the seed of those. */
  constructor(
    private readonly task: Task,
    count = HASH_PARTITIONS,
    private readonly setting = 0,
    private readonly place: Placer = tableKernel().placeByHash,
  ) {
    this.tallies = task.space.words(2 * count + 1).fill(0);
    this.fullPages = Array.from({ length: count }, () => []);
    this.partitions = noPartitions(count);
  }

  /** Taken only for the first record, since a stage may have a thousand writers that wait for its end. */
  private get buffers(): number {
    return (this.address ||= this.task.space.take(this.partitions.length * STRIDE));
  }

  add({ start, end }: Records): void {
    const { buffers, tallies, setting } = this;
    while ((start = this.place(start, end, buffers, tallies.byteOffset + 4, setting)) < end)
      this.addTo(tallies[0], start, (start += lengthOf(heap().view, start)), 1);
  }

  addTo(partition: number, start: number, end: number, count: number): void {
    const { tallies } = this;
    const filled = 2 * partition + 1;
    const written = this.fullPages[partition].length * PAGE_BYTES + tallies[filled];
    if (written + end - start > PAGES_PER_BLOCK * PAGE_BYTES) this.seal(partition);
    while (start < end) {
      if (tallies[filled] === PAGE_BYTES) this.storePage(partition);
      const part = Math.min(end - start, PAGE_BYTES - tallies[filled]);
      heap().text.copy(this.buffers + partition * STRIDE + tallies[filled], start, part);
      tallies[filled] += part;
      start += part;
    }
    tallies[filled + 1] += count;
  }

  private storePage(partition: number): void {
    const start = this.buffers + partition * STRIDE;
    const page = this.task.pages.putPage(heap().bytes, start, this.tallies[2 * partition + 1]);
    this.fullPages[partition].push(page);
    this.tallies[2 * partition + 1] = 0;
  }

  private seal(partition: number): void {
    const records = this.tallies[2 * partition + 2];
    if (records === 0) return;
    const pages = this.fullPages[partition];
    const bytes = pages.length * PAGE_BYTES + this.tallies[2 * partition + 1];
    this.storePage(partition);
    this.partitions[partition].push({ pages, bytes, records });
    this.fullPages[partition] = [];
    this.tallies[2 * partition + 2] = 0;
  }

  finish(): Partitions {
    for (const partition of this.partitions.keys()) this.seal(partition);
    this.task.space.give(this.address);
    this.task.space.give(this.tallies.byteOffset);
    return this.partitions;
  }
}

/** Divides a hash partition that is too large for memory. Each level takes a seed of its own. */
export function subdivide(
  blocks: readonly Block[],
  level: number,
  loader: RecordLoader,
  task: Task,
): Partitions {
  const writer = new PartitionWriter(task, HASH_PARTITIONS, Math.imul(level, 0x2545f491));
  for (const block of blocks) writer.add(loader.consume([block]));
  return writer.finish();
}
