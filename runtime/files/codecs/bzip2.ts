import createLibrary, { type Library } from "libbzip2-wasm";
import bitIterator from "unbzip2-stream/lib/bit_iterator.js";
import decoder from "unbzip2-stream/lib/bzip2.js";
import { ByteWriter } from "../../values/byte-writer.js";
import type { Codec } from "./codec.js";
import { readingAhead, stopsShort } from "./read-ahead.js";

/** A block has at most 900,000 symbols of 20 bits, and its tables. */
const LONGEST_BLOCK = 2_400_000;

let loading: Promise<Pick<Library, "compressBZ2">> | undefined;

/** The library takes itself for a program: it wants a folder, and handles the process's errors. */
function loadLibrary(): Promise<Pick<Library, "compressBZ2">> {
  const emitter: NodeJS.EventEmitter = process;
  const events = ["uncaughtException", "unhandledRejection"];
  const ours = events.flatMap((event) => emitter.listeners(event));
  const lent = !("__dirname" in globalThis) && Reflect.set(globalThis, "__dirname", ".");
  const library = createLibrary();
  if (lent) Reflect.deleteProperty(globalThis, "__dirname");
  for (const event of events) {
    for (const listener of emitter.listeners(event)) {
      if (!ours.includes(listener)) emitter.off(event, listener as () => void);
    }
  }
  // Its `then` hands back the library itself, which a promise would unwrap for ever.
  return new Promise((resolve) =>
    library.then((loaded) => resolve({ compressBZ2: loaded.compressBZ2.bind(loaded) })),
  );
}

/** The decoder throws errors of its own kind, whose words are of no use to a reader. */
function decoding<T>(step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw (error as Error).name === "Bzip2Error" ? new Error("its data is damaged") : error;
  }
}

export const bzip2: Codec = {
  decompress: readingAhead(async function* (input) {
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
  }),

  async compressor() {
    const library = await (loading ??= loadLibrary());
    return (block) => {
      const { error, errorMsg, output } = library.compressBZ2(block, 9, 30);
      if (error) throw new Error(`bzip2 failed: ${errorMsg}`);
      return output;
    };
  },
};
