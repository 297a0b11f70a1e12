import { fail, quote } from "../errors.js";
import { type ByteWriter, text, wellFormed } from "../values/byte-writer.js";
import { toText } from "../values/cast-text.js";
import { DateTime } from "../values/datetime.js";
import { exactLong } from "../values/parse-numbers.js";
import { isAscii, offsetOfUnit, Text, unitsBetween } from "../values/text.js";
import { fieldType, looseTuple } from "../values/untyped.js";
import { type Schema, type Tuple, type Type, Typed, type Value } from "../values/value.js";
import { UTC } from "../values/zone.js";
import { type Cutter, NO_FIELD, type Spans } from "./cutter.js";
import { readFields } from "./field-source.js";
import type { Loader, Storer, Writing } from "./format.js";
import { LF } from "./line-scanner.js";
import type { Lines } from "./lines.js";
import { reportSeparator } from "./part-writer.js";
import { hasSeparator, rowType, storedNames, writeTuples } from "./writers.js";

const SPACE = 0x20;
/** The end of a column that takes the rest of the line. */
const OPEN_END = 2 ** 29;

/** In characters from 0, without the end. */
interface Column {
  readonly start: number;
  readonly end: number;
}

/** Reads ranges such as `-3, 5-11, 13, 15-`, which count from 1 and include both ends. */
export function parseColumns(ranges: string): Column[] {
  return ranges.split(",").map((range) => {
    const [matched, first, dash, last] = /^(\d*)\s*(-?)\s*(\d*)$/.exec(range.trim()) ?? [];
    const start = Number(first || 1) - 1;
    const end = Math.min(dash ? Number(last || OPEN_END) : Number(first), OPEN_END);
    if (matched && start >= 0 && start < end && (dash || !last)) return { start, end };
    return fail(
      "bad-argument",
      `${quote(range.trim())} is not a range of columns`,
      "count from 1, as in '1-5, 7, 9-'",
    );
  });
}

class FixedWidthCutter implements Cutter {
  /** Piggybank reads a blank boolean as false. */
  private readonly blankIsNull: boolean[];

  constructor(
    private readonly lines: Lines,
    private readonly columns: readonly Column[],
    schema: Schema | null,
  ) {
    this.blankIsNull = columns.map((_, i) => schema?.[i]?.[1].kind !== "boolean");
  }

  cut(row: Spans): boolean {
    const { lines, columns } = this;
    const line = lines.validUtf8 ? lines.text() : wellFormed(lines.text());
    const { bytes } = line;
    const ascii = isAscii(line);
    lines.checkBlank();
    row.use(line);
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      let start = ascii ? line.start + column.start : offsetOfUnit(line, column.start);
      let end = ascii
        ? Math.min(line.start + column.end, line.end)
        : offsetOfUnit(line, column.end);
      while (start < end - 1 && bytes[start] <= SPACE) start++;
      while (start < end - 1 && bytes[end - 1] <= SPACE) end--;
      if (start >= end || (bytes[start] <= SPACE && this.blankIsNull[i]))
        row.add(NO_FIELD, NO_FIELD);
      else row.add(start, end);
    }
    return true;
  }

  parse(field: Text, type: Type): Value {
    if ((type.kind === "int" || type.kind === "long") && !/^[+-]?\d+$/.test(field.toString()))
      return null;
    if (type.kind === "long") return exactLong(field.toString());
    const value = type.parse(field);
    if (value instanceof DateTime) return new DateTime(value.millis, UTC);
    if (value !== null || type.kind !== "boolean") return value;
    this.lines.faults.report(this.lines.number, "bad-boolean", () => ({
      message: `${quote(field.toString())} is neither true nor false, and was read as false`,
      hint: "load it as a chararray, and compare that",
    }));
    return false;
  }
}

/** The compiler has made the last argument into the LOAD's schema. */
export function fixedWidthLoader(ranges: string, header = "USE_HEADER", _schema?: string): Loader {
  const columns = parseColumns(ranges);
  const skipsHeader = header.toUpperCase() === "SKIP_HEADER";
  return {
    splittable: true,
    read: (input, reading) =>
      readFields(
        input,
        reading,
        { skipsHeader },
        (lines) => new FixedWidthCutter(lines, columns, reading.schema),
      ),
  };
}

/** A fraction with as many decimals as fit the width. */
function rounded(value: number, width: number): Text | null {
  for (let decimals = Math.min(width, 100); decimals >= 0; decimals--) {
    const digits = value.toFixed(decimals);
    if (digits.length <= width) return text(digits);
  }
  return null;
}

class FixedWidthPrinter {
  private line = 0;

  constructor(
    private readonly columns: readonly Column[],
    private readonly writing: Writing,
  ) {}

  print(out: ByteWriter, tuple: Tuple, type: Type): void {
    const { columns } = this;
    if (tuple.length > columns.length)
      fail(
        "bad-argument",
        `a row has ${tuple.length} fields, but FixedWidthStorer was given ${columns.length} columns`,
      );
    this.line++;
    const rowStart = out.length;
    for (let i = 0, offset = 0; i < tuple.length; offset = columns[i++].end) {
      const { start, end } = columns[i];
      const field = this.fitted(tuple[i], fieldType(type, i), end - start);
      const padding =
        end === OPEN_END
          ? 0
          : end - start - (field ? unitsBetween(field, field.start, field.end) : 0);
      for (let left = Math.max(0, start - offset) + padding; left > 0; left--) out.byte(SPACE);
      if (field) out.append(field);
    }
    if (hasSeparator(out, rowStart, out.length)) this.reportLineEnd(out, rowStart);
    out.byte(LF);
  }

  private reportLineEnd({ bytes, length }: ByteWriter, start: number): void {
    reportSeparator(
      this.writing,
      () => bytes.toString(undefined, start, length),
      this.line,
      "REPLACE the line ends first",
    );
  }

  private fitted(value: Value, type: Type, width: number): Text | null {
    if (value === null) return null;
    if (value instanceof Typed) return this.fitted(value.value, value.type, width);
    const whole =
      value instanceof Text
        ? value
        : toText(value instanceof DateTime ? new DateTime(value.millis, UTC) : value, type);
    if (whole.byteLength <= width || unitsBetween(whole, whole.start, whole.end) <= width)
      return whole;
    const shorter =
      type.kind === "float" || type.kind === "double" ? rounded(value as number, width) : null;
    const { task, statement, partPath } = this.writing;
    const key = `too-wide ${shorter === null} ${statement}`;
    if (!task.warnings.repeats(key)) {
      task.warnings.add(key, {
        code: "too-wide",
        message: `${quote(whole.toString())} doesn't fit its ${width} columns, and was ${shorter ? "rounded" : "left out"}`,
        hint: "give the field more columns",
        statement,
        input: { file: partPath, line: this.line },
      });
    }
    return shorter;
  }
}

export function fixedWidthStorer(ranges: string, header = "NO_HEADER"): Storer {
  const columns = parseColumns(ranges);
  return {
    open(writing) {
      const { schema, continues } = writing;
      const printer = new FixedWidthPrinter(columns, writing);
      const type = rowType(writing);
      let names =
        header.toUpperCase() === "WRITE_HEADER" && schema && !continues
          ? storedNames(schema).map(text)
          : null;
      return writeTuples(writing, (out, tuple) => {
        if (names) printer.print(out, names, looseTuple);
        names = null;
        printer.print(out, tuple, type);
      });
    },
  };
}
