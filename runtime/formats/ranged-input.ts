import type { ByteInput } from "../files/file-system.js";

export type ReadRange = (start: number, end: number) => Promise<Buffer>;

const READ_BYTES = 64 * 1024;

/** A file from its start, for a header that a task needs although its own part starts later. */
export function inputFromStart(readRange: ReadRange, size: number): ByteInput {
  let at = 0;
  return {
    async read(into, offset, length) {
      const end = Math.min(size, at + Math.min(length, READ_BYTES));
      const count = at < end ? (await readRange(at, end)).copy(into, offset) : 0;
      at += count;
      return count;
    },
    close: () => undefined,
  };
}
