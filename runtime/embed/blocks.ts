// The rows of `rows()` travel from tasks to the driver as encoded blocks.
import type { Awaitable, Port, Written } from "../execute/contracts.js";
import { inTurn } from "../formats/in-turn.js";
import { TupleSink } from "../formats/tuple-sink.js";
import { tuple } from "../values/complex-types.js";
import { type Plain, propertyNames, toPlain } from "../values/plain.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { isAscii, textFromBytes } from "../values/text.js";
import { looseTuple } from "../values/untyped.js";
import type { Type } from "../values/value.js";

/** A row that is kept may keep its block's text alive, so blocks are small. */
const BLOCK_BYTES = 16 * 1024;

/** Tasks encode their rows, and the driver sends the blocks on in order. */
export function encodingPort({ schema }: Written, send: (block: Buffer) => Awaitable<void>): Port {
  const type = schema ? tuple(schema) : looseTuple;
  return inTurn((output, _, task) => {
    const out = new RowWriter(2 * BLOCK_BYTES, task.space);
    const flush = () => {
      if (out.length > 0) output.write(out.written());
      out.length = 0;
    };
    const sink = new TupleSink((row) => {
      type.write(out, row);
      if (out.length >= BLOCK_BYTES) flush();
    });
    return {
      handle: sink,
      drain: () => (flush(), output.drain?.()),
      close: () => (flush(), sink.rows),
    };
  }, send);
}

/** `latin1` is the whole block as a string. Cutting ASCII out of it is much faster than decoding. */
function readPlain(reader: RowReader, type: Type, latin1: string): Plain {
  switch (type.kind) {
    case "int":
      return reader.int();
    case "double":
      return reader.double();
    case "chararray": {
      const text = reader.text();
      return text && (isAscii(text) ? latin1.slice(text.start, text.end) : text.toString());
    }
    default:
      return toPlain(type.read(reader), type);
  }
}

export function decoderFor({ schema }: Written): (block: Buffer) => Plain[] {
  const names = propertyNames(schema?.map(([name]) => name) ?? []);
  const types = schema?.map(([, type]) => type) ?? [];
  const blank = Object.fromEntries<Plain>(names.map((name) => [name, null]));
  const readObject = (reader: RowReader, latin1: string) => {
    const row = { ...blank };
    reader.present();
    for (let i = 0; i < names.length; i++) row[names[i]] = readPlain(reader, types[i], latin1);
    return row;
  };
  return (block) => {
    const [reader, latin1] = [new RowReader(textFromBytes(block)), block.toString("latin1")];
    const rows = [];
    while (reader.at < block.length)
      rows.push(schema ? readObject(reader, latin1) : readPlain(reader, looseTuple, latin1));
    return rows;
  };
}
