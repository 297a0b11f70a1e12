import type { DelimitedSink } from "./delimited-sink.js";
import type { Writing } from "./format.js";
import { reportSeparator } from "./part-writer.js";

/** Reports the held rows that have more delimiters and line ends than fields. */
export function findSeparators(sink: DelimitedSink, writing: Writing): void {
  const { out, rowEnds, delimiter, heldRows } = sink;
  const count = (start: number, end: number) =>
    out.kernel.count(out.address + start, out.address + end, delimiter);
  if (count(0, out.length) === sink.fields) return;
  for (let row = 0, start = 0, fields = 0; row < heldRows; row++) {
    const end = rowEnds[2 * row];
    if (fields + count(start, end) !== rowEnds[2 * row + 1]) {
      const describe = () => out.bytes.toString(undefined, start, end - 1);
      reportSeparator(writing, describe, sink.rows - heldRows + row + 1);
    }
    [start, fields] = [end, rowEnds[2 * row + 1]];
  }
}
