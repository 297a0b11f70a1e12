import { delimiterByte, oneOf } from "../arguments.js";
import { readFields } from "../field-source.js";
import type { Loader, Storer } from "../format.js";
import { QUOTE } from "../line-scanner.js";
import { writePart } from "../part-writer.js";
import { storedNames } from "../writers.js";
import { CsvCutter, type Dialect } from "./cutter.js";
import { CsvSink } from "./sink.js";

function loaderOf(dialect: Dialect, skipsHeader: boolean): Loader {
  const syntax = { delimiter: dialect.delimiter, quote: QUOTE, delimited: true, skipsHeader };
  return {
    // From the middle of a file there is no telling whether a line end is inside quotes.
    splittable: !dialect.multiline,
    read: (input, reading) =>
      readFields(
        input,
        reading,
        syntax,
        (lines) => new CsvCutter(lines, dialect, reading.schema?.length ?? 0),
      ),
  };
}

export function csvExcelStorage(
  spelling = ",",
  lineMode = "NO_MULTILINE",
  lineEndMode = "NOCHANGE",
  headerMode = "DEFAULT",
): Loader & Storer {
  const delimiter = delimiterByte(spelling);
  const multiline = oneOf(lineMode, ["YES_MULTILINE", "NO_MULTILINE"]) === "YES_MULTILINE";
  const lineEnds = oneOf(lineEndMode, ["UNIX", "WINDOWS", "NOCHANGE"]);
  const headers = oneOf(headerMode, [
    "DEFAULT",
    "READ_INPUT_HEADER",
    "SKIP_INPUT_HEADER",
    "WRITE_OUTPUT_HEADER",
    "SKIP_OUTPUT_HEADER",
  ]);
  return {
    ...loaderOf({ delimiter, multiline, excel: true }, headers === "SKIP_INPUT_HEADER"),
    open(writing) {
      const { schema, continues } = writing;
      const header =
        headers === "WRITE_OUTPUT_HEADER" && schema && !continues ? storedNames(schema) : null;
      return writePart(
        writing,
        (passOn) => new CsvSink({ delimiter, multiline, lineEnds, header }, writing, passOn),
      );
    },
  };
}

export function csvLoader(): Loader {
  return loaderOf({ delimiter: 0x2c, multiline: false, excel: false }, false);
}
