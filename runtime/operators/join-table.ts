import { RowReader } from "../values/row-encoding.js";
import { NULL } from "../values/row-encoding.js";
import { textFromBytes } from "../values/text.js";
import { KeyBatch, KeyTable } from "./key-table.js";
import { HEADER_WORDS, Records, rowStart } from "./records.js";

/** After this many rows a block ends, so that a join that fans out can still be stopped. */
const ROWS_PER_BLOCK = 1 << 16;

/** A record may lie across two cache lines. */
const USUAL_RECORD_WORDS = 7;

/** The side of a join that is held in memory. */
export class JoinTable {
  readonly records = new Records();
  readonly keys = new KeyTable();
  /** For each key, its first record. A record's first word is then its key's next one, or -1. */
  firsts = new Int32Array(0);
  private readonly batch = new KeyBatch();

  /** Indexes the records that have been loaded. Looking a key up then gives its first record. */
  index(): this {
    const { records, keys, batch } = this;
    const { words, count } = records;
    keys.clear(count);
    if (this.firsts.length < count) this.firsts = new Int32Array(Math.ceil(count * 1.25));
    const firsts = this.firsts.fill(-1, 0, count);
    for (let at = 0; at < records.end;) {
      at = batch.fill(records, at);
      keys.lookUp(batch, true);
      for (let i = 0; i < batch.size; i++) {
        const record = batch.starts[i] - HEADER_WORDS;
        words[record] = firsts[batch.numbers[i]];
        firsts[batch.numbers[i]] = record;
      }
    }
    keys.renumber(firsts);
    return this;
  }
}

export interface JoinRoles {
  readonly tableIsLeft: boolean;
  /** Whether rows without a partner are kept, on each side. */
  readonly keepsTable: boolean;
  readonly keepsProbe: boolean;
}

/** The reading end of a join: pairs of rows. A missing partner reads as nulls. */
export class Matches {
  left: RowReader;
  right: RowReader;
  /** Whether `next` gave false only because the block had grown large. */
  paused = false;
  private readonly probeRow = new RowReader();
  private readonly tableRow = new RowReader();
  private readonly nulls: RowReader;
  private readonly batch = new KeyBatch();
  private probe = new Records();
  private probeAt = 0;
  private index = 0;
  /** The next record of the table to pair with the current row, or -1. */
  private match = -1;
  /** Marks the keys that have found a partner, at half the offset of their first record. */
  private matched: Uint8Array | null = null;
  /** While the table's leftovers are listed, the next key to look at. Otherwise -1. */
  private leftover = -1;
  private rowsLeft = ROWS_PER_BLOCK;
  private tableIsLeft = false;
  private keepsProbe = false;
  /** Keeps the compiler from removing the loads that only warm the cache. */
  touched = 0;

  constructor(
    private readonly table: JoinTable,
    width: number,
  ) {
    this.left = this.right = this.nulls = new RowReader(textFromBytes(Buffer.alloc(width, NULL)));
  }

  /** Starts on what the table now holds. */
  begin({ tableIsLeft, keepsTable, keepsProbe }: JoinRoles): void {
    this.tableIsLeft = tableIsLeft;
    this.keepsProbe = keepsProbe;
    this.matched = keepsTable ? new Uint8Array(this.table.records.end >> 1) : null;
    this.tableRow.use(this.table.records);
  }

  /** Goes on to the pairs that these records make. */
  probeWith(records: Records): void {
    this.probe = records;
    this.probeRow.use(records);
    this.probeAt = this.index = this.batch.size = 0;
    this.leftover = -1;
  }

  /** Goes on to the table's rows that have found no partner. */
  listLeftovers(): void {
    this.leftover = 0;
  }

  next(): boolean {
    this.paused = --this.rowsLeft < 0;
    if (this.paused) {
      this.rowsLeft = ROWS_PER_BLOCK;
      return false;
    }
    if (this.leftover >= 0) return this.nextLeftover();
    const { batch, probeRow } = this;
    while (this.match < 0) {
      if (++this.index >= batch.size && !this.nextBatch()) return false;
      this.match = batch.numbers[this.index];
      if (this.keepsProbe) break;
    }
    probeRow.at = batch.ends[this.index] * 4;
    return this.pair(probeRow, this.match < 0 ? this.missing() : this.takeMatch());
  }

  private pair(probeRow: RowReader, tableRow: RowReader): true {
    this.left = this.tableIsLeft ? tableRow : probeRow;
    this.right = this.tableIsLeft ? probeRow : tableRow;
    return true;
  }

  private missing(): RowReader {
    this.nulls.at = 0;
    return this.nulls;
  }

  private takeMatch(): RowReader {
    const { words } = this.table.records;
    this.tableRow.at = rowStart(words, this.match);
    this.match = words[this.match];
    return this.tableRow;
  }

  private nextBatch(): boolean {
    const { batch, table, matched } = this;
    this.probeAt = batch.fill(this.probe, this.probeAt);
    this.index = 0;
    table.keys.lookUp(batch, false);
    const { size, numbers: firsts } = batch;
    const { words } = table.records;
    let touched = 0;
    // Without a branch on whether a key was found, the cache misses overlap.
    for (let i = 0; i < size; i++) {
      const record = firsts[i] & ~(firsts[i] >> 31);
      touched |= words[record] | words[record + USUAL_RECORD_WORDS - 1];
    }
    if (matched) for (let i = 0; i < size; i++) if (firsts[i] >= 0) matched[firsts[i] >> 1] = 1;
    this.touched = touched;
    return size > 0;
  }

  private nextLeftover(): boolean {
    const { matched } = this;
    for (; this.match < 0; this.leftover++) {
      if (!matched || this.leftover === this.table.keys.size) return false;
      const first = this.table.firsts[this.leftover];
      if (matched[first >> 1] === 0) this.match = first;
    }
    return this.pair(this.missing(), this.takeMatch());
  }

  /** Yields until every pending pair has been read. */
  *blocks(): Generator<this> {
    do yield this;
    while (this.paused);
  }
}
