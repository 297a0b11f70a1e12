// What is wrong with text files as people save them. The rows stay Pig's, and each cause is named.
import { type Problem, quote, type RowPosition } from "../errors.js";
import { isWellFormed, text } from "../values/byte-writer.js";
import { Text } from "../values/text.js";
import type { Schema, Type } from "../values/value.js";
import type { Warning } from "../warnings.js";
import type { Reading } from "./format.js";
import { LF, type LineScanner, QUOTE } from "./line-scanner.js";

export type Description = Pick<Problem, "message" | "hint">;

const USUAL_DELIMITERS = "\t,;|\x01";
/** How far into a file a header is looked for. */
const HEAD_LINES = 10;
const HEAD_BYTES = 16 * 1024;
const NULL_WORD = /^\s*(n\/?a|null|none|nan|\\N|-|\?)?\s*$/i;

function conversionHint(value: string, type: Type): string {
  const bare = value.replace(/^[\s"]+|[\s"]+$/g, "");
  if (NULL_WORD.test(bare)) return "leave the field empty where a value is missing";
  if (type.parse(text(bare)) !== null) return "remove the spaces or quotes around it";
  if (type.kind === "datetime") return "load it as a chararray, and give ToDate the date's pattern";
  const hint = "load it as a chararray, or correct it";
  return /\d,\d/.test(value) ? `numbers take a decimal point and no grouping: ${hint}` : hint;
}

export const plainName = (name: string | null) => name?.toLowerCase().replace(/[\W_]/g, "");

/** Whether a line has the schema's names, or words above the next line's numbers and dates. */
function isHeader(cells: string[], next: string[] | undefined, schema: Schema): boolean {
  const named = schema.filter(([name]) => name && cells.map(plainName).includes(plainName(name)));
  if (named.length > 1 && named.length * 2 >= schema.length) return true;
  const converts = (row: string[]) =>
    schema.some(
      ([, type], i) => !type.kind.endsWith("array") && type.parse(text(row[i] ?? "")) !== null,
    );
  const isWord = (_: unknown, i: number) => /^\D/.test(cells[i] ?? "") && !NULL_WORD.test(cells[i]);
  return next !== undefined && schema.every(isWord) && !converts(cells) && converts(next);
}

/** Reports the faults of one part of a file. Lines are numbered from 1 within the scanner's block. */
export class InputFaults {
  private readonly known = new Map<string, Warning | undefined>();
  /** The lines up to this one have a reported cause, of which further faults are mere effects. */
  private explained = 0;
  private otherDelimiter: string | undefined;
  private readonly width: number;

  constructor(
    private readonly scanner: LineScanner,
    private readonly reading: Reading,
    /** LF if the format has none. */
    private readonly delimiter: number,
  ) {
    this.width = reading.schema?.length ?? 0;
  }

  position(line: number): RowPosition {
    const { firstOffset, linesBefore } = this.scanner;
    return { file: this.reading.file.path, offset: firstOffset, line: linesBefore + line };
  }

  /** Faults with one subject are counted together. */
  report(line: number, code: string, describe: () => Description, subject = code): void {
    const known = this.known.get(subject);
    if (known) return void known.count++;
    const { statement, task } = this.reading;
    const key = `${code} ${subject} ${statement}`;
    task.warnings.add(key, { code, ...describe(), statement, input: this.position(line) });
    this.known.set(subject, task.warnings.byKey.get(key));
  }

  private isExplained(line: number): boolean {
    return this.scanner.linesBefore + line <= this.explained;
  }

  /** Reports what is wrong with a line as a whole, unless that is known. */
  explain(line: number, code: string, describe: () => Description): void {
    if (this.isExplained(line)) return;
    this.explained = this.scanner.linesBefore + line;
    this.report(line, code, describe);
  }

  /** The block's first lines. */
  sample(): string[] {
    const { bytes, start, end } = this.scanner;
    const head = bytes.toString(undefined, start, Math.min(end, start + HEAD_BYTES));
    return head.split(/\r\n?|\n/, HEAD_LINES).slice(0, -1);
  }

  /** A delimiter that, unlike the loader's, gives enough fields in most lines. Empty if there is none. */
  private findOtherDelimiter(): string {
    const lines = this.sample().filter(Boolean);
    const fits = (delimiter: string) => {
      const widths = lines.map((line) => line.split(delimiter).length);
      if (this.width > 0)
        return widths.filter((width) => width >= this.width).length * 2 > lines.length;
      return lines.length > 1 && widths.every((width) => width > 1 && width === widths[0]);
    };
    const own = String.fromCharCode(this.delimiter);
    const isUsed = this.width > 0 ? fits(own) : lines.some((line) => line.includes(own));
    return isUsed ? "" : ([...USUAL_DELIMITERS].find(fits) ?? "");
  }

  private blamesDelimiter(line: number): boolean {
    const other = (this.otherDelimiter ??= this.findOtherDelimiter());
    if (!other) return false;
    this.explain(line, "other-delimiter", () => {
      if (/^[[\s]*\{\s*"/.test(this.sample()[0]))
        return {
          message: "this file holds JSON",
          hint: "load it USING JsonLoader('name:type, ...')",
        };
      const spelled = JSON.stringify(other).slice(1, -1);
      return {
        message: `this file has \`${spelled}\` between its fields, not the loader's delimiter`,
        hint: `use PigStorage('${spelled}') or CSVExcelStorage('${spelled}')`,
      };
    });
    return true;
  }

  /** Looks for titles and a header at the start of a file, after the lines that the loader skips. */
  checkHead(skipped: number): void {
    const { schema, start } = this.reading;
    if (start > 0 || this.scanner.linesBefore > 0 || this.delimiter === LF) return;
    if (this.blamesDelimiter(skipped + 1) || !schema) return;
    const lines = this.sample().slice(skipped);
    const rows = lines.map((line) =>
      line.replaceAll('"', "").split(String.fromCharCode(this.delimiter)),
    );
    const first = this.width > 1 ? rows.findIndex((cells) => cells.filter(Boolean).length > 1) : 0;
    if (!rows[first]) return;
    const hasHeader = isHeader(rows[first], rows[first + 1], schema);
    const startsOddly =
      rows[0].length < this.width || schema[0][1].parse(text(rows[0][0])) === null;
    for (let i = 0; i < first && (hasHeader || (startsOddly && /^\D/.test(rows[0][0]))); i++) {
      this.explain(skipped + i + 1, "title-line", () => ({
        message: `${quote(lines[i])} looks like a title, and was read as a row`,
        hint: "remove the lines above the table",
      }));
    }
    if (hasHeader) {
      this.explain(skipped + first + 1, "header-line", () => ({
        message: `${quote(lines[first])} looks like a header, and was read as a row`,
        hint: "remove it, FILTER it out, or use CSVExcelStorage with 'SKIP_INPUT_HEADER'",
      }));
    }
    const isNumberAsDate = (cell: string, i: number) =>
      schema[i]?.[1].kind === "datetime" && /^\d{5,}$/.test(cell);
    const dated = rows.findIndex((cells) => cells.some(isNumberAsDate));
    if (dated < 0) return;
    this.report(skipped + dated + 1, "number-as-date", () => ({
      message: `${quote(lines[dated])} has a plain number for a datetime, which is read as a year`,
      hint: "write dates as 2021-03-04, or load the number and convert it with ToDate",
    }));
  }

  checkEncoding(line: number, start: number, end: number): void {
    const { bytes, view } = this.scanner;
    if (this.delimiter >= 0x80 || isWellFormed(new Text(bytes, view, start, end))) return;
    this.report(line, "not-utf8", () => ({
      message: "a line has bytes that aren't UTF-8, which a chararray holds as U+FFFD",
      hint: "save the file as UTF-8, as with `iconv -f WINDOWS-1252 -t UTF-8`",
    }));
  }

  /** For a format that knows no quoting. The line's fields lie between the marks `first` and `last`. */
  checkQuotes(line: number, first: number, last: number, hasRightWidth: boolean): void {
    const { bytes, marks } = this.scanner;
    // A line of prose can be a quotation.
    if (last - first === 1 && hasRightWidth) return;
    for (let mark = first; mark < last; mark++) {
      if (bytes[marks[mark] + 1] !== QUOTE) continue;
      const closed = marks[mark + 1] - marks[mark] > 2 && bytes[marks[mark + 1] - 1] === QUOTE;
      if (closed || !hasRightWidth) {
        return this.explain(line, "quoted-field", () => ({
          message: "a field is in quotes, which PigStorage reads as ordinary characters",
          hint: "load the file USING CSVExcelStorage(), which knows quoting",
        }));
      }
    }
  }

  /** Reports a line that has nothing but spaces, and says whether it is one. */
  checkBlank(line: number, start: number, end: number, effect = "read as a row"): boolean {
    while (this.scanner.bytes[start] === 0x20) start++;
    if (start < end) return false;
    this.explain(line, "blank-line", () => ({
      message: `a blank line was ${effect}`,
      hint: "remove the blank lines",
    }));
    return true;
  }

  wrongWidth(line: number, start: number, end: number, fields: number): void {
    const { width } = this;
    if (this.checkBlank(line, start, end) || this.isExplained(line) || this.blamesDelimiter(line))
      return;
    const isShort = fields < width;
    this.report(line, isShort ? "short-row" : "long-row", () => ({
      message: `the schema has ${width} fields, but a line has ${fields} and was ${isShort ? "padded with nulls" : "cut"}`,
      hint:
        !isShort && this.scanner.bytes[end - 1] === this.delimiter
          ? "remove the delimiter at the line's end"
          : "compare the schema with the file, and look for a delimiter or line end inside a value",
    }));
  }

  badValue(line: number, column: number, field: Text, type: Type): void {
    if (field.byteLength === 0 || this.isExplained(line)) return;
    const name = `\`${this.reading.schema?.[column]?.[0] ?? `$${column}`}\``;
    const describe = () => ({
      message: `${quote(field.toString())} in ${name} doesn't convert to ${type.kind}, so it became null`,
      hint: conversionHint(field.toString(), type),
    });
    this.report(line, "bad-value", describe, name);
  }
}
