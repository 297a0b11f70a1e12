// Divides records into ranges of keys, which can then be sorted one at a time.
import type { Task } from "../execute/contracts.js";
import { sumOf } from "../execute/shares.js";
import { RANGES_KERNEL, type RangesKernel } from "../kernel/binaries.js";
import { heap } from "../kernel/heap.js";
import { PartitionWriter } from "./partition-writer.js";
import {
  type Block,
  bytesIn,
  HEADER,
  lengthOf,
  RecordLoader,
  type Records,
  rowOf,
} from "./records.js";

export function rangesKernel(): RangesKernel {
  return heap().kernel(RANGES_KERNEL);
}

/** Sorted records lie all over their buffer, so a reader has this many fetched at a time. */
export const TOUCHED_AT_ONCE = 64;

export function touchFrom(order: Int32Array, index: number): void {
  const count = Math.min(TOUCHED_AT_ONCE, order.length - index);
  rangesKernel().touchRecords(order.byteOffset + 4 * index, count);
}

const MOST_SAMPLES = 4096;
/** Enough for ranges of about one size. Sorting more of them would keep all other threads waiting. */
const SAMPLES_PER_RANGE = 16;
const MOST_SAMPLE_BYTES = 4 * 2 ** 20;
/** A range of this size is sorted in cache. */
const RANGE_BYTES = 2 ** 20;
const MOST_RANGES = 512;
/** The kernel reads this far into every record, also into one that is shorter. */
const MOST_SHARED_BYTES = 4096;

/** Keys as strings of one character a byte, which sort as the bytes do. */
export interface Samples {
  readonly keys: string[];
  /** The bytes of records that each key stands for. */
  readonly weight: number;
}

/** Takes a key at even distances, and halves what it has taken whenever that is too much. */
export class Sampler implements Samples {
  keys: string[] = [];
  weight = 1024;
  private bytesTaken = 0;
  private distance = 0;

  sample({ start, end }: Records): void {
    if (this.distance >= end - start) return void (this.distance -= end - start);
    const { bytes, view } = heap();
    for (let at = start; at < end; at += lengthOf(view, at)) {
      if ((this.distance -= lengthOf(view, at)) >= 0) continue;
      const key = bytes.toString("latin1", at + HEADER, rowOf(view, at));
      for (; this.distance < 0; this.distance += this.weight) {
        this.keys.push(key);
        this.bytesTaken += key.length;
        if (this.keys.length >= MOST_SAMPLES || this.bytesTaken > MOST_SAMPLE_BYTES) this.halve();
      }
    }
  }

  private halve(): void {
    this.keys = this.keys.filter((_, i) => i % 2 === 0);
    this.bytesTaken = sumOf(this.keys, (key) => key.length);
    this.weight *= 2;
  }
}

/** Sorts after a key and before every other key that does. */
function successor(key: string): string {
  return `${key}\0\0\0\0`;
}

/** The keys at which ranges start. A key that would fill a range gets one to itself. */
export function chooseSplitters(samples: readonly Samples[], bytes: number, memory: number) {
  const most = Math.max(4, Math.min(MOST_RANGES, memory / 2 ** 16));
  const count = Math.max(4, Math.min(most, Math.ceil(bytes / RANGE_BYTES)));
  const weights = new Map<string, number>();
  for (const { keys, weight } of samples) {
    const step = Math.ceil(bytes / count / SAMPLES_PER_RANGE / weight);
    for (let i = 0; i < keys.length; i += step)
      weights.set(keys[i], (weights.get(keys[i]) ?? 0) + weight * step);
  }
  const share = sumOf([...weights.values()], (weight) => weight) / count;
  const splitters: string[] = [];
  let filled = 0;
  for (const key of [...weights.keys()].sort()) {
    const weight = weights.get(key) ?? 0;
    if (filled + weight > share || weight >= share) {
      splitters.push(key);
      filled = 0;
    }
    if (weight >= share) splitters.push(successor(key));
    else filled += weight;
  }
  return splitters;
}

/** Writes each record to the range of its key. */
export function rangeWriter(splitters: readonly string[], task: Task): PartitionWriter {
  const { space } = task;
  const records = space.words(splitters.length);
  let at = space.take(sumOf(splitters, (key) => HEADER + key.length));
  for (const [i, key] of splitters.entries()) {
    heap().view.setInt32((records[i] = at) + 4, key.length, true);
    at += HEADER + heap().bytes.write(key, at + HEADER, key.length, "latin1");
  }
  const [first = "", last = first] = [splitters.at(0), splitters.at(-1)];
  let shared = 0;
  const most = Math.min(first.length, MOST_SHARED_BYTES);
  while (shared < most && last.startsWith(first.slice(shared, shared + 4), shared)) shared += 4;
  const size = 1 << (32 - Math.clz32(splitters.length));
  const state = space.words(5);
  state.set([records.byteOffset, splitters.length, shared, space.take(16 * size), size]);
  const { prepare, placeByRange } = rangesKernel();
  prepare(state.byteOffset);
  return new PartitionWriter(task, splitters.length + 1, state.byteOffset, placeByRange);
}

/** Records that fit in memory, or that all have one key and so need no sorting. */
export interface Piece {
  readonly blocks: readonly Block[];
  readonly oversized: boolean;
}

export function hasOneKey(blocks: readonly Block[], task: Task): boolean {
  const loaders = [new RecordLoader(task), new RecordLoader(task)];
  const first = loaders[0].load([blocks[0]]).start;
  const { compareKeys } = rangesKernel();
  const isOne = blocks.every((block) => {
    const { start, end } = loaders[1].load([block]);
    for (let at = start; at < end; at += lengthOf(heap().view, at))
      if (compareKeys(at, first) !== 0) return false;
    return true;
  });
  for (const loader of loaders) loader.close();
  return isOne;
}

/** Divides records, again and again if need be, into pieces that come in the order of their keys. */
export function* piecesOf(blocks: readonly Block[], task: Task): Generator<Piece, void, void> {
  const bytes = bytesIn(blocks);
  if (bytes <= task.memory / 2) {
    if (bytes > 0) yield { blocks, oversized: false };
    return;
  }
  if (hasOneKey(blocks, task)) return yield { blocks, oversized: true };
  const loader = new RecordLoader(task);
  const sampler = new Sampler();
  for (const block of blocks) sampler.sample(loader.load([block]));
  const writer = rangeWriter(chooseSplitters([sampler], bytes, task.memory), task);
  for (const block of blocks) writer.add(loader.consume([block]));
  loader.close();
  for (const range of writer.finish()) yield* piecesOf(range, task);
}
