// fzstd is a quarter of this library's size, but ignores checksums.
import { ZSTDDecoder } from "zstddec/stream";
import { readingAhead, stopsShort } from "./read-ahead.js";

/** No frame is shorter, so a chunk can't hold more empty frames than its length allows. */
const SHORTEST_FRAME = 8;

export const decode = readingAhead(async function* (input) {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  // The decoder reports damage only by giving nothing, and asking for nothing, for ever.
  let emptyStepsLeft = 0;
  function* chunks() {
    for (let chunk; (chunk = input.ready.shift()); yield chunk) {
      emptyStepsLeft = 2 + chunk.length / SHORTEST_FRAME;
    }
  }
  if (!(await input.reach(1))) stopsShort();
  for (const output of decoder.decodeStreaming(chunks())) {
    if (output.length > 0) yield output;
    else if (--emptyStepsLeft < 0) throw new Error("its data is damaged");
    if (input.ready.length === 0) await input.reach(input.received + 1);
  }
});
