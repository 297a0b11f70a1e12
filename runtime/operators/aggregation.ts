// GROUP whose bags are only aggregated, and DISTINCT. Each task aggregates what it reads and stores
// the partial results by hash. The reading tasks merge one partition at a time.
import type { Connection, Input, Port, Task } from "../execute/contracts.js";
import { deal } from "../execute/shares.js";
import { within } from "../execute/task.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { wordsOf } from "../values/text.js";
import { type Accumulator, Cursor } from "./accumulators.js";
import { KeySorter } from "./key-sorter.js";
import { BATCH_SIZE, KeyBatch, KeyTable } from "./key-table.js";
import {
  appendPartitions,
  HASH_PARTITIONS,
  type Partitions,
  PartitionWriter,
  subdivide,
} from "./partition-writer.js";
import { type Block, bytesIn, HEADER_WORDS, Records, recordsIn, RecordWriter } from "./records.js";

/** A GROUP with up to this many keys lists them in order. */
export const ORDERED_KEYS = 10_000;

/** A table is judged from this size on. */
const TRIAL_KEYS = 1 << 17;
/** The size of a table that has given up on merging all but nearby repeats. */
const CACHED_KEYS = 1 << 12;
/** Partial results this deep are all of one hash, or of a few keys that many tasks have seen. */
const DEEPEST_SUBDIVISION = 2;

/** The further a table has outgrown the cache, the more rows it must merge to be worth it. */
function isPaying(keys: number, rows: number): boolean {
  return keys < TRIAL_KEYS || keys < rows * Math.max(0.25, 1 - keys / (12 * TRIAL_KEYS));
}

type Values = () => Record<string, Accumulator>;

/** Groups, and their accumulators. */
class GroupTable<Make extends Values> {
  readonly keys = new KeyTable();
  readonly batch = new KeyBatch();
  readonly cursor = new Cursor();
  readonly values: ReturnType<Make>;
  readonly accumulators: readonly Accumulator[];

  constructor(make: Make) {
    this.values = make() as ReturnType<Make>;
    this.accumulators = Object.values(this.values);
    for (const accumulator of this.accumulators) accumulator.cursor = this.cursor;
  }

  get bytesUsed(): number {
    const ofOne = (accumulator: Accumulator) => this.keys.size * 16 + (accumulator.extraBytes ?? 0);
    return this.accumulators.reduce((sum, next) => sum + ofOne(next), this.keys.bytesUsed);
  }

  /** Finds or starts the group of each key in the batch. */
  findGroups(): void {
    const before = this.keys.size;
    this.keys.lookUp(this.batch, true);
    if (this.keys.size === before) return;
    for (const accumulator of this.accumulators) accumulator.start(before, this.keys.size);
  }
}

interface Partial {
  readonly partitions: Partitions;
  readonly manyKeys: boolean;
}

/** The writing end: write a row's key, add its values, and end the row. */
export class Aggregation<Make extends Values = () => Record<string, never>> {
  /** The keys of a batch, after room for a record's header. */
  readonly key = new RowWriter(BATCH_SIZE * 32);
  readonly values: ReturnType<Make>;
  private readonly table: GroupTable<Make>;
  private readonly cursor: Cursor;
  private readonly keyEnds: Int32Array;
  private readonly partitions: PartitionWriter;
  private readonly out: RecordWriter;
  private rows = 0;
  private mostKeys = Infinity;
  private manyKeys = false;

  constructor(
    make: Make,
    private readonly task: Task,
  ) {
    this.table = new GroupTable(make);
    this.values = this.table.values;
    this.cursor = this.table.cursor;
    this.keyEnds = this.table.batch.ends;
    this.table.batch.starts[0] = HEADER_WORDS;
    this.key.length = HEADER_WORDS * 4;
    this.partitions = new PartitionWriter(HASH_PARTITIONS, task.pages);
    this.out = new RecordWriter((records) => this.partitions.addByHash(records));
  }

  endRow(): void {
    this.key.align();
    this.keyEnds[this.cursor.index] = this.key.length >> 2;
    if (++this.cursor.index === BATCH_SIZE) this.applyBatch();
  }

  private applyBatch(): void {
    const { table, key, cursor } = this;
    const { batch, keys } = table;
    if (batch.words.buffer !== key.bytes.buffer) batch.words = wordsOf(key.bytes);
    batch.size = cursor.index;
    batch.starts.set(batch.ends.subarray(0, BATCH_SIZE - 1), 1);
    cursor.index = 0;
    key.length = HEADER_WORDS * 4;
    const onlyKeys = table.accumulators.length === 0;
    if (onlyKeys && this.mostKeys === CACHED_KEYS) return this.partitions.addKeys(batch);
    table.findGroups();
    for (const accumulator of table.accumulators) accumulator.apply(batch.numbers);
    this.rows += batch.size;
    if (!isPaying(keys.size, this.rows)) this.mostKeys = CACHED_KEYS;
    // A table that is emptied while its keys are few would hide how many there are.
    const full = keys.size > ORDERED_KEYS && table.bytesUsed > this.task.memory;
    if (full || keys.size >= this.mostKeys) this.storeGroups();
  }

  private storeGroups(): void {
    const { keys, accumulators } = this.table;
    const { out } = this;
    const { row } = out;
    for (let group = 0; group < keys.size; group++) {
      row.appendPart(keys, keys.starts[group] * 4, keys.starts[group + 1] * 4);
      out.endKey();
      for (let i = 0; i < accumulators.length; i++) accumulators[i].write(row, group);
      out.endRow();
    }
    this.manyKeys ||= keys.size > ORDERED_KEYS;
    this.rows = 0;
    keys.clear(Math.min(keys.size, this.mostKeys + BATCH_SIZE));
  }

  finish(): Partial {
    this.applyBatch();
    this.mostKeys = 0;
    this.storeGroups();
    this.out.flush();
    return { partitions: this.partitions.finish(), manyKeys: this.manyKeys };
  }
}

/** The reading end: each group's key, and its accumulators' results. */
export class Aggregated<Make extends Values = () => Record<string, never>> {
  readonly key = new RowReader();
  readonly values: ReturnType<Make>;
  private readonly table: GroupTable<Make>;
  private readonly records = new Records();
  private readonly sorter = new KeySorter();
  private order: Int32Array | null = null;
  private done = 0;

  constructor(
    make: Make,
    private readonly task: Task,
  ) {
    this.table = new GroupTable(make);
    this.values = this.table.values;
  }

  next(): boolean {
    const { keys, cursor } = this.table;
    if (this.done === keys.size) return false;
    cursor.index = this.order === null ? this.done : this.order[this.done];
    this.done++;
    this.key.at = keys.starts[cursor.index] * 4;
    return true;
  }

  /** Merges a partition's partial results, and yields when its groups can be read. */
  *merge(blocks: readonly Block[], ordered: boolean, level = 1): Generator<this> {
    const { table, task } = this;
    if (!ordered && bytesIn(blocks) > task.memory / 2 && level <= DEEPEST_SUBDIVISION) {
      for (const part of subdivide(blocks, level, this.records, task.pages)) {
        if (part.length > 0) yield* this.merge(part, false, level + 1);
      }
      return;
    }
    table.keys.clear(Math.min(recordsIn(blocks), TRIAL_KEYS));
    within(task, () => {
      for (const block of blocks) this.mergeRecords(this.records.consume([block], task.pages));
    });
    const { view, starts, size } = table.keys;
    this.order = ordered ? this.sorter.sort(view, starts, starts.subarray(1), size) : null;
    this.key.use(table.keys);
    this.done = 0;
    yield this;
  }

  private mergeRecords(records: Records): void {
    const { batch, accumulators } = this.table;
    const row = new RowReader(records);
    for (let at = 0; at < records.end;) {
      at = batch.fill(records, at);
      this.table.findGroups();
      for (let i = 0; i < batch.size; i++) {
        row.at = batch.ends[i] * 4;
        for (let j = 0; j < accumulators.length; j++) accumulators[j].merge(row, batch.numbers[i]);
      }
    }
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
