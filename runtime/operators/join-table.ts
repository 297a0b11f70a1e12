import { JOIN_KERNEL } from "../kernel/binaries.js";
import { heap, type Space } from "../kernel/heap.js";
import { NULL, RowReader } from "../values/row-encoding.js";
import { BATCH_SIZE, type KeyTable } from "./key-table.js";
import type { Records } from "./records.js";

/** After this many batches a block ends, so that a join that fans out can still be stopped. */
const BATCHES_PER_BLOCK = 256;

// The words of the state, as in kernel/source/join.ts.
const PROBE = 0;
const FOUND = 1;
const FOUND_END = 2;
const KEEPS_PROBE = 6;

export interface JoinRoles {
  readonly tableIsLeft: boolean;
  /** Whether rows without a partner are kept, on each side. */
  readonly keepsTable: boolean;
  readonly keepsProbe: boolean;
}

/** The reading end of a join: pairs of rows. A missing partner reads as nulls. */
export class Matches {
  readonly key = new RowReader();
  readonly left = new RowReader();
  readonly right = new RowReader();
  /** Whether `next` gave false only because the block had grown large. */
  private paused = false;
  private probeRow = this.left;
  private tableRow = this.right;
  private readonly kernel = heap().kernel(JOIN_KERNEL);
  private readonly state: Int32Array;
  private readonly found: number;
  /** The addresses of each pair's key, its probing row and its row from the table. */
  private readonly pairs: Int32Array;
  private index = 0;
  private pairsEnd = 0;
  private probeEnd = 0;
  private batchesLeft = BATCHES_PER_BLOCK;
  private keepsTable = false;
  private listsLeftovers = false;

  constructor(
    private readonly table: KeyTable,
    width: number,
    space: Space,
  ) {
    const nulls = space.take(width);
    heap().bytes.fill(NULL, nulls, nulls + width);
    this.found = space.take(4 * BATCH_SIZE);
    const { byteOffset, byteLength } = (this.pairs = space.words(3 * BATCH_SIZE));
    this.state = space.words(7);
    this.state.set([0, 0, 0, byteOffset, byteOffset + byteLength, nulls]);
  }

  /** Starts on what the table now holds. */
  begin({ tableIsLeft, keepsTable, keepsProbe }: JoinRoles): void {
    this.probeRow = tableIsLeft ? this.right : this.left;
    this.tableRow = tableIsLeft ? this.left : this.right;
    this.keepsTable = keepsTable;
    this.listsLeftovers = false;
    this.state[KEEPS_PROBE] = +keepsProbe;
  }

  /** Goes on to the pairs that these records make. */
  probeWith({ start, end }: Records): void {
    this.state[PROBE] = start;
    this.state[FOUND] = this.state[FOUND_END] = 0;
    this.probeEnd = end;
  }

  /** Goes on to the table's rows that have found no partner. That ruins the table. */
  listLeftovers(): void {
    this.listsLeftovers = true;
    this.state[FOUND] = this.table.slotsAddress;
    this.state[FOUND_END] = this.table.slotsEnd;
  }

  next(): boolean {
    if (this.index === this.pairsEnd && !this.nextPairs()) return false;
    const { pairs, index } = this;
    this.key.at = pairs[index];
    this.probeRow.at = pairs[index + 1];
    this.tableRow.at = pairs[index + 2];
    this.index = index + 3;
    return true;
  }

  private nextPairs(): boolean {
    const { state, kernel, table } = this;
    this.index = this.pairsEnd = 0;
    this.paused = --this.batchesLeft === 0;
    if (this.paused) this.batchesLeft = BATCHES_PER_BLOCK;
    while (this.pairsEnd === 0 && !this.paused) {
      if (state[FOUND] === state[FOUND_END] && !this.findMore()) break;
      const end = this.listsLeftovers
        ? kernel.pairLeftovers(state.byteOffset, table.tagMask)
        : kernel.pair(state.byteOffset);
      this.pairsEnd = (end - this.pairs.byteOffset) >> 2;
    }
    return this.pairsEnd > 0;
  }

  private findMore(): boolean {
    const { state, table, found } = this;
    if (this.listsLeftovers || state[PROBE] === this.probeEnd) return false;
    table.kernel.takeRecords(state[PROBE], this.probeEnd);
    table.kernel.find(table.address, found);
    const count = table.kernel.keysTaken();
    if (this.keepsTable) this.kernel.markFound(found, count);
    state[FOUND] = found;
    state[FOUND_END] = found + 4 * count;
    return true;
  }

  /** Yields until every pending pair has been read. */
  *blocks(): Generator<this> {
    for (const reader of [this.key, this.left, this.right]) reader.use(heap());
    do yield this;
    while (this.paused);
  }
}
