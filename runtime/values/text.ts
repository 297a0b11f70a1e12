import { SEARCH_KERNEL } from "../kernel/binaries.js";
import { heap, SCRATCH } from "../kernel/heap.js";

/** Every buffer has this many spare bytes at its end, so that loops can work a word at a time. */
export const SLACK = 16;

export function allocate(size: number): Buffer {
  return Buffer.allocUnsafeSlow(((size + 3) & ~3) + SLACK);
}

export function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function wordsOf(bytes: Buffer): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
}

/** Copies eight bytes at a time, and so up to eight too many. */
export function copyShort(from: DataView, start: number, to: DataView, at: number, count: number) {
  let done = 0;
  do {
    to.setInt32(at + done, from.getInt32(start + done, true), true);
    to.setInt32(at + done + 4, from.getInt32(start + done + 4, true), true);
  } while ((done += 8) < count);
}

/** The address of a few bytes, for one call of a kernel. They are copied if they aren't in the heap. */
export function addressOf(view: DataView, start: number, count: number): number {
  if (view === heap().view) return start;
  copyShort(view, start, heap().view, SCRATCH, count);
  return SCRATCH;
}

/**
 * A chararray or bytearray: a view of bytes, which for a chararray are valid UTF-8. A view of an
 * input dies with its block, so whatever keeps one for longer must keep a `copy()`.
 */
export class Text {
  constructor(
    public bytes: Buffer,
    public view: DataView,
    public start: number,
    public end: number,
  ) {}

  get byteLength(): number {
    return this.end - this.start;
  }

  /** A part of the same buffer. Offsets are the buffer's, like `start` and `end`. */
  slice(start: number, end: number): Text {
    return new Text(this.bytes, this.view, start, end);
  }

  copy(): Text {
    return textFromBytes(this.toBytes());
  }

  toBytes(): Buffer {
    return this.bytes.subarray(this.start, this.end);
  }

  toString(): string {
    const { bytes, start, end } = this;
    if (end - start > SLACK || !isAscii(this)) return bytes.toString(undefined, start, end);
    return sixteenCharacters(bytes, start).slice(0, end - start);
  }
}

/** For a short text, this takes a third of the time of a call into Node's decoder. */
// prettier-ignore
function sixteenCharacters(b: Buffer, at: number): string {
  return String.fromCharCode(
    b[at], b[at + 1], b[at + 2], b[at + 3], b[at + 4], b[at + 5], b[at + 6], b[at + 7],
    b[at + 8], b[at + 9], b[at + 10], b[at + 11], b[at + 12], b[at + 13], b[at + 14], b[at + 15],
  );
}

/** Copies bytes into a buffer of their own. */
export function textFromBytes(source: Uint8Array): Text {
  const bytes = Buffer.allocUnsafe(source.length + SLACK);
  bytes.set(source);
  return new Text(bytes, viewOf(bytes), 0, source.length);
}

/** A view for a reader to point at one value after another. */
export function movableText(): Text {
  return textFromBytes(new Uint8Array(0));
}

/**
 * A view for each column of a source. They are made ahead, since V8 would give up a stage's optimized
 * code when its next task came to make one.
 */
export function columnViews({ bytes, view }: Pick<Text, "bytes" | "view">, count = 64): Text[] {
  return Array.from({ length: count + 1 }, () => new Text(bytes, view, 0, 0));
}

export function sameText(a: Text, b: Text): boolean {
  const length = a.end - a.start;
  return length === b.end - b.start && sameBytes(a.view, a.start, b.view, b.start, length);
}

export function sameBytes(a: DataView, i: number, b: DataView, j: number, length: number): boolean {
  let done = 0;
  for (; done + 4 <= length; done += 4) {
    if (a.getInt32(i + done, true) !== b.getInt32(j + done, true)) return false;
  }
  const rest = a.getInt32(i + done, true) ^ b.getInt32(j + done, true);
  return (rest & ((1 << ((length - done) << 3)) - 1)) === 0;
}

function commonPrefix(a: Text, b: Text, most: number): number {
  for (let done = 0; done < most; done += 4) {
    const difference = a.view.getInt32(a.start + done) ^ b.view.getInt32(b.start + done);
    if (difference !== 0) return done + (Math.clz32(difference) >> 3);
  }
  return most;
}

export function compareBytes(a: Text, b: Text): number {
  const shorter = Math.min(a.end - a.start, b.end - b.start);
  const same = commonPrefix(a, b, shorter);
  if (same >= shorter) return a.end - a.start - (b.end - b.start);
  return a.bytes[a.start + same] - b.bytes[b.start + same];
}

/** In UTF-16, the characters from U+E000 to U+FFFF come after those beyond U+FFFF. */
export function utf16Rank(byte: number): number {
  return byte === 0xee || byte === 0xef ? byte + 8 : byte;
}

/** Compares as Java compares strings: by UTF-16 units. */
export function compareText(a: Text, b: Text): number {
  const shorter = Math.min(a.end - a.start, b.end - b.start);
  const same = commonPrefix(a, b, shorter);
  if (same >= shorter) return a.end - a.start - (b.end - b.start);
  return utf16Rank(a.bytes[a.start + same]) - utf16Rank(b.bytes[b.start + same]);
}

export function isAscii(text: Text, start = text.start, end = text.end): boolean {
  const view = text.view;
  let bits = 0;
  for (; start + 4 <= end; start += 4) bits |= view.getInt32(start, true);
  bits |= view.getInt32(start, true) & ((1 << ((end - start) << 3)) - 1);
  return (bits & 0x80808080) === 0;
}

const COPIED_AT_ONCE = 4096;

function searchKernel() {
  const current = heap();
  return (current.search ??= current.kernel(SEARCH_KERNEL));
}

/** How many UTF-16 units lie between two offsets, which is how Java counts positions. */
export function unitsBetween({ view }: Text, start: number, end: number): number {
  let units = 0;
  do {
    const count = Math.min(end - start, COPIED_AT_ONCE);
    units += searchKernel().countUnits(addressOf(view, start, count), count);
  } while ((start += COPIED_AT_ONCE) < end);
  return units;
}

/** The offset of the character at a UTF-16 position, or the end if the text is shorter. */
export function offsetOfUnit(text: Text, position: number): number {
  const { bytes, start, end } = text;
  const ifAscii = Math.min(start + position, end);
  if (isAscii(text, start, ifAscii)) return ifAscii;
  let at = start;
  for (let units = 0; units < position && at < end;) {
    const byte = bytes[at];
    units += byte >= 0xf0 ? 2 : 1;
    at += characterLength(byte);
  }
  return at;
}

/** The number of bytes in the character that starts with this byte. */
export function characterLength(firstByte: number): number {
  return firstByte < 0x80 ? 1 : Math.clz32(~firstByte << 24);
}

/** The offset of the first `part` at or after `from`, or -1. */
export function find(text: Text, part: Text, from: number): number {
  const length = part.end - part.start;
  const last = text.end - length;
  if (length === 0) return from <= last ? from : -1;
  const first = part.bytes[part.start];
  const final = part.bytes[part.end - 1];
  const isInHeap = text.view === heap().view;
  for (let at = from; at <= last; at++) {
    if (isInHeap) at = searchKernel().findPair(at, last, first, final, length - 1);
    else if (text.bytes[at] !== first) continue;
    if (at < 0 || length === 1 || sameBytes(text.view, at, part.view, part.start, length))
      return at;
  }
  return -1;
}
