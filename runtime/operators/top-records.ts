import type { Task } from "../execute/contracts.js";
import { heap } from "../kernel/heap.js";
import { ByteWriter } from "../values/byte-writer.js";
import { KeySorter, recordAt } from "./key-sorter.js";
import { rangesKernel } from "./ranges.js";
import { lengthOf, Records, type RecordWriter } from "./records.js";

/** Keeps the first records in sort order, for ORDER with LIMIT. */
export class TopRecords {
  private kept: ByteWriter;
  private spare: ByteWriter;
  private count = 0;
  /** The offset of the last record that is still wanted, once there are enough of them. */
  private last = -1;
  private readonly sorter: KeySorter;
  private readonly kernel = rangesKernel();

  constructor(
    private readonly limit: number,
    private readonly task: Task,
  ) {
    this.kept = new ByteWriter(256, task.space);
    this.spare = new ByteWriter(256, task.space);
    this.sorter = new KeySorter(task.space);
  }

  /** Whether the key that a writer has just ended could be among the first. */
  admits({ row, start }: RecordWriter): boolean {
    const { last } = this;
    return last < 0 || this.kernel.compareKeys(row.address + start, this.kept.address + last) < 0;
  }

  /** If the wanted records outgrow memory, gives them up for the caller to store. */
  add({ start, end, count }: Records): Records | null {
    this.kept.appendPart(heap(), start, end);
    this.count += count;
    if (this.kept.length > this.task.memory / 4) {
      const best = this.best();
      this.count = this.kept.length = 0;
      this.last = -1;
      return best;
    }
    if (this.count >= 2 * this.limit) this.best();
    return null;
  }

  /** Drops all but the first records, and gives those. */
  best(): Records {
    const { spare } = this;
    const order = this.sorter.sort([this.contents()], this.count);
    this.count = Math.min(this.count, this.limit);
    spare.length = 0;
    for (let i = 0; i < this.count; i++) {
      const record = recordAt(order[i]);
      if (i === this.limit - 1) this.last = spare.length;
      spare.appendPart(heap(), record, record + lengthOf(heap().view, record));
    }
    [this.kept, this.spare] = [spare, this.kept];
    return this.contents();
  }

  private contents(): Records {
    const { address, length } = this.kept;
    return new Records(address, address + length, this.count);
  }
}
