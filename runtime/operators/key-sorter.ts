import { Area, heap, type Space } from "../kernel/heap.js";
import { tableKernel } from "./key-table.js";
import type { Records } from "./records.js";

/** What the kernel needs for each record while it sorts. */
const ROOM_PER_RECORD = 26;

/** The address of the record that an entry of a sorted list stands for. */
export function recordAt(entry: number): number {
  return entry & ~1;
}

/** Whether an entry's key equals that of the one before it. */
export function repeatsKey(entry: number): boolean {
  return (entry & 1) !== 0;
}

/** Lists records, and sorts them by their keys. A list is valid until the next one is made. */
export class KeySorter {
  private readonly entries: Area;
  private readonly room: Area;

  constructor(space: Space) {
    this.entries = new Area(space);
    this.room = new Area(space);
  }

  list(runs: readonly Records[], count: number): Int32Array {
    let at = this.entries.reserve(4 * count);
    for (const { start, end } of runs) at = tableKernel().list(start, end, at);
    return new Int32Array(heap().bytes.buffer, this.entries.address, count);
  }

  /** Records with equal keys keep their order. */
  sort(runs: readonly Records[], count: number): Int32Array {
    const entries = this.list(runs, count);
    tableKernel().sort(entries.byteOffset, count, this.room.reserve(ROOM_PER_RECORD * count));
    return entries;
  }
}
