import type { TextKernel } from "../kernel/binaries.js";
import { copyBytes, heap, SCRATCH, type Space } from "../kernel/heap.js";
import { allocate, copyShort, isAscii, SLACK, Text, viewOf } from "./text.js";

// An `import` would have Node wrap the whole module, which a small job would notice.
const buffers = /* @__PURE__ */ process.getBuiltinModule("node:buffer");

/** From this length a native copy beats a loop. */
const LONG_COPY = 96;

/** A buffer that grows as it is written to. Given a space, it lies in the heap. */
export class ByteWriter {
  bytes!: Buffer;
  view!: DataView;
  /** Where its bytes are in the heap, or 0. */
  address = 0;
  /** If it is in the heap, the view of the texts that the kernel can copy into it. */
  near?: DataView;
  kernel!: TextKernel;
  length = 0;
  /** What comes before this has been taken, and is never written again. */
  private taken = 0;
  /** Hot paths compare with this themselves, which keeps them small enough for V8 to inline. */
  capacity = 0;

  constructor(
    private readonly usualCapacity = 256,
    private readonly space?: Space,
  ) {
    this.allocate(usualCapacity);
  }

  private allocate(size: number): void {
    this.address = this.space?.take(size + SLACK) ?? 0;
    this.bytes = this.space
      ? heap().bytes.subarray(this.address, this.address + size + SLACK)
      : allocate(size);
    this.view = viewOf(this.bytes);
    this.capacity = size;
    if (this.space) ({ view: this.near, text: this.kernel } = heap());
  }

  /** Makes room for more bytes. This may change `bytes`, `view` and, after a `take`, `length`. */
  reserve(count: number): void {
    if (this.length + count > this.capacity) this.grow(count);
  }

  private grow(count: number): void {
    const kept = this.bytes.subarray(this.taken, this.length);
    const needed = kept.length + count;
    const { address } = this;
    this.allocate(Math.max(this.usualCapacity, needed + Math.min(needed, 1 << 28)));
    this.bytes.set(kept);
    this.space?.give(address);
    this.length = kept.length;
    this.taken = 0;
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  /** Writes 32 bits, the highest first. */
  word(value: number): void {
    this.reserve(4);
    this.view.setInt32(this.length, value);
    this.length += 4;
  }

  float32(value: number, littleEndian = false): void {
    this.reserve(4);
    this.view.setFloat32(this.length, value, littleEndian);
    this.length += 4;
  }

  float64(value: number, littleEndian = false): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, littleEndian);
    this.length += 8;
  }

  append(text: Text): void {
    this.appendPart(text, text.start, text.end);
  }

  appendPart(text: Pick<Text, "bytes" | "view">, start: number, end: number): void {
    const count = end - start;
    this.reserve(count);
    if (this.space) this.near = heap().view;
    const at = this.length;
    if (count < LONG_COPY) copyShort(text.view, start, this.view, at, count);
    else copyBytes(text.bytes.subarray(start, end), this.bytes, at);
    this.length = at + count;
  }

  appendBytes(source: Uint8Array): void {
    this.reserve(source.length);
    this.bytes.set(source, this.length);
    this.length += source.length;
  }

  /** Where a kernel can write up to 64 bytes, which `keep` then appends. */
  room(): number {
    this.reserve(64);
    return this.address === 0 ? SCRATCH : this.address + this.length;
  }

  keep(start: number, end: number): void {
    if (start === SCRATCH) copyShort(heap().view, start, this.view, this.length, end - start);
    this.length += end - start;
  }

  appendString(value: string): void {
    const count = value.length;
    this.reserve(count * 3);
    const { bytes, length } = this;
    let done = 0;
    if (count < LONG_COPY) {
      for (; done < count; done++) {
        const unit = value.charCodeAt(done);
        if (unit >= 0x80) break;
        bytes[length + done] = unit;
      }
    }
    this.length += done === count ? count : bytes.write(value, length);
  }

  /** Everything written, as a view that the next write may change. */
  written(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  /** What has been written since the last `take`, as a value that stays valid. */
  take(): Text {
    const text = new Text(this.bytes, this.view, this.taken, this.length);
    this.taken = this.length;
    return text;
  }
}

const results = /* @__PURE__ */ new ByteWriter(1 << 16);

/** Starts a new text. Write to the builder, then `take()` the result before building another. */
export function buildText(): ByteWriter {
  // A function that threw may have left the start of its result behind.
  results.take();
  return results;
}

export function text(value: string): Text {
  const builder = buildText();
  builder.appendString(value);
  return builder.take();
}

export function isWellFormed(bytes: Text): boolean {
  return (bytes.byteLength < LONG_COPY && isAscii(bytes)) || buffers.isUtf8(bytes.toBytes());
}

/** Bytes as a chararray. As in Java, what isn't UTF-8 becomes U+FFFD. */
export function wellFormed(bytes: Text): Text {
  return isWellFormed(bytes) ? bytes : text(bytes.toString());
}
