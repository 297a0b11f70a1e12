import { ROWS_KERNEL, SCAN_KERNEL } from "./scan-kernel.js";

export type RowCutter = (
  marks: number,
  lines: number,
  line: number,
  endLine: number,
  fields: number,
  width: number,
  extra: number,
) => number;

/** What kernel/rows.ts exports. */
interface RowsKernel {
  readonly cutCsv: RowCutter;
  readonly cutJson: RowCutter;
}

/** What kernel/scan.ts exports. */
export interface Kernel {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): void };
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
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports?: object) => { exports: unknown };
};

let compiled: object | undefined;
let compiledRows: object | undefined;
let counter: Kernel | undefined;

export function newKernel(): Kernel {
  compiled ??= new WebAssembly.Module(Buffer.from(SCAN_KERNEL, "base64"));
  return new WebAssembly.Instance(compiled).exports as Kernel;
}

/** Works in the memory of a kernel that has scanned. */
export function rowsKernel({ memory }: Kernel): RowsKernel {
  compiledRows ??= new WebAssembly.Module(Buffer.from(ROWS_KERNEL, "base64"));
  return new WebAssembly.Instance(compiledRows, { env: { memory } }).exports as RowsKernel;
}

const PAGE_BYTES = 65536;

/** The number of delimiters, CRs and LFs. */
export function countSeparators(bytes: Buffer, delimiter: number): number {
  if (!counter) (counter = newKernel()).memory.grow(1);
  const page = new Uint8Array(counter.memory.buffer);
  let found = 0;
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
    const piece = bytes.subarray(at, at + PAGE_BYTES);
    page.set(piece);
    found += counter.count(0, piece.length, delimiter);
  }
  return found;
}
