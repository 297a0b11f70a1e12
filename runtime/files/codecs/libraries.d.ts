// The parts that we use of libraries that come without types.

declare module "libbzip2-wasm" {
  export interface Library {
    compressBZ2(
      bytes: Uint8Array,
      level: number,
      workFactor: number,
    ): { error: number; errorMsg: string; output: Uint8Array };
  }
  export default function create(): { then(ready: (library: Library) => void): void };
}

declare module "unbzip2-stream/lib/bit_iterator.js" {
  export interface Bits {
    bytesRead: number;
  }
  export default function bitIterator(nextChunk: () => Uint8Array): Bits;
}

declare module "unbzip2-stream/lib/bzip2.js" {
  import type { Bits } from "unbzip2-stream/lib/bit_iterator.js";
  const decoder: {
    /** Gives the stream's block size, in units of 100,000 bytes. */
    header(bits: Bits): number;
    /** Decodes one block. Gives the checksum so far, or null at the stream's end. */
    decompress(
      bits: Bits,
      emit: (byte: number) => void,
      scratch: Int32Array,
      blockSize: number,
      checksum: number,
    ): number | null;
  };
  export default decoder;
}
