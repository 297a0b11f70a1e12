// ORDER, and RANK BY.
import type { Connection, Input, Port, Task } from "../execute/contracts.js";
import { heap } from "../kernel/heap.js";
import { RowReader, type RowWriter } from "../values/row-encoding.js";
import { KeySorter, recordAt, repeatsKey } from "./key-sorter.js";
import { PartitionWriter } from "./partition-writer.js";
import { piecesOf, Sampler, TOUCHED_AT_ONCE, touchFrom } from "./ranges.js";
import { HEADER, RecordLoader, type Records, RecordWriter, rowOf } from "./records.js";
import { SortKey, SortKeyReader } from "./sort-keys.js";
import { SortedShuffle, type SortedSplit, type Unsorted } from "./sorted-shuffle.js";
import { TopRecords } from "./top-records.js";

/** The writing end: write a key, end it, and if it is wanted, write its row and end that. */
export class Sorting {
  readonly key: SortKey;
  readonly row: RowWriter;
  private readonly records: RecordWriter;
  private readonly top: TopRecords | null;
  private readonly partitions: PartitionWriter;
  private readonly sampler = new Sampler();

  constructor(limit: number, task: Task) {
    const top = (this.top = limit === Infinity ? null : new TopRecords(limit, task));
    this.partitions = new PartitionWriter(task, 1);
    this.records = new RecordWriter((records) => {
      const overflow = top ? top.add(records) : records;
      if (overflow) this.store(overflow);
    }, task.space);
    this.row = this.records.row;
    this.key = new SortKey(this.row);
  }

  private store(records: Records): void {
    this.sampler.sample(records);
    this.partitions.addTo(0, records.start, records.end, records.count);
  }

  /** False if the row is already known to come after the LIMIT. */
  endKey(): boolean {
    const { records, top } = this;
    records.endKey();
    if (top === null || top.admits(records)) return true;
    records.discard();
    return false;
  }

  endRow(): void {
    this.records.endRow();
  }

  finish(): Unsorted {
    this.records.flush();
    if (this.top) this.store(this.top.best());
    const { keys, weight } = this.sampler;
    return { partitions: this.partitions.finish(), samples: { keys, weight } };
  }
}

/** The reading end: the rows in order. */
export class Sorted {
  readonly key = new SortKeyReader();
  readonly row = new RowReader();
  /** Whether this row's key differs from the one before. */
  newKey = false;
  /** The number, from 1, of the first row with this row's key. */
  rank = 0;
  private order: Int32Array = new Int32Array(0);
  private index = 0;

  constructor(
    private rowsRead: number,
    private readonly limit: number,
  ) {}

  next(): boolean {
    const { index, order, row } = this;
    if (index === order.length || this.rowsRead >= this.limit) return false;
    if (index % TOUCHED_AT_ONCE === 0) touchFrom(order, index);
    const entry = order[index];
    row.at = rowOf(row.view, recordAt(entry));
    this.key.reader.at = recordAt(entry) + HEADER;
    this.newKey = !repeatsKey(entry);
    this.rowsRead++;
    if (this.newKey) this.rank = this.rowsRead;
    this.index = index + 1;
    return true;
  }

  *read({ partitions }: SortedSplit, task: Task): Generator<this> {
    const [loader, sorter] = [new RecordLoader(task), new KeySorter(task.space)];
    for (const partition of partitions) {
      for (const { blocks, oversized } of piecesOf(partition, task)) {
        const parts = oversized ? blocks.map((block) => [block]) : [blocks];
        for (const [i, part] of parts.entries()) {
          if (this.rowsRead >= this.limit) return;
          const records = loader.consume(part);
          this.order = sorter.sort([records], records.count);
          // The parts of an oversized piece all have one key.
          if (i > 0) this.order[0]++;
          this.row.use(heap());
          this.key.reader.use(heap());
          this.index = 0;
          yield this;
        }
      }
    }
  }
}

class SortingShuffle extends SortedShuffle {
  constructor(private readonly limit: number) {
    super();
  }

  prefersFewTasks(): boolean {
    return this.limit !== Infinity;
  }

  connect(_: null, task: Task): Connection<Sorting, Unsorted> {
    const handle = new Sorting(this.limit, task);
    return { handle, close: () => handle.finish() };
  }

  read(split: SortedSplit, task: Task): Iterable<Sorted> {
    return new Sorted(split.recordsBefore, this.limit).read(split, task);
  }
}

/** Sorts rows by their keys. Rows with equal keys keep their order. */
export function sorting({ limit = Infinity } = {}): Input<Sorted> & Port<Sorting> {
  return new SortingShuffle(limit);
}
