// How values are laid out between stages. No value's bytes are the start of another's, and they
// sort in the order that GROUP lists its keys: numbers ascending, text by length, null last.
import { ByteWriter, copyShort, LONG_COPY } from "./byte-writer.js";
import { type Long, longFromBigInt } from "./long.js";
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

function wideLongOf(high: number, low: number): Long {
  if (high > -0x200000 && high < 0x200000) return high * TWO_TO_32 + low;
  return longFromBigInt((BigInt(high) << 32n) + BigInt(low));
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
    else if (typeof value === "number" && value === (value | 0))
      this.pair((value >> 31) ^ SIGN, value);
    else this.wideLong(value);
  }

  private wideLong(value: Long): void {
    if (typeof value === "number") this.pair(Math.floor(value / TWO_TO_32) ^ SIGN, value | 0);
    else this.pair(Number(value >> 32n) ^ SIGN, Number(BigInt.asIntN(32, value)));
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
    const { length, view } = this;
    const count = value.end - value.start;
    if (count >= LONG_COPY || length + count >= this.capacity) return this.anyText(value);
    view.setUint8(length, count);
    copyShort(value.view, value.start, view, length + 1, count);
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
    const high = view.getInt32(at) ^ SIGN;
    const low = view.getInt32(at + 4);
    this.at = at + 8;
    return high === low >> 31 ? low : wideLongOf(high, low >>> 0);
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
