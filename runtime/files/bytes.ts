// Bytes as a file system gives them, as chunks, and as one buffer.
import { copyBytes } from "../kernel/heap.js";
import type { ByteInput, FileEntry, FileSystem } from "./file-system.js";

export type Chunks = AsyncIterable<Uint8Array>;

const CHUNK_BYTES = 256 * 1024;

/** Each chunk is the caller's to keep. The input is closed however the loop ends. */
export async function* chunksOf(input: ByteInput, most = Infinity): AsyncGenerator<Buffer> {
  try {
    for (let left = most; left > 0;) {
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const count = await input.read(chunk, 0, chunk.length);
      if (count === 0) return;
      left -= count;
      yield chunk.subarray(0, count);
    }
  } finally {
    await input.close();
  }
}

export function inputOf(chunks: Chunks): ByteInput {
  const iterator = chunks[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array(0);
  return {
    async read(into, offset, length) {
      while (rest.length === 0) {
        const next = await iterator.next();
        if (next.done) return 0;
        rest = next.value;
      }
      const taken = rest.subarray(0, length);
      copyBytes(taken, into, offset);
      rest = rest.subarray(taken.length);
      return taken.length;
    },
    close: async () => void (await iterator.return?.()),
  };
}

export async function joined(chunks: Chunks): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(chunks));
}

export async function readRange(files: FileSystem, file: FileEntry, start: number, end: number) {
  return joined(chunksOf(await files.open(file, start, end), end - start));
}

export async function writeFile(files: FileSystem, path: string, chunks: Chunks | Uint8Array[]) {
  const output = await files.create(path);
  try {
    for await (const chunk of chunks) {
      output.write(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
      await output.drain?.();
    }
    await output.close();
  } catch (error) {
    await output.abandon();
    throw error;
  }
}
