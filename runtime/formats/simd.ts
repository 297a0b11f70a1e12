import { ROWS_KERNEL, SCAN_KERNEL } from "./scan-kernel.js";

type RowCutter = (
  marks: number,
  lines: number,
  line: number,
  endLine: number,
  fields: number,
  width: number,
  extra: number,
) => number;

/** What kernel/rows.ts exports. */
export interface RowsKernel {
  readonly cutCsv: RowCutter;
  readonly cutJson: RowCutter;
}

interface Memory {
  readonly buffer: ArrayBuffer;
}

/** What kernel/scan.ts exports. */
export interface Kernel {
  readonly memory: Memory;
  scan(
    start: number,
    end: number,
    delimiter: number,
    quote: number,
    marks: number,
    lines: number,
  ): number;
  count(start: number, end: number, delimiter: number): number;
}

// Node has WebAssembly, but TypeScript declares it only along with the DOM.
declare const WebAssembly: {
  Memory: new (size: { initial: number; maximum: number }) => Memory;
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports?: object) => { exports: unknown };
};

let compiled: object | undefined;
let compiledRows: object | undefined;
const rowsKernels = /* @__PURE__ */ new WeakMap<Memory, RowsKernel>();
let counter: Kernel | undefined;

const PAGE_BYTES = 65536;

/** Its memory never grows: that detaches a buffer, after which V8 checks every typed array's for it. */
export function newKernel(bytes: number): Kernel {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  compiled ??= new WebAssembly.Module(Buffer.from(SCAN_KERNEL, "base64"));
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as Kernel;
}

/** Works in the memory of a kernel that has scanned. */
export function rowsKernel({ memory }: Kernel): RowsKernel {
  let rows = rowsKernels.get(memory);
  if (rows) return rows;
  compiledRows ??= new WebAssembly.Module(Buffer.from(ROWS_KERNEL, "base64"));
  rows = new WebAssembly.Instance(compiledRows, { env: { memory } }).exports as RowsKernel;
  rowsKernels.set(memory, rows);
  return rows;
}

/** The number of delimiters, CRs and LFs. */
export function countSeparators(bytes: Buffer, delimiter: number): number {
  counter ??= newKernel(PAGE_BYTES);
  const page = new Uint8Array(counter.memory.buffer);
  let found = 0;
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
    const piece = bytes.subarray(at, at + PAGE_BYTES);
    page.set(piece);
    found += counter.count(0, piece.length, delimiter);
  }
  return found;
}
