// Divides records into ranges of keys, which can then be sorted one at a time.
import type { Task } from "../execute/contracts.js";
import { sumOf } from "../execute/shares.js";
import { allocate, viewOf } from "../values/text.js";
import { compareKeys } from "./key-sorter.js";
import { type Partitions, PartitionWriter } from "./partition-writer.js";
import { type Block, bytesIn, HEADER_WORDS, Records } from "./records.js";

const MOST_SAMPLES = 8192;

const MOST_SAMPLE_BYTES = 4 * 2 ** 20;
/** A range of this size is sorted in cache. */
const RANGE_BYTES = 2 ** 20;
const MOST_RANGES = 512;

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

  sample({ bytes, words, end }: Records): void {
    if (this.distance >= end * 4) return void (this.distance -= end * 4);
    for (let at = 0; at < end; at += words[at]) {
      for (this.distance -= words[at] * 4; this.distance < 0; this.distance += this.weight) {
        const start = (at + HEADER_WORDS) * 4;
        this.keys.push(bytes.toString("latin1", start, start + words[at + 1] * 4));
        this.bytesTaken += words[at + 1] * 4;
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
    for (const key of keys) weights.set(key, (weights.get(key) ?? 0) + weight);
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
export class RangeWriter {
  private readonly view: DataView;
  private readonly starts: Int32Array;
  private readonly partitions: PartitionWriter;

  constructor(splitters: readonly string[], task: Task) {
    const bytes = allocate(sumOf(splitters, (key) => key.length));
    bytes.write(splitters.join(""), "latin1");
    this.view = viewOf(bytes);
    this.starts = new Int32Array(splitters.length + 1);
    for (const [i, key] of splitters.entries())
      this.starts[i + 1] = this.starts[i] + key.length / 4;
    this.partitions = new PartitionWriter(splitters.length + 1, task.pages);
  }

  add({ view, words, end }: Records): void {
    const { starts } = this;
    for (let at = 0; at < end; at += words[at]) {
      let low = 0;
      for (let high = starts.length - 1; low < high;) {
        const middle = (low + high) >> 1;
        const length = starts[middle + 1] - starts[middle];
        const key = at + HEADER_WORDS;
        if (compareKeys(view, key, words[at + 1], this.view, starts[middle], length) < 0)
          high = middle;
        else low = middle + 1;
      }
      this.partitions.add(low, words, at);
    }
  }

  finish(): Partitions {
    return this.partitions.finish();
  }
}

/** Records that fit in memory, or that all have one key and so need no sorting. */
export interface Piece {
  readonly blocks: readonly Block[];
  readonly oversized: boolean;
}

export function hasOneKey(blocks: readonly Block[], task: Task): boolean {
  const first = new Records().load([blocks[0]], task.pages);
  const buffer = new Records();
  return blocks.every((block) => {
    const { view, words, end } = buffer.load([block], task.pages);
    for (let at = 0; at < end; at += words[at]) {
      if (
        compareKeys(
          view,
          at + HEADER_WORDS,
          words[at + 1],
          first.view,
          HEADER_WORDS,
          first.words[1],
        )
      )
        return false;
    }
    return true;
  });
}

/** Divides records, again and again if need be, into pieces that come in the order of their keys. */
export function* piecesOf(blocks: readonly Block[], task: Task): Generator<Piece, void, void> {
  const bytes = bytesIn(blocks);
  if (bytes <= task.memory / 2) {
    if (bytes > 0) yield { blocks, oversized: false };
    return;
  }
  if (hasOneKey(blocks, task)) return yield { blocks, oversized: true };
  const buffer = new Records();
  const sampler = new Sampler();
  for (const block of blocks) sampler.sample(buffer.load([block], task.pages));
  const writer = new RangeWriter(chooseSplitters([sampler], bytes, task.memory), task);
  for (const block of blocks) writer.add(buffer.consume([block], task.pages));
  for (const range of writer.finish()) yield* piecesOf(range, task);
}
