import type { Input, Port, Task } from "../execute/contracts.js";
import { deal } from "../execute/shares.js";
import { stage } from "../execute/stage.js";
import { appendPartitions, type Partitions, type PartitionWriter } from "./partition-writer.js";
import { chooseSplitters, rangeWriter, type Samples } from "./ranges.js";
import { type Block, bytesIn, RecordLoader, type Records, recordsIn } from "./records.js";

/** Up to this size, one task sorts everything at once. */
const SORTED_WHOLE = 4 * 2 ** 20;

/** What a writing task leaves. Without samples, its partitions needn't be put in order. */
export interface Unsorted {
  readonly partitions: Partitions;
  readonly samples: Samples | null;
}

export interface SortedSplit {
  readonly partitions: Partitions;
  /** How many records the splits before it have. */
  readonly recordsBefore: number;
}

/**
 * What ORDER and GROUP share. Once the writers' samples are in, a stage of its own moves the records
 * into ranges of keys, and each reading task sorts some neighbouring ranges.
 */
export abstract class SortedShuffle {
  readonly feeds = this;
  readonly preparation = stage(
    (records: Records, ranges: PartitionWriter) => ranges.add(records),
    this.unsortedInput(),
    this.rangesPort(),
  );
  private partitions: Partitions = [];
  private readonly samples: Samples[] = [];
  private inOrder = true;
  private splitters: string[] = [];

  setUp(): null {
    return null;
  }

  accept({ partitions, samples }: Unsorted): void {
    appendPartitions(this.partitions, partitions);
    if (samples) this.samples.push(samples);
    else this.inOrder = false;
  }

  size(): number {
    return bytesIn(this.partitions.flat());
  }

  split(shares: readonly number[]): SortedSplit[] {
    let records = 0;
    const filled = this.partitions.filter((blocks) => blocks.length > 0);
    return deal(filled, bytesIn, shares).map((partitions) => {
      const recordsBefore = records;
      records += recordsIn(partitions.flat());
      return { partitions, recordsBefore };
    });
  }

  private unsortedInput(): Input<Records, Block[]> {
    return {
      size: () => (this.inOrder ? this.size() : 0),
      split: (shares, run) => {
        if (!this.inOrder) return [];
        const blocks = this.partitions.flat();
        const sortedWhole = shares.length === 1 && bytesIn(blocks) <= SORTED_WHOLE;
        this.partitions = sortedWhole ? [blocks] : [];
        if (sortedWhole) return [];
        this.splitters = chooseSplitters(this.samples, bytesIn(blocks), run.taskMemory);
        return deal(blocks, (block) => block.bytes, shares);
      },
      *read(blocks: Block[], task: Task) {
        const loader = new RecordLoader(task);
        for (const block of blocks) yield loader.consume([block]);
      },
    };
  }

  private rangesPort(): Port<PartitionWriter, string[], Partitions> {
    return {
      prefersFewTasks: () => true,
      setUp: () => this.splitters,
      connect(splitters, task) {
        const handle = rangeWriter(splitters, task);
        return { handle, close: () => handle.finish() };
      },
      accept: (ranges) => appendPartitions(this.partitions, ranges),
    };
  }
}
