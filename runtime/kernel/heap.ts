// The memory that a thread shares with its kernels: the loops in source/, which are AssemblyScript.
import { fail } from "../errors.js";
import type { StringWindow } from "../values/strings.js";
import { type Binary, type SearchKernel, TEXT_KERNEL } from "./binaries.js";

// Node has WebAssembly, but TypeScript declares it only along with the DOM.
declare const WebAssembly: {
  Memory: new (size: object) => { buffer: SharedArrayBuffer; grow(pages: number): void };
  Module: new (bytes: Uint8Array, options?: object) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

const PAGE = 2 ** 16;
const MOST_BYTES = 2 ** 31;
/** A few bytes for one call of a kernel. Below them are only zeros, and above them the kernels' data. */
export const SCRATCH = 1024;
const FIRST_FREE = 4 * PAGE;
/** Kernels work on many bytes at a time, and so may write this far past the end of anything. */
const MARGIN = 128;

class Heap {
  // Growing a memory that isn't shared would detach its views, and then V8 checks every typed array
  // for that. The system lends the pages only as they are first written.
  private readonly memory = new WebAssembly.Memory({
    initial: 4,
    maximum: MOST_BYTES / PAGE,
    shared: true,
  });
  /** Growing replaces these. Older ones stay valid for what they cover. */
  bytes!: Buffer;
  view!: DataView;
  private readonly kernels = new Map<string, unknown>();
  readonly text = this.kernel(TEXT_KERNEL);
  /** Made when they are first needed. */
  search?: SearchKernel = undefined;
  strings?: StringWindow = undefined;
  /** The highest address that has ever been taken. */
  top = 0;
  /** The ranges that are free, in order. No address needs a double, which is slow in a field. */
  readonly gaps = [{ start: FIRST_FREE, end: 0x7ff00000 }];

  constructor() {
    // As an initial size, this would start a garbage collection.
    this.growTo(2 ** 28);
  }

  private growTo(bytes: number): void {
    const { memory } = this;
    memory.grow(Math.ceil((bytes - memory.buffer.byteLength) / PAGE));
    this.bytes = Buffer.from(memory.buffer);
    this.view = new DataView(memory.buffer);
  }

  kernel<Exports>(binary: Binary<Exports>, options?: object): Exports {
    return this.kernels.getOrInsertComputed(binary, () => {
      const module = new WebAssembly.Module(Uint8Array.fromBase64(binary), options);
      return new WebAssembly.Instance(module, { env: { memory: this.memory } }).exports;
    }) as Exports;
  }

  /** Takes the lowest gap that fits, whose pages are the likeliest to have been lent already. */
  take(bytes: number): number {
    const gap =
      this.gaps.find(({ start, end }) => end - start > bytes) ??
      fail(
        "out-of-memory",
        "a thread needs over 2 GB at once",
        "use less --memory, or smaller rows",
      );
    this.top = Math.max(this.top, (gap.start += bytes));
    // Loads that only warm the cache may reach a whole row further.
    if (this.top + 2 ** 20 > this.bytes.length) this.growTo(Math.min(2 * this.top, MOST_BYTES));
    return gap.start - bytes;
  }

  give(start: number, end: number): void {
    const { gaps } = this;
    const at = gaps.findIndex((gap) => gap.start >= end);
    if (gaps[at].start === end) end = gaps.splice(at, 1)[0].end;
    if (gaps[at - 1]?.end === start) gaps[at - 1].end = end;
    else gaps.splice(at, 0, { start, end });
  }
}

let current: Heap | undefined;
let resting: WeakRef<Heap> | undefined;

function wake(): Heap {
  return (current = resting?.deref() ?? new Heap());
}

export function heap(): Heap {
  return current ?? wake();
}

/** Lets a heap that has grown large be collected, unless something is still in it. */
export function releaseHeap(): void {
  if (!current || current.top < 2 ** 25 || current.gaps.length > 1) return;
  if (current.gaps[0].start > FIRST_FREE) return;
  resting = new WeakRef(current);
  current = undefined;
}

/** `fill` is a plain memcpy, while `set` and `copy` move shared memory as little as a byte at a time. */
export function copyBytes(from: Uint8Array, to: Buffer, at: number): void {
  if (from.length > 0) to.fill(from, at, at + from.length);
}

/** The parts of the heap that one owner has, such as a task. They hold whatever was there before. */
export class Space {
  bytesUsed = 0;
  private readonly sizes = new Map<number, number>();

  take(bytes: number): number {
    const size = Math.ceil(bytes / 64) * 64 + MARGIN;
    const address = heap().take(size);
    this.sizes.set(address, size);
    this.bytesUsed += size;
    return address;
  }

  /** Its `byteOffset` is its address. */
  words(count: number): Int32Array {
    const address = this.take(4 * count);
    return new Int32Array(heap().bytes.buffer, address, count);
  }

  /** Takes 0 for nothing. */
  give(address: number): void {
    const size = this.sizes.get(address) ?? 0;
    if (this.sizes.delete(address)) heap().give(address, address + size);
    this.bytesUsed -= size;
  }

  close(): void {
    for (const address of this.sizes.keys()) this.give(address);
  }
}

/** A part of the heap that is used again and again, for things of any size. */
export class Area {
  address = 0;
  private size = -1;

  constructor(private readonly space: Space) {}

  /** Gives its address. If it has to move, its contents don't. */
  reserve(bytes: number): number {
    if (bytes <= this.size) return this.address;
    this.free();
    return (this.address = this.space.take((this.size = bytes * 1.25)));
  }

  free(): void {
    this.space.give(this.address);
    this.address = 0;
    this.size = -1;
  }
}
