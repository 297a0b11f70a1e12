import { isUtf8 } from "node:buffer";
import { fail } from "../errors.js";
import type { ByteInput } from "../files/file-system.js";
import { viewOf } from "../values/text.js";
import type { FilePart } from "./format.js";
import { refuseIfNotText } from "./not-text.js";
import { newKernel } from "./simd.js";

export const LF = 0x0a;
export const CR = 0x0d;
export const QUOTE = 0x22;

/** A block and its marks stay in the second-level cache. */
const BLOCK_BYTES = 256 * 1024;
export const LONGEST_LINE = 256 * 2 ** 20;
/** Room before and after each region, for the kernel and for loops that work a word at a time. */
const MARGIN = 128;
const SCRATCH_BYTES = 32 * 1024;

/** A byte can be a mark and a line's end, which take four bytes each. */
const kernelFor = (capacity: number) =>
  newKernel(9 * (capacity + 2 * MARGIN) + SCRATCH_BYTES + MARGIN);

const idle: LineScanner[] = [];

/** Reads whole lines a block at a time, and lists where their fields end. */
export class LineScanner {
  bytes: Buffer = Buffer.alloc(0);
  view = viewOf(this.bytes);
  /** The offset of each delimiter, quote and line end, after that of the byte before the block. */
  marks = new Int32Array(0);
  /** For each line, the index of the mark that ends it. */
  lineEnds = new Int32Array(0);
  lineCount = 0;
  /** The block's bytes. */
  start = 0;
  end = 0;
  /** Where in the file the first line starts, and how many lines came between that and the block. */
  firstOffset = 0;
  linesBefore = 0;
  private capacity = 0;
  /** Room in the kernel's memory for what cuts the lines further. */
  scratch = new Int32Array(0);
  /** Replaced when a long line needs more room. */
  kernel = kernelFor(BLOCK_BYTES);

  private constructor() {
    this.layOut(BLOCK_BYTES);
  }

  /** Yields the scanner once for each block of a file's part. LF as the delimiter means none. */
  static async *read(input: ByteInput, part: FilePart, delimiter: number, quote = delimiter) {
    const scanner = idle.pop() ?? new LineScanner();
    try {
      yield* scanner.blocks(input, part, delimiter, quote);
    } finally {
      if (scanner.capacity === BLOCK_BYTES) idle.push(scanner);
    }
  }

  isUtf8(): boolean {
    return isUtf8(this.bytes.subarray(this.start, this.end));
  }

  has(byte: number): boolean {
    return this.bytes.subarray(this.start, this.end).includes(byte);
  }

  private layOut(capacity: number): void {
    const { memory } = this.kernel;
    const region = capacity + 2 * MARGIN;
    this.capacity = capacity;
    this.bytes = Buffer.from(memory.buffer, 0, region);
    this.view = viewOf(this.bytes);
    this.marks = new Int32Array(memory.buffer, region, region);
    this.lineEnds = new Int32Array(memory.buffer, 5 * region, region);
    this.scratch = new Int32Array(memory.buffer, 9 * region, SCRATCH_BYTES / 4);
  }

  /** The offset after the first line end at or after `from`, or -1. */
  private afterLineEnd(from: number, to: number): number {
    for (let at = from; at < to; at++) {
      if (this.bytes[at] === LF || this.bytes[at] === CR) return at + 1;
    }
    return -1;
  }

  private async *blocks(
    input: ByteInput,
    part: FilePart,
    delimiter: number,
    quote: number,
  ): AsyncGenerator<this> {
    // A line belongs to the part that has the byte before it, so a later part skips its first line.
    let skipping = part.start > 0;
    let afterReturn = false;
    let atFileStart = !skipping;
    /** The file offset of the first byte in the buffer. */
    let offset = part.start;
    let filled = MARGIN;
    this.linesBefore = this.firstOffset = 0;
    for (let last = false; !last;) {
      if (filled === MARGIN + this.capacity) this.makeRoom(part);
      const searched = filled;
      const count = await input.read(this.bytes, filled, MARGIN + this.capacity - filled);
      filled += count;
      const { bytes } = this;
      let start = MARGIN;
      let end = filled;
      while (end > searched && bytes[end - 1] !== LF && bytes[end - 1] !== CR) end--;
      if (count > 0 && end === searched) continue;
      const partEnd = this.afterLineEnd(Math.max(MARGIN, MARGIN + part.end - offset), end);
      last = count === 0 || partEnd >= 0;
      if (partEnd >= 0) end = partEnd;
      if (skipping) {
        start = this.afterLineEnd(start, end);
        if (start < 0) return;
        afterReturn = bytes[start - 1] === CR;
        this.firstOffset = offset + start - MARGIN;
      }
      if (afterReturn && start < end && bytes[start] === LF) start++;
      if (atFileStart) refuseIfNotText(bytes.subarray(start, filled), part.file.path);
      if (atFileStart && end - start >= 3 && bytes.readUIntBE(start, 3) === 0xefbbbf) start += 3;
      if (count === 0 && end > start) bytes[end++] = LF;
      afterReturn = bytes[end - 1] === CR;
      skipping = atFileStart = false;
      if (end > start) {
        this.scan(start, end, delimiter, quote);
        yield this;
        this.linesBefore += this.lineCount;
      }
      bytes.copyWithin(MARGIN, end, filled);
      offset += end - MARGIN;
      filled -= end - MARGIN;
    }
  }

  private makeRoom({ file }: FilePart): void {
    if (this.capacity > LONGEST_LINE) {
      fail("line-too-long", `${file.path} has a line of more than ${LONGEST_LINE >> 20} MB`);
    }
    const { bytes } = this;
    const capacity = Math.min(this.capacity * 4, LONGEST_LINE + MARGIN);
    this.kernel = kernelFor(capacity);
    this.layOut(capacity);
    this.bytes.set(bytes);
  }

  private scan(start: number, end: number, delimiter: number, quote: number): void {
    const { marks, lineEnds } = this;
    this.start = start;
    this.end = end;
    marks[0] = start - 1;
    this.lineCount = this.kernel.scan(
      start,
      end,
      delimiter,
      quote,
      marks.byteOffset,
      lineEnds.byteOffset,
    );
  }
}
