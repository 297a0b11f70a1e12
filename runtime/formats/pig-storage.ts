import { fail, quote } from "../errors.js";
import type { ByteInput } from "../files/file-system.js";
import { DelimitedSink } from "./delimited-sink.js";
import { DelimitedSource } from "./delimited-source.js";
import type { Loader, Reading, Storer } from "./format.js";
import { LF, LineScanner } from "./line-scanner.js";

/** PigStorage reads three escapes itself. Oddly, the digits after `\u` are decimal. */
export function delimiterByte(spelling: string): number {
  const [, letter, digits] = /^\\([tux])(\w*)$/.exec(spelling) ?? [];
  const escaped = letter === "t" ? 9 : Number(letter === "x" ? `0x${digits}` : digits);
  const code = spelling.length === 1 ? spelling.charCodeAt(0) : escaped;
  if (code < (letter ? 0x100 : 0x80)) return code;
  return fail("bad-delimiter", `the delimiter must be one ASCII character, not ${quote(spelling)}`);
}

async function* readLines(input: ByteInput, reading: Reading, delimiter: number | null) {
  let source: DelimitedSource | undefined;
  for await (const scanner of LineScanner.read(input, reading, delimiter ?? LF)) {
    source ??= new DelimitedSource(scanner, reading, delimiter === null);
    yield source.begin();
  }
}

export function pigStorage(spelling = "\t"): Loader & Storer {
  const delimiter = delimiterByte(spelling);
  return {
    splittable: true,
    read: (input, reading) => readLines(input, reading, delimiter),
    async open(writing) {
      const output = await writing.create();
      const handle = new DelimitedSink(delimiter, false, (bytes) => output.write(bytes));
      return {
        handle,
        drain: () => output.drain?.(),
        abandon: () => output.abandon(),
        async close() {
          handle.flush();
          await output.close();
          return handle.rows;
        },
      };
    },
  };
}

export function textLoader(): Loader {
  return { splittable: true, read: (input, reading) => readLines(input, reading, null) };
}
