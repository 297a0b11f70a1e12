import { chunksOf, joined } from "../files/bytes.js";
import { textFromBytes } from "../values/text.js";
import type { Loader } from "./format.js";
import { TupleSource } from "./tuple-source.js";

/** For functions that read files: a row with the bytes of each file that has any. */
export function wholeFiles(): Loader {
  return {
    splittable: false,
    async *read(input) {
      // The LOAD closes the file.
      const bytes = await joined(
        chunksOf({ read: input.read.bind(input), close: () => undefined }),
      );
      const rows = bytes.length > 0 ? [[textFromBytes(bytes)]] : [];
      yield new TupleSource(() => rows.pop() ?? null, null);
    },
  };
}
