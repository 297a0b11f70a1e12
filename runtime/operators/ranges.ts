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

/** Three words of a key as two numbers, which compare faster. Words past its end count as zeros. */
function highPart(view: DataView, at: number, length: number): number {
  const second = view.getUint16(at * 4 + 4) & ((1 - length) >> 31);
  return ((view.getInt32(at * 4) & ((0 - length) >> 31)) >>> 0) * 2 ** 16 + second;
}

function lowPart(view: DataView, at: number, length: number): number {
  const third = (view.getInt32(at * 4 + 8) & ((2 - length) >> 31)) >>> 0;
  return (view.getUint16(at * 4 + 6) & ((1 - length) >> 31)) * 2 ** 32 + third;
}

/** Writes each record to the range of its key. */
export class RangeWriter {
  private readonly view: DataView;
  private readonly starts: Int32Array;
  /** How many words all splitters start with, and for each the parts of the three that follow. */
  private shared = 0;
  private readonly parts: Float64Array;
  private readonly partitions: PartitionWriter;

  constructor(splitters: readonly string[], task: Task) {
    const bytes = allocate(sumOf(splitters, (key) => key.length));
    bytes.write(splitters.join(""), "latin1");
    this.view = viewOf(bytes);
    this.starts = new Int32Array(splitters.length + 1);
    for (const [i, key] of splitters.entries())
      this.starts[i + 1] = this.starts[i] + key.length / 4;
    const [first = "", last = first] = [splitters.at(0), splitters.at(-1)];
    const isShared = (bytes: number) =>
      bytes <= first.length && last.startsWith(first.slice(0, bytes));
    while (isShared(4 * this.shared + 4)) this.shared++;
    // A power of two lets every search take the same steps.
    this.parts = new Float64Array(2 << (32 - Math.clz32(splitters.length))).fill(Infinity);
    for (const [i, key] of splitters.entries()) {
      const rest = [this.view, this.starts[i] + this.shared, key.length / 4 - this.shared] as const;
      this.parts.set([highPart(...rest), lowPart(...rest)], 2 * i);
    }
    this.partitions = new PartitionWriter(splitters.length + 1, task.pages);
  }

  add({ view, words, end }: Records): void {
    const { parts, shared } = this;
    for (let at = 0; at < end; at += words[at]) {
      const key = at + HEADER_WORDS;
      const length = words[at + 1];
      let range = 0;
      let isCertain =
        length >= shared && compareKeys(view, key, shared, this.view, 0, shared) === 0;
      if (isCertain) {
        const high = highPart(view, key + shared, length - shared);
        const low = lowPart(view, key + shared, length - shared);
        // Which way a search goes can't be predicted, so it does without branches.
        for (let step = parts.length >> 2; step > 0; step >>= 1) {
          const i = 2 * (range + step) - 2;
          range +=
            step & (0 - (+(parts[i] < high) | (+(parts[i] === high) & +(parts[i + 1] < low))));
        }
        isCertain = (+(parts[2 * range] === high) & +(parts[2 * range + 1] === low)) === 0;
      }
      this.partitions.add(isCertain ? range : this.search(view, key, length, range), words, at);
    }
  }

  /** Compares whole keys, from a range that is known not to be too far. It looks nearby first. */
  private search(view: DataView, key: number, length: number, low: number): number {
    const { starts } = this;
    for (let high = starts.length - 1, reach = 1; low < high; reach *= 2) {
      const middle = Math.min(low + reach - 1, (low + high) >> 1);
      const order = compareKeys(
        view,
        key,
        length,
        this.view,
        starts[middle],
        starts[middle + 1] - starts[middle],
      );
      if (order < 0) high = middle;
      else low = middle + 1;
    }
    return low;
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
