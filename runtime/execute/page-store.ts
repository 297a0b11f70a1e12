import { fail, messageOf } from "../errors.js";
import { copyBytes } from "../kernel/heap.js";
import { allocate, Text, viewOf } from "../values/text.js";

export const PAGE_BYTES = 16 * 1024;
/** A Buffer can't be much larger. Beyond this, the system's file cache does the same job. */
const MOST_PAGES = 2 ** 32 / PAGE_BYTES - 1;

// The words of the control array. After them comes the stack of freed pages.
const LOCK = 0;
const NEVER_USED = 1;
const FREED = 2;
const SPILLED = 3;
const SPILL_FILE = 4;
const KILOBYTES_READ = 5;
const STACK = 6;

/** Bytes that have been put away. Every page but the last is full. */
export interface Stored {
  readonly pages: readonly number[];
  readonly bytes: number;
  /** Set if the driver reads it, and not a later task. A cluster must know where to take it. */
  readonly forDriver?: boolean;
}

export interface SharedPages {
  readonly memory: SharedArrayBuffer;
  readonly control: Int32Array;
}

/** Shared memory is freed only by a full collection, so the next run takes over the last one's. */
let spare: WeakRef<SharedPages> | undefined;

/**
 * Holds all data between stages, for all threads of a run. Pages lie in one shared buffer while it
 * has room, and in a temporary file after that. Nobody else knows the difference.
 */
export class PageStore {
  private readonly memory: Buffer;
  private readonly control: Int32Array;
  private readonly capacity: number;

  constructor(readonly shared: SharedPages) {
    this.memory = Buffer.from(shared.memory);
    this.control = shared.control;
    this.capacity = (shared.memory.byteLength / PAGE_BYTES) | 0;
  }

  /** The system lends the memory only as pages are first written. */
  static create(budget: number): PageStore {
    const pages = Math.min(MOST_PAGES, Math.floor(budget / PAGE_BYTES));
    const reused = spare?.deref();
    spare = undefined;
    if (reused?.memory.byteLength === pages * PAGE_BYTES) return new PageStore(reused);
    const control = new Int32Array(new SharedArrayBuffer((STACK + pages) * 4));
    return new PageStore({ memory: new SharedArrayBuffer(pages * PAGE_BYTES), control });
  }

  get spilledBytes(): number {
    return this.control[SPILLED] * PAGE_BYTES;
  }

  // What all threads have read in this batch, from here and from files, is a run's progress.
  get bytesRead(): number {
    return this.control[KILOBYTES_READ] * 1024;
  }

  countRead(bytes: number): void {
    Atomics.add(this.control, KILOBYTES_READ, Math.round(bytes / 1024));
  }

  private lock(): void {
    while (Atomics.compareExchange(this.control, LOCK, 0, 1) !== 0);
  }

  private allocate(): number {
    const { control } = this;
    this.lock();
    try {
      if (control[FREED] > 0) return control[STACK + --control[FREED]];
      if (control[NEVER_USED] < this.capacity) return control[NEVER_USED]++;
      control[SPILL_FILE] ||= spilling(openNamelessFile);
      return this.capacity + control[SPILLED]++;
    } finally {
      Atomics.store(control, LOCK, 0);
    }
  }

  /** Puts away at most a page of bytes. */
  putPage(source: Buffer, start: number, length: number): number {
    const page = this.allocate();
    if (page < this.capacity) {
      copyBytes(
        new Uint8Array(source.buffer, source.byteOffset + start, length),
        this.memory,
        page * PAGE_BYTES,
      );
      return page;
    }
    const { writeSync } = process.getBuiltinModule("node:fs");
    const [file, position] = [this.control[SPILL_FILE], (page - this.capacity) * PAGE_BYTES];
    for (let done = 0; done < length;) {
      done += spilling(() => writeSync(file, source, start + done, length - done, position + done));
    }
    return page;
  }

  put(source: Buffer): Stored {
    const pages = [];
    for (let at = 0; at < source.length; at += PAGE_BYTES) {
      pages.push(this.putPage(source, at, Math.min(PAGE_BYTES, source.length - at)));
    }
    return { pages, bytes: source.length };
  }

  copyOut({ pages, bytes }: Stored, target: Buffer, at: number): void {
    this.countRead(bytes);
    for (let i = 0; i < pages.length; i++) {
      const page = pages[i];
      const length = Math.min(PAGE_BYTES, bytes - i * PAGE_BYTES);
      if (page < this.capacity) {
        copyBytes(
          new Uint8Array(this.shared.memory, page * PAGE_BYTES, length),
          target,
          at + i * PAGE_BYTES,
        );
      } else {
        const { readSync } = process.getBuiltinModule("node:fs");
        const position = (page - this.capacity) * PAGE_BYTES;
        readSync(this.control[SPILL_FILE], target, at + i * PAGE_BYTES, length, position);
      }
    }
  }

  /** Gives the bytes in a buffer of their own, so that their values can be kept. */
  copy(stored: Stored): Text {
    const bytes = allocate(stored.bytes);
    this.copyOut(stored, bytes, 0);
    return new Text(bytes, viewOf(bytes), 0, stored.bytes);
  }

  /** The same, and frees their pages. */
  take(stored: Stored): Buffer {
    const bytes = this.copy(stored).toBytes();
    this.free(stored);
    return bytes;
  }

  /** Lets the pages be used again. Pages that nobody frees last until the batch ends. */
  free({ pages }: Stored): void {
    const { control } = this;
    this.lock();
    for (const page of pages) if (page < this.capacity) control[STACK + control[FREED]++] = page;
    Atomics.store(control, LOCK, 0);
  }

  /** Frees every page. No task may be running. */
  clear(): void {
    const file = this.control[SPILL_FILE];
    if (file !== 0) process.getBuiltinModule("node:fs").closeSync(file);
    this.control.fill(0, 0, STACK);
  }

  close(): void {
    this.clear();
    spare = new WeakRef(this.shared);
  }
}

/** A file that has no name goes away with the process, however that ends. */
function openNamelessFile(): number {
  const fs = process.getBuiltinModule("node:fs");
  const folder = process.getBuiltinModule("node:os").tmpdir();
  const path = process.getBuiltinModule("node:path").join(folder, `pigc-${crypto.randomUUID()}`);
  const file = fs.openSync(path, "wx+", 0o600);
  fs.unlinkSync(path);
  return file;
}

function spilling<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const folder = process.getBuiltinModule("node:os").tmpdir();
    return fail(
      "spill-failed",
      `can't write temporary data to ${folder}: ${messageOf(error)}`,
      "set TMPDIR to a folder with more room, or allow more --memory",
    );
  }
}
