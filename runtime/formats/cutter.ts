// How a line format tells `FieldSource` where its fields are.
import { ROWS_KERNEL, type RowsKernel } from "../kernel/binaries.js";
import { heap } from "../kernel/heap.js";
import type { Text } from "../values/text.js";
import type { Type, Value } from "../values/value.js";
import type { Lines } from "./lines.js";

/** The start and end of a field that is null. */
export const NO_FIELD = -1;

/** Where the fields of a row lie. The end of a field that still has its escapes is inverted. */
export class Spans {
  /** The start and end of each field. */
  offsets = new Int32Array(32);
  count = 0;
  bytes: Buffer;
  view: DataView;

  constructor(buffer: Pick<Text, "bytes" | "view">) {
    this.bytes = buffer.bytes;
    this.view = buffer.view;
  }

  use({ bytes, view }: Pick<Text, "bytes" | "view">): void {
    if (this.bytes === bytes) return;
    this.bytes = bytes;
    this.view = view;
  }

  add(start: number, end: number): void {
    const at = 2 * this.count++;
    if (at === this.offsets.length) this.grow();
    this.offsets[at] = start;
    this.offsets[at + 1] = end;
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.offsets.length);
    larger.set(this.offsets);
    this.offsets = larger;
  }
}

/** Lines that the kernel has cut, with their fields in the scanner's `scratch`. */
export interface Run {
  readonly rows: number;
  readonly width: number;
  /** The index of the first row's first offset. */
  readonly start: number;
}

/** Has the kernel cut the lines after the current one, as far as their fields fit after `start`. */
export function cutRun(
  format: keyof RowsKernel,
  { scanner, number }: Lines,
  start: number,
  width: number,
  extra: number,
): Run {
  const { marks, lineEnds, lineCount, scratch } = scanner;
  const endLine = Math.min(lineCount, number + Math.floor((scratch.length - start) / (2 * width)));
  const fields = scratch.byteOffset + 4 * start;
  const cut = heap().kernel(ROWS_KERNEL)[format];
  const rows =
    cut(marks.byteOffset, lineEnds.byteOffset, number, endLine, fields, width, extra) - number;
  return { rows, width, start };
}

export interface Cutter {
  /** Adds the fields of the current line. False if that gives no row. */
  cut(row: Spans): boolean;
  /** Cuts as many of the lines after the current one as are ordinary. */
  cutRun?(): Run | undefined;
  /** Removes a field's escapes in place, and gives its new end. */
  readonly unescape?: (bytes: Buffer, start: number, end: number) => number;
  /** Converts a field, if that isn't done as for PigStorage. */
  parse?(field: Text, type: Type, column: number): Value;
  /** Whether a field that doesn't convert is the format's way to write null. */
  readonly meansNull?: (field: Text) => boolean;
  /** Called after the last line. */
  finish?(): void;
}
