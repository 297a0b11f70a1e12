import { ByteWriter } from "../values/byte-writer.js";
import { compareKeys, KeySorter } from "./key-sorter.js";
import { HEADER_WORDS, Records, type RecordWriter } from "./records.js";

/** Keeps the first records in sort order, for ORDER with LIMIT. */
export class TopRecords {
  private kept = new ByteWriter();
  private spare = new ByteWriter();
  private count = 0;
  /** The word offset of the last record that is still wanted, once there are enough of them. */
  private last = -1;
  private readonly sorter = new KeySorter();
  private readonly records = new Records();

  constructor(
    private readonly limit: number,
    private readonly memory: number,
  ) {}

  /** Whether the key that a writer has just ended could be among the first. */
  admits({ row, start }: RecordWriter): boolean {
    const { last } = this;
    if (last < 0) return true;
    const { view } = this.kept;
    const key = (start >> 2) + HEADER_WORDS;
    const lastLength = view.getInt32(last * 4 + 4, true);
    const length = (row.length >> 2) - key;
    return compareKeys(row.view, key, length, view, last + HEADER_WORDS, lastLength) < 0;
  }

  /** If the wanted records outgrow memory, gives them up for the caller to store. */
  add(records: Records): Records | null {
    this.kept.appendPart(records, 0, records.end * 4);
    this.count += records.count;
    if (this.kept.length > this.memory / 4) {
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
    const { records, spare } = this;
    const order = this.sorter.sortRecords(this.contents());
    this.count = Math.min(this.count, this.limit);
    spare.length = 0;
    for (let i = 0; i < this.count; i++) {
      if (i === this.limit - 1) this.last = spare.length >> 2;
      spare.appendPart(records, order[i] * 4, (order[i] + records.words[order[i]]) * 4);
    }
    [this.kept, this.spare] = [spare, this.kept];
    return this.contents();
  }

  private contents(): Records {
    this.records.use(this.kept.bytes);
    this.records.end = this.kept.length >> 2;
    this.records.count = this.count;
    return this.records;
  }
}
