// GROUP whose bags are only aggregated, and DISTINCT. Each task aggregates what it reads and stores
// the partial results by hash. The reading tasks merge one partition at a time.
import type { Connection, Input, Port, Task } from "../execute/contracts.js";
import { deal } from "../execute/shares.js";
import { within } from "../execute/task.js";
import { heap } from "../kernel/heap.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { type Accumulator, Cursor } from "./accumulators.js";
import { KeySorter } from "./key-sorter.js";
import { BATCH_SIZE, GrowingTable } from "./key-table.js";
import {
  appendPartitions,
  type Partitions,
  PartitionWriter,
  subdivide,
} from "./partition-writer.js";
import { type Block, bytesIn, HEADER, RecordLoader, recordsIn, rowOf } from "./records.js";
import type { Keepers } from "./value-keepers.js";

/** A GROUP with up to this many keys lists them in order. */
export const ORDERED_KEYS = 10_000;

/** A table is judged from this size on. */
const TRIAL_KEYS = 1 << 17;
/** The size of a table that has given up on merging all but nearby repeats. */
const CACHED_KEYS = 1 << 12;
/** All the operators of a task together may take as much as this many tables. */
const TABLES_PER_TASK = 3;
/** Partial results this deep are all of one hash, or of a few keys that many tasks have seen. */
const DEEPEST_SUBDIVISION = 2;

/** The further a table has outgrown the cache, the more rows it must merge to be worth it. */
function isPaying(keys: number, rows: number): boolean {
  return keys < TRIAL_KEYS || keys < rows * Math.max(0.25, 1 - keys / (12 * TRIAL_KEYS));
}

type Values = () => Record<string, Accumulator>;

/** Groups, and their accumulators. */
class Groups<Make extends Values> {
  readonly table: GrowingTable;
  readonly cursor = new Cursor();
  readonly values: ReturnType<Make>;
  private readonly accumulators: readonly Accumulator[];
  readonly keepers?: Keepers;
  readonly stateBytes: number = 0;

  constructor(make: Make, task: Task) {
    this.values = make() as ReturnType<Make>;
    this.accumulators = Object.values(this.values);
    for (const accumulator of this.accumulators) {
      accumulator.cursor = this.cursor;
      accumulator.offset = this.stateBytes;
      this.stateBytes += accumulator.bytes;
      this.keepers = accumulator.join?.(this.keepers, task.space) ?? this.keepers;
    }
    this.table = new GrowingTable(task.space, this.stateBytes);
  }

  get bytesUsed(): number {
    return this.table.bytesUsed + (this.keepers?.extraBytes ?? 0);
  }

  clear(expected: number): void {
    this.table.clear(expected);
    this.keepers?.clear();
  }

  /** Combines the batch's states into those of the groups that the table has found for it. */
  apply(areResults: boolean): void {
    for (const accumulator of this.accumulators) accumulator.apply(this.table, areResults);
  }
}

interface Partial {
  readonly partitions: Partitions;
  readonly manyKeys: boolean;
}

/** The writing end: write a row's key, add its values, and end the row. */
export class Aggregation<Make extends Values = () => Record<string, never>> {
  /** The keys of a batch. */
  readonly key: RowWriter;
  readonly values: ReturnType<Make>;
  private readonly groups: Groups<Make>;
  private readonly cursor: Cursor;
  private readonly keyEnds: Int32Array;
  /** The address of the batch's states, and the size of each row's. */
  private readonly states: number;
  private readonly stateBytes: number;
  private readonly partitions: PartitionWriter;
  private rows = 0;
  private mostKeys = Infinity;
  private manyKeys = false;

  constructor(
    make: Make,
    private readonly task: Task,
  ) {
    const { space } = task;
    const { values, cursor, stateBytes } = (this.groups = new Groups(make, task));
    this.values = values;
    this.cursor = cursor;
    this.stateBytes = stateBytes;
    this.key = new RowWriter(BATCH_SIZE * 128, space);
    this.keyEnds = space.words(BATCH_SIZE + 1).fill(0);
    this.states = space.take(BATCH_SIZE * stateBytes);
    this.partitions = new PartitionWriter(task);
    this.startBatch();
  }

  private startBatch(): void {
    const { cursor, states } = this;
    heap().text.zero(states, BATCH_SIZE * this.stateBytes);
    cursor.view = heap().view;
    cursor.at = states;
    cursor.index = this.key.length = 0;
  }

  endRow(): void {
    const { cursor } = this;
    const rows = ++cursor.index;
    this.keyEnds[rows] = this.key.length;
    cursor.at += this.stateBytes;
    if (rows === BATCH_SIZE) this.applyBatch();
  }

  private applyBatch(): void {
    const { groups, key, task } = this;
    const { table } = groups;
    const rows = this.cursor.index;
    table.reserve(key.length);
    table.kernel.takeKeys(key.address, this.keyEnds.byteOffset, rows, this.states, this.stateBytes);
    table.findOrAdd();
    groups.apply(false);
    this.startBatch();
    if (!isPaying(table.size, (this.rows += rows))) this.mostKeys = CACHED_KEYS;
    // A table that is emptied while its keys are few would hide how many there are.
    const isFull =
      table.size > ORDERED_KEYS &&
      Math.max(groups.bytesUsed, task.space.bytesUsed / TABLES_PER_TASK) > task.memory;
    if (isFull || table.size >= this.mostKeys) this.storeGroups();
  }

  private storeGroups(): void {
    const { table, keepers } = this.groups;
    for (const chunk of table.chunks) {
      if (keepers) keepers.store(chunk, this.partitions);
      else this.partitions.add(chunk);
    }
    this.manyKeys ||= table.size > ORDERED_KEYS;
    this.rows = 0;
    this.groups.clear(Math.min(table.size, this.mostKeys + BATCH_SIZE));
  }

  finish(): Partial {
    this.applyBatch();
    this.mostKeys = 0;
    this.storeGroups();
    return { partitions: this.partitions.finish(), manyKeys: this.manyKeys };
  }
}

/** The reading end: each group's key, and its accumulators' results. */
export class Aggregated<Make extends Values = () => Record<string, never>> {
  readonly key = new RowReader();
  readonly values: ReturnType<Make>;
  private readonly groups: Groups<Make>;
  private readonly loader: RecordLoader;
  private readonly sorter: KeySorter;
  private records: Int32Array = new Int32Array(0);
  private done = 0;

  constructor(
    make: Make,
    private readonly task: Task,
  ) {
    this.groups = new Groups(make, task);
    this.values = this.groups.values;
    this.loader = new RecordLoader(task);
    this.sorter = new KeySorter(task.space);
  }

  next(): boolean {
    if (this.done === this.records.length) return false;
    const { cursor } = this.groups;
    const record = this.records[this.done++];
    cursor.at = rowOf(cursor.view, record);
    this.key.at = record + HEADER;
    return true;
  }

  /** Merges a partition's partial results, and yields when its groups can be read. */
  *merge(blocks: readonly Block[], ordered: boolean, level = 1): Generator<this> {
    const { groups, loader, task } = this;
    const { table } = groups;
    if (!ordered && bytesIn(blocks) > task.memory / 2 && level <= DEEPEST_SUBDIVISION) {
      for (const part of subdivide(blocks, level, loader, task)) {
        if (part.length > 0) yield* this.merge(part, false, level + 1);
      }
      return;
    }
    groups.clear(Math.min(recordsIn(blocks), TRIAL_KEYS) + BATCH_SIZE);
    within(task, () => {
      const merge = () => {
        groups.keepers?.merge(table, groups.stateBytes);
        groups.apply(true);
      };
      for (const block of blocks) table.addKeysOf(loader.consume([block]), merge);
    });
    this.records = this.sorter[ordered ? "sort" : "list"](table.chunks, table.size);
    this.key.use(heap());
    groups.cursor.view = heap().view;
    this.done = 0;
    yield this;
  }
}

interface Split {
  readonly partitions: Partitions;
  readonly ordered: boolean;
}

class AggregationShuffle<Make extends Values>
  implements Input<Aggregated<Make>, Split>, Port<Aggregation<Make>, null, Partial>
{
  readonly feeds = this;
  private readonly partitions: Partitions = [];
  private manyKeys = false;

  constructor(private readonly make: Make) {}

  prefersFewTasks(): boolean {
    return true;
  }

  setUp(): null {
    return null;
  }

  connect(_: null, task: Task): Connection<Aggregation<Make>, Partial> {
    const handle = new Aggregation(this.make, task);
    return { handle, close: () => within(task, () => handle.finish()) };
  }

  accept({ partitions, manyKeys }: Partial): void {
    appendPartitions(this.partitions, partitions);
    this.manyKeys ||= manyKeys;
  }

  size(): number {
    return bytesIn(this.partitions.flat());
  }

  split(shares: readonly number[]): Split[] {
    const partitions = this.partitions.filter((blocks) => blocks.length > 0);
    if (!this.manyKeys) return [{ partitions: [partitions.flat()], ordered: true }];
    return deal(partitions, bytesIn, shares).map((some) => ({ partitions: some, ordered: false }));
  }

  *read({ partitions, ordered }: Split, task: Task): Generator<Aggregated<Make>> {
    const groups = new Aggregated(this.make, task);
    for (const blocks of partitions) yield* groups.merge(blocks, ordered);
  }
}

/** Aggregates with the accumulators that `make` gives. Without any, it finds the distinct keys. */
export function aggregation<Make extends Values = () => Record<string, never>>(
  make = (() => ({})) as Make,
): Input<Aggregated<Make>> & Port<Aggregation<Make>> {
  return new AggregationShuffle(make);
}
