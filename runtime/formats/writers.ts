import { fail } from "../errors.js";
import type { Connection } from "../execute/contracts.js";
import { ByteWriter } from "../values/byte-writer.js";
import { tuple } from "../values/complex-types.js";
import type { Text } from "../values/text.js";
import { looseTuple } from "../values/untyped.js";
import type { Schema, Tuple, Type } from "../values/value.js";
import type { Sink, Writing } from "./format.js";
import { CR, LF } from "./line-scanner.js";
import { FLUSH_BYTES, writePart } from "./part-writer.js";
import { TupleSink } from "./tuple-sink.js";

export function rowType({ schema }: Writing): Type<Tuple> {
  return schema ? tuple(schema) : looseTuple;
}

export function needsSchema(storer: string, of = "the relation"): never {
  return fail("needs-schema", `${storer} needs the schema of ${of}`, "declare it with AS");
}

/** The names under which Pig stores fields. One without a name is `val_0`, `bag_0` and so on. */
export function storedNames(schema: Schema): string[] {
  const counts = { val: 0, tuple: 0, bag: 0, map: 0 };
  return schema.map(([name, { kind }]) => {
    const prefix = kind === "tuple" || kind === "bag" || kind === "map" ? kind : "val";
    return name ?? `${prefix}_${counts[prefix]++}`;
  });
}

/** Whether some bytes hold a line end or the delimiter. */
export function hasSeparator(
  { bytes }: Pick<Text, "bytes">,
  start: number,
  end: number,
  delimiter = LF,
): boolean {
  for (let at = start; at < end; at++) {
    if (bytes[at] === delimiter || bytes[at] === LF || bytes[at] === CR) return true;
  }
  return false;
}

/** What a container format puts around its encoded tuples. */
export interface Framing {
  readonly extension: string;
  readonly header: Buffer;
  block(rows: number, data: Buffer): Buffer;
}

/** For a format whose file is its encoded tuples, one after another. */
export function writeTuples(
  writing: Writing,
  encode: (out: ByteWriter, tuple: Tuple) => void,
  framing?: Framing,
): Promise<Connection<Sink, number>> {
  const sinkFor = (passOn: (bytes: Buffer) => void) => {
    const out = new ByteWriter(FLUSH_BYTES + 4096);
    let flushedRows = 0;
    const sink = new TupleSink((tuple) => {
      encode(out, tuple);
      if (out.length >= FLUSH_BYTES) flush();
    });
    function flush(): void {
      if (framing && flushedRows === 0) passOn(framing.header);
      if (sink.rows > flushedRows)
        passOn(framing?.block(sink.rows - flushedRows, out.written()) ?? out.written());
      flushedRows = sink.rows;
      out.length = 0;
    }
    return Object.assign(sink, { flush });
  };
  return writePart(writing, sinkFor, framing && { extension: framing.extension });
}
