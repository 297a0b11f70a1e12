// How values are laid out between stages. No value's bytes are the start of another's, and they
// sort in the order that GROUP lists its keys: numbers ascending, text by length, null last.
import { ByteWriter } from "./byte-writer.js";
import { type Long, longFromBigInt, longToInt } from "./long.js";
import { movableText, Text } from "./text.js";

export const NULL = 0xff;
/** Starts a `Typed`. */
export const TYPED = 0xfe;
/** Starts a text whose length takes four bytes. A shorter one starts with its length. */
const LONG_TEXT = 0xfd;
const PRESENT = 1;
const SIGN = 1 << 31;
const TWO_TO_32 = 4294967296;

const doubleBits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Works on whole words, and so may go up to three bytes too far. */
export function invertBytes(view: DataView, start: number, count: number): void {
  for (let at = start; at < start + count; at += 4)
    view.setInt32(at, ~view.getInt32(at, true), true);
}

export function highWord(value: Long): number {
  if (typeof value === "number" && value === (value | 0)) return value >> 31;
  return typeof value === "number" ? Math.floor(value * 2 ** -32) | 0 : Number(value >> 32n);
}

export function longOfWords(high: number, low: number): Long {
  if (high === low >> 31) return low;
  if (high > -0x200000 && high < 0x200000) return high * TWO_TO_32 + (low >>> 0);
  return longFromBigInt((BigInt(high) << 32n) + BigInt(low >>> 0));
}

export class RowWriter extends ByteWriter {
  /** Starts a value that is made of others. False if it is null, and so complete. */
  present<T>(value: T | null): value is T {
    this.byte(value === null ? NULL : PRESENT);
    return value !== null;
  }

  boolean(value: boolean | null): void {
    this.byte(value === null ? NULL : PRESENT + +value);
  }

  int(value: number | null): void {
    if (value === null) return this.byte(NULL);
    this.reserve(5);
    this.bytes[this.length] = PRESENT;
    this.view.setInt32(this.length + 1, value ^ SIGN);
    this.length += 5;
  }

  long(value: Long | null): void {
    if (value === null) this.byte(NULL);
    else this.pair(highWord(value) ^ SIGN, longToInt(value));
  }

  double(value: number | null): void {
    if (value === null) return this.byte(NULL);
    // NaN has many bit patterns, and equal keys need equal bytes.
    if (Number.isNaN(value)) return this.pair(0x7ff80000 ^ SIGN, 0);
    doubleBits.setFloat64(0, value, true);
    const high = doubleBits.getInt32(4, true);
    const ifNegative = high >> 31;
    this.pair(high ^ (ifNegative | SIGN), doubleBits.getInt32(0, true) ^ ifNegative);
  }

  private pair(high: number, low: number): void {
    this.reserve(9);
    const { view, length } = this;
    view.setUint8(length, PRESENT);
    view.setInt32(length + 1, high);
    view.setInt32(length + 5, low);
    this.length = length + 9;
  }

  text(value: Text | null): void {
    if (value === null) return this.byte(NULL);
    const { length, address } = this;
    const { start } = value;
    const count = value.end - start;
    if (value.view !== this.near || count >= LONG_TEXT || length + count >= this.capacity)
      return this.anyText(value);
    this.kernel.putText(address + length, start, count);
    this.length = length + 1 + count;
  }

  private anyText(value: Text): void {
    const count = value.byteLength;
    if (count < LONG_TEXT) {
      this.byte(count);
    } else {
      this.byte(LONG_TEXT);
      this.word(count);
    }
    this.append(value);
  }

  /** Fills with zeros to the next multiple of four bytes. The buffer's slack has room for that. */
  align(): void {
    this.view.setInt32(this.length, 0);
    this.length = (this.length + 3) & ~3;
  }

  /** Reverses the sort order of what has been written since an offset. */
  invertFrom(start: number): void {
    invertBytes(this.view, start, this.length - start);
  }
}

/** Reads values in the order in which they were written. */
export class RowReader {
  bytes: Buffer;
  view: DataView;
  at = 0;

  constructor(source: Pick<Text, "bytes" | "view"> = movableText()) {
    this.bytes = source.bytes;
    this.view = source.view;
  }

  use(source: Pick<Text, "bytes" | "view">): void {
    this.bytes = source.bytes;
    this.view = source.view;
  }

  present(): boolean {
    return this.bytes[this.at++] !== NULL;
  }

  word(): number {
    this.at += 4;
    return this.view.getInt32(this.at - 4);
  }

  boolean(): boolean | null {
    const tag = this.bytes[this.at++];
    return tag === NULL ? null : tag !== PRESENT;
  }

  int(): number | null {
    return this.present() ? this.word() ^ SIGN : null;
  }

  long(): Long | null {
    if (!this.present()) return null;
    const { view, at } = this;
    this.at = at + 8;
    return longOfWords(view.getInt32(at) ^ SIGN, view.getInt32(at + 4));
  }

  double(): number | null {
    if (!this.present()) return null;
    const high = this.word();
    const ifNegative = ~high >> 31;
    doubleBits.setInt32(4, high ^ (ifNegative | SIGN), true);
    doubleBits.setInt32(0, this.word() ^ ifNegative, true);
    return doubleBits.getFloat64(0, true);
  }

  text(): Text | null {
    const tag = this.bytes[this.at++];
    if (tag === NULL) return null;
    const count = tag === LONG_TEXT ? this.word() : tag;
    const start = this.at;
    this.at = start + count;
    return new Text(this.bytes, this.view, start, start + count);
  }
}
