import { ByteWriter } from "../../values/byte-writer.js";
import { readingAhead, stopsShort } from "./read-ahead.js";

/** A block has at most 900,000 symbols of 20 bits, and its tables. */
const LONGEST_BLOCK = 2_400_000;

/** The decoder throws errors of its own kind, whose words are of no use to a reader. */
function decoding<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw (error as Error).name === "Bzip2Error" ? new Error("its data is damaged") : error;
  }
}

export const decode = /* @__PURE__ */ readingAhead(async function* (input) {
  const { default: bitIterator } = await import("unbzip2-stream/lib/bit_iterator.js");
  const { default: decoder } = await import("unbzip2-stream/lib/bzip2.js");
  await input.reach(LONGEST_BLOCK);
  const bits = bitIterator(() => input.ready.shift() ?? stopsShort());
  const out = new ByteWriter();
  const emit = (byte: number) => out.byte(byte);
  const scratch = new Int32Array(900_000);
  do {
    const blockSize = 100_000 * decoding(() => decoder.header(bits));
    for (let checksum: number | null = 0; checksum !== null;) {
      const before: number = checksum;
      checksum = decoding(() => decoder.decompress(bits, emit, scratch, blockSize, before));
      yield Buffer.from(out.written());
      out.length = 0;
      await input.reach(bits.bytesRead + LONGEST_BLOCK);
    }
  } while (bits.bytesRead < input.received);
});
