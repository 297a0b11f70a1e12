// GROUP and COGROUP whose bags are needed. Records go to partitions by hash, and sorting a partition
// brings each group together. A record's row starts with the number of its input, if there are several.
import type { Connection, Input, Port, Task } from "../execute/contracts.js";
import { heap } from "../kernel/heap.js";
import { RowReader } from "../values/row-encoding.js";
import type { Bag, Tuple } from "../values/value.js";
import { ORDERED_KEYS } from "./aggregation.js";
import { KeySorter, recordAt, repeatsKey } from "./key-sorter.js";
import { GrowingTable } from "./key-table.js";
import { PartitionWriter } from "./partition-writer.js";
import { piecesOf, Sampler, TOUCHED_AT_ONCE, touchFrom } from "./ranges.js";
import {
  type Block,
  HEADER,
  lengthOf,
  RecordLoader,
  recordsIn,
  RecordWriter,
  rowOf,
} from "./records.js";
import { SortedShuffle, type SortedSplit, type Unsorted } from "./sorted-shuffle.js";
import { LARGE_BAG, StreamedBag } from "./streamed-bag.js";

/** The writing end: write a key, end it, write its row and end that. */
export type Grouping = RecordWriter;

type Decode<Row> = (row: RowReader) => Row;

/** The reading end: each group's key and bags. */
export class Groups {
  readonly key = new RowReader();
  private readonly row = new RowReader();
  private order: Int32Array = new Int32Array(0);
  private from = 0;
  private to = 0;
  private touched = 0;
  /** The records of a group that is too large for memory. */
  private stored: readonly Block[] | null = null;

  constructor(private readonly task: Task) {}

  next(): boolean {
    const { order } = this;
    let to = (this.from = this.to);
    if (to === order.length) return false;
    do to++;
    while (to < order.length && repeatsKey(order[to]));
    this.to = to;
    if (to > this.touched) {
      touchFrom(order, this.from);
      this.touched = this.from + TOUCHED_AT_ONCE;
    }
    this.key.at = order[this.from] + HEADER;
    return true;
  }

  /** The group's rows. With several inputs, those of one. */
  bag<Row extends Tuple>(decode: Decode<Row>, input = -1): Bag<Row> {
    const { from, to, stored } = this;
    if (stored) {
      const count = input < 0 ? recordsIn(stored) : undefined;
      return new StreamedBag(() => this.storedRows(stored, decode, input), count);
    }
    if (to - from <= LARGE_BAG) return decodeRows(this.order, from, to, decode, input, this.row);
    return new StreamedBag(() => this.manyRows(decode, input), input < 0 ? to - from : undefined);
  }

  private *manyRows<Row>(decode: Decode<Row>, input: number): Generator<Row[]> {
    const { order, from, to, row } = this;
    for (let at = from; at < to; at += LARGE_BAG) {
      yield decodeRows(order, at, Math.min(to, at + LARGE_BAG), decode, input, row);
    }
  }

  private *storedRows<Row>(blocks: readonly Block[], decode: Decode<Row>, input: number) {
    for (const block of blocks) {
      // Each block gets a buffer of its own, because the reader may keep any row that it is given.
      const row = new RowReader(this.task.pages.copy(block));
      const order = new Int32Array(block.records);
      for (let i = 1; i < order.length; i++)
        order[i] = order[i - 1] + lengthOf(row.view, order[i - 1]);
      yield decodeRows(order, 0, order.length, decode, input, row);
    }
  }

  *read({ partitions }: SortedSplit): Generator<this> {
    const { task } = this;
    const [loader, sorter] = [new RecordLoader(task), new KeySorter(task.space)];
    for (const partition of partitions) {
      for (const { blocks, oversized } of piecesOf(partition, task)) {
        const records = loader.load(oversized ? [blocks[0]] : blocks);
        this.stored = oversized ? blocks : null;
        this.order = sorter.sort([records], records.count);
        this.key.use(heap());
        this.row.use(heap());
        this.to = this.touched = 0;
        yield this;
        for (const block of blocks) task.pages.free(block);
      }
    }
  }
}

function decodeRows<Row>(
  order: Int32Array,
  from: number,
  to: number,
  decode: Decode<Row>,
  input: number,
  row: RowReader,
): Row[] {
  const rows = [];
  for (let i = from; i < to; i++) {
    row.at = rowOf(row.view, recordAt(order[i]));
    if (input < 0 || row.bytes[row.at++] === input) rows.push(decode(row));
  }
  return rows;
}

class GroupingShuffle extends SortedShuffle {
  constructor(private readonly ordered: boolean) {
    super();
  }

  prefersFewTasks(): boolean {
    return true;
  }

  connect(_: null, task: Task): Connection<Grouping, Unsorted> {
    const partitions = new PartitionWriter(task);
    const [sampler, keys] = [new Sampler(), new GrowingTable(task.space, 0)];
    const mayBeListedInOrder = () => this.ordered && keys.size <= ORDERED_KEYS;
    const handle = new RecordWriter((records) => {
      partitions.add(records);
      if (!mayBeListedInOrder()) return;
      sampler.sample(records);
      keys.addKeysOf(records);
    }, task.space);
    const close = () => {
      handle.flush();
      const samples = mayBeListedInOrder() ? { keys: sampler.keys, weight: sampler.weight } : null;
      return { partitions: partitions.finish(), samples };
    };
    return { handle, close };
  }

  read(split: SortedSplit, task: Task): Iterable<Groups> {
    return new Groups(task).read(split);
  }
}

/** Without `ordered`, even few keys may come in any fixed order, which saves a pass over the rows. */
export function grouping({ ordered = true } = {}): Input<Groups> & Port<Grouping> {
  return new GroupingShuffle(ordered);
}
