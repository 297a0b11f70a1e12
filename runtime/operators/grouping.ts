// GROUP and COGROUP whose bags are needed. Records go to partitions by hash, and sorting a partition
// brings each group together. A record's row starts with the number of its input, if there are several.
import type { Connection, Input, Port, Task } from "../execute/contracts.js";
import { RowReader } from "../values/row-encoding.js";
import type { Bag, Tuple } from "../values/value.js";
import { ORDERED_KEYS } from "./aggregation.js";
import { KeySorter } from "./key-sorter.js";
import { KeyBatch, KeyTable } from "./key-table.js";
import type { PageStore } from "../execute/page-store.js";
import { HASH_PARTITIONS, PartitionWriter } from "./partition-writer.js";
import { piecesOf, Sampler } from "./ranges.js";
import { type Block, HEADER_WORDS, Records, recordsIn, RecordWriter, rowStart } from "./records.js";
import { SortedShuffle, type SortedSplit, type Unsorted } from "./sorted-shuffle.js";
import { LARGE_BAG, StreamedBag } from "./streamed-bag.js";

/** The writing end: write a key, end it, write its row and end that. */
export type Grouping = RecordWriter;

type Decode<Row> = (row: RowReader) => Row;

/** The reading end: each group's key and bags. */
export class Groups {
  readonly key = new RowReader();
  private readonly row = new RowReader();
  private readonly records = new Records();
  private readonly sorter = new KeySorter();
  private order: Int32Array = new Int32Array(0);
  private from = 0;
  private to = 0;
  /** The records of a group that is too large for memory. */
  private stored: readonly Block[] | null = null;

  constructor(private readonly pages: PageStore) {}

  next(): boolean {
    const { count } = this.records;
    const { repeats } = this.sorter;
    let to = (this.from = this.to);
    if (to === count) return false;
    do to++;
    while (to < count && repeats[to] === 1);
    this.to = to;
    this.key.at = (this.order[this.from] + HEADER_WORDS) * 4;
    return true;
  }

  /** The group's rows. With several inputs, those of one. */
  bag<Row extends Tuple>(decode: Decode<Row>, input = -1): Bag<Row> {
    const { from, to, stored, records } = this;
    if (stored) {
      const count = input < 0 ? recordsIn(stored) : undefined;
      return new StreamedBag(() => this.storedRows(stored, decode, input), count);
    }
    if (to - from <= LARGE_BAG)
      return decodeRows(records, this.order, from, to, decode, input, this.row);
    return new StreamedBag(() => this.manyRows(decode, input), input < 0 ? to - from : undefined);
  }

  private *manyRows<Row>(decode: Decode<Row>, input: number): Generator<Row[]> {
    const { records, order, from, to, row } = this;
    for (let at = from; at < to; at += LARGE_BAG) {
      yield decodeRows(records, order, at, Math.min(to, at + LARGE_BAG), decode, input, row);
    }
  }

  private *storedRows<Row>(blocks: readonly Block[], decode: Decode<Row>, input: number) {
    for (const block of blocks) {
      // Each block gets a buffer of its own, because the reader may keep any row that it is given.
      const records = new Records().load([block], this.pages);
      const order = new Int32Array(records.count);
      for (let i = 1; i < order.length; i++) order[i] = order[i - 1] + records.words[order[i - 1]];
      yield decodeRows(records, order, 0, order.length, decode, input, new RowReader(records));
    }
  }

  *read({ partitions }: SortedSplit, task: Task): Generator<this> {
    const { records, pages } = this;
    for (const partition of partitions) {
      for (const { blocks, oversized } of piecesOf(partition, task)) {
        this.stored = oversized ? blocks : null;
        this.order = this.sorter.sortRecords(records.load(oversized ? [blocks[0]] : blocks, pages));
        this.key.use(records);
        this.row.use(records);
        this.to = 0;
        yield this;
        for (const block of blocks) pages.free(block);
      }
    }
  }
}

function decodeRows<Row>(
  { words }: Records,
  order: Int32Array,
  from: number,
  to: number,
  decode: Decode<Row>,
  input: number,
  row: RowReader,
): Row[] {
  const rows = [];
  for (let i = from; i < to; i++) {
    row.at = rowStart(words, order[i]);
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
    const partitions = new PartitionWriter(HASH_PARTITIONS, task.pages);
    const [sampler, keys, batch] = [new Sampler(), new KeyTable(), new KeyBatch()];
    const mayBeListedInOrder = () => this.ordered && keys.size <= ORDERED_KEYS;
    const handle = new RecordWriter((records) => {
      partitions.addByHash(records);
      if (!mayBeListedInOrder()) return;
      sampler.sample(records);
      for (let at = 0; at < records.end; keys.lookUp(batch, true)) at = batch.fill(records, at);
    });
    const close = () => {
      handle.flush();
      const samples = mayBeListedInOrder() ? { keys: sampler.keys, weight: sampler.weight } : null;
      return { partitions: partitions.finish(), samples };
    };
    return { handle, close };
  }

  read(split: SortedSplit, task: Task): Iterable<Groups> {
    return new Groups(task.pages).read(split, task);
  }
}

/** Without `ordered`, even few keys may come in any fixed order, which saves a pass over the rows. */
export function grouping({ ordered = true } = {}): Input<Groups> & Port<Grouping> {
  return new GroupingShuffle(ordered);
}
