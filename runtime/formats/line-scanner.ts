import { fail, locate } from "../errors.js";
import type { Awaitable } from "../execute/contracts.js";
import type { ByteInput } from "../files/file-system.js";
import { heap, Space } from "../kernel/heap.js";
import { isWellFormed } from "../values/byte-writer.js";
import { Text } from "../values/text.js";
import type { Reading } from "./format.js";
import { refuseIfNotText } from "./not-text.js";

export const LF = 0x0a;
export const CR = 0x0d;
export const QUOTE = 0x22;

/** A block and its marks stay in the second-level cache. */
const BLOCK_BYTES = 256 * 1024;
/** The code that a task awaits in runs so seldom that V8 spends no time on optimizing it. */
const BLOCKS_PER_TURN = 16;
export const LONGEST_LINE = 256 * 2 ** 20;
const SCRATCH_WORDS = 8 * 1024;

/** Reads whole lines a block at a time into the heap, and lists where their fields end. */
export class LineScanner {
  bytes = heap().bytes;
  view = heap().view;
  private readonly space = new Space();
  /** The offset of each delimiter, quote and line end, after that of the byte before the block. */
  marks = this.space.words(BLOCK_BYTES + 2);
  /** For each line, the index of the mark that ends it. */
  readonly lineEnds = this.space.words(BLOCK_BYTES + 2);
  /** Room for what cuts the lines further. */
  readonly scratch = this.space.words(SCRATCH_WORDS);
  lineCount = 0;
  hasReturns = false;
  /** The block's bytes. */
  start = 0;
  end = 0;
  /** Where in the file the first line starts, and how many lines came between that and the block. */
  firstOffset = 0;
  linesBefore = 0;
  /** The buffer, which grows for a long line, and the end of what has been read into it. */
  private base = 0;
  private capacity = 0;
  private filled = 0;
  /** The file offset of the buffer's first byte. */
  private offset: number;
  private afterReturn = false;
  private isLast = false;
  /** How many more blocks may be read without a turn of the task. */
  private atHand = 0;

  private constructor(
    private readonly input: ByteInput,
    private readonly part: Reading,
    private readonly delimiter: number,
    private readonly quote: number,
  ) {
    this.offset = part.start;
    this.grow(BLOCK_BYTES);
  }

  /** Yields the scanner once for each block of a file's part. LF as the delimiter means none. */
  static async *read(input: ByteInput, part: Reading, delimiter: number, quote = delimiter) {
    const scanner = new LineScanner(input, part, delimiter, quote);
    try {
      while (!scanner.isLast) {
        const count = scanner.fill();
        const isAtHand = typeof count === "number" && part.file.kind === "file";
        scanner.atHand = isAtHand && scanner.linesBefore > 0 ? BLOCKS_PER_TURN : 0;
        if (scanner.take(await count)) yield scanner;
      }
    } finally {
      scanner.space.close();
    }
  }

  /** Goes on to the next block, if that needs no wait. */
  advance(): boolean {
    try {
      return !this.isLast && this.atHand-- > 0 && this.take(this.fill() as number);
    } catch (error) {
      throw locate(error, this.part.statement);
    }
  }

  /** Room in the heap, which lasts as long as the scanner. */
  numbers(count: number): Float64Array {
    const { buffer, byteOffset } = this.space.words(2 * count);
    return new Float64Array(buffer, byteOffset, count);
  }

  isUtf8(): boolean {
    return isWellFormed(new Text(this.bytes, this.view, this.start, this.end));
  }

  has(byte: number): boolean {
    return this.bytes.subarray(this.start, this.end).includes(byte);
  }

  private grow(capacity: number): void {
    const { base, filled, space } = this;
    this.capacity = capacity;
    this.base = space.take(capacity + 64) + 64;
    // What lies before the first line must not look like a CR.
    heap().bytes[this.base - 1] = LF;
    heap().text.copy(this.base, base, filled - base);
    this.filled = this.base + filled - base;
    this.end = this.base;
    space.give(base - 64);
  }

  /** Drops the block, and reads more after the unfinished line that followed it. */
  private fill(): Awaitable<number> {
    const { base, end, capacity } = this;
    if (end > base) heap().bytes.copyWithin(base, end, this.filled);
    this.offset += end - base;
    this.filled -= end - base;
    this.end = base;
    this.linesBefore += this.lineCount;
    this.lineCount = 0;
    if (this.filled === base + capacity) {
      const { path } = this.part.file;
      if (capacity > LONGEST_LINE)
        fail("line-too-long", `${path} has a line of more than ${LONGEST_LINE >> 20} MB`);
      this.grow(Math.min(capacity * 4, LONGEST_LINE + 2));
    }
    const room = this.base + this.capacity - this.filled;
    return this.input.read(heap().bytes, this.filled, Math.min(room, BLOCK_BYTES));
  }

  /** The offset after the first line end at or after `from`, or -1. */
  private afterLineEnd(from: number, to: number): number {
    for (let at = from; at < to; at++) {
      if (this.bytes[at] === LF || this.bytes[at] === CR) return (at + 1) | 0;
    }
    return -1;
  }

  /** Makes a block of the lines that the bytes just read complete. False if there are none. */
  private take(count: number): boolean {
    const { base, part, filled: searched } = this;
    const bytes = (this.bytes = heap().bytes);
    this.view = heap().view;
    this.filled += count;
    let start = base;
    let end = heap().text.afterLastLine(searched, this.filled);
    if (count > 0 && end === searched) return false;
    const partEnd = this.afterLineEnd(Math.max(base, base + part.end - this.offset), end);
    this.isLast = count === 0 || partEnd >= 0;
    if (partEnd >= 0) end = partEnd;
    if (this.offset === part.start) start = this.firstLineStart(end);
    if (start < 0) return false;
    if (this.afterReturn && start < end && bytes[start] === LF) start++;
    if (count === 0 && end > start) bytes[end++] = LF;
    this.afterReturn = bytes[end - 1] === CR;
    this.start = start;
    this.end = end;
    if (end > start) this.scan();
    return end > start;
  }

  /** A line belongs to the part that has the byte before it, so a later part skips its first line. */
  private firstLineStart(end: number): number {
    const { bytes, base, part } = this;
    if (part.start === 0) {
      refuseIfNotText(bytes.subarray(base, this.filled), part.file.path);
      return end - base >= 3 && bytes.readUIntBE(base, 3) === 0xefbbbf ? base + 3 : base;
    }
    const start = this.afterLineEnd(base, end);
    this.afterReturn = bytes[start - 1] === CR;
    this.firstOffset = part.start + start - base;
    return start;
  }

  private scan(): void {
    const { start, end, delimiter, quote, space } = this;
    const { text } = heap();
    if (end - start >= this.marks.length) {
      const most = text.count(start, end, delimiter) + text.count(start, end, quote) + 1;
      if (most > this.marks.length) {
        space.give(this.marks.byteOffset);
        this.marks = space.words(Math.min(2 * most, this.capacity + 2));
      }
    }
    const { marks, lineEnds } = this;
    marks[0] = start - 1;
    this.hasReturns = this.has(CR);
    this.lineCount = text.scan(
      start,
      end,
      delimiter,
      quote,
      +this.hasReturns,
      marks.byteOffset,
      lineEnds.byteOffset,
    );
  }
}
