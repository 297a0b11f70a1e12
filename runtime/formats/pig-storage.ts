import { fail } from "../errors.js";
import type { ByteInput } from "../files/file-system.js";
import { delimiterByte } from "./arguments.js";
import { DelimitedSink } from "./delimited-sink.js";
import { findSeparators } from "./stray-separators.js";
import { DelimitedSource } from "./delimited-source.js";
import type { Loader, Reading, Storer } from "./format.js";
import { LF, LineScanner } from "./line-scanner.js";
import { writePart } from "./part-writer.js";

async function* readLines(input: ByteInput, reading: Reading, delimiter: number | null) {
  let source: DelimitedSource | undefined;
  for await (const scanner of LineScanner.read(input, reading, delimiter ?? LF)) {
    source ??= new DelimitedSource(scanner, reading, delimiter ?? LF, delimiter === null);
    yield source.begin();
  }
}

/** PigStorage without options, which is all that most modules need. */
export function pigStorage(spelling = "\t"): Loader {
  const delimiter = delimiterByte(spelling);
  return {
    splittable: true,
    async check(input) {
      if (input.schema || (await input.readSideFile(".pig_schema")) === null) return;
      fail(
        "schema-mismatch",
        "the input has a .pig_schema, but the script was compiled without one",
        "compile the script again, with this data in place or with --schema, or give PigStorage '-noschema'",
      );
    },
    read: (input, reading) => readLines(input, reading, delimiter),
  };
}

/** The same for a STORE. */
export function pigStorer(spelling = "\t"): Storer {
  const delimiter = delimiterByte(spelling);
  return {
    open(writing) {
      const check = (sink: DelimitedSink) => findSeparators(sink, writing);
      return writePart(
        writing,
        (passOn) => new DelimitedSink(delimiter, check, passOn, writing.task.space),
      );
    },
  };
}

export function textLoader(): Loader {
  return { splittable: true, read: (input, reading) => readLines(input, reading, null) };
}
