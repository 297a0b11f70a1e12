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

const spelled = (delimiter: string) => JSON.stringify(delimiter).slice(1, -1);

function otherDelimiter(delimiter: string): Description {
  return {
    message: `the line has \`${spelled(delimiter)}\` between its fields, not the loader's delimiter`,
    hint: `give the loader '${spelled(delimiter)}' as its first argument`,
  };
}

function conversionHint(value: string, { kind }: Type): string {
  if (NULL_WORD.test(value)) return "leave the field empty where a value is missing";
  if (kind === "datetime") return "load it as a chararray, and give ToDate the date's pattern";
  if (!/^\s*[+-]?[\d.,' ]*\d,\d[\d.,]*\s*$/.test(value))
    return "load it as a chararray, or correct it";
  return "numbers take a decimal point and no grouping: load it as a chararray, REPLACE and cast";
}

/** Whether a line has the schema's names, or words above the next line's numbers and dates. */
function isHeader(cells: string[], next: string[] | undefined, schema: Schema): boolean {
  const plain = (name: string | null) => name?.toLowerCase().replace(/[\W_]/g, "");
  const named = schema.filter(([name], i) => cells[i] && plain(name) === plain(cells[i]));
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

  /** Reports what is wrong with a line as a whole, unless that is known. */
  explain(line: number, code: string, describe: () => Description): void {
    if (this.scanner.linesBefore + line <= this.explained) return;
    this.explained = this.scanner.linesBefore + line;
    this.report(line, code, describe);
  }

  /** Looks for titles and a header at the start of a file, after the lines that the loader skips. */
  checkHead(skipped: number): void {
    const { bytes, start, end, linesBefore } = this.scanner;
    const { schema } = this.reading;
    if (this.reading.start > 0 || linesBefore > 0 || this.delimiter === LF) return;
    const head = bytes.toString(undefined, start, Math.min(end, start + HEAD_BYTES));
    const lines = head.split(/\r\n?|\n/, HEAD_LINES).slice(skipped, -1);
    const rows = lines.map((line) =>
      line.replaceAll('"', "").split(String.fromCharCode(this.delimiter)),
    );
    if (!schema) {
      const other = [...USUAL_DELIMITERS].find((delimiter) => {
        const widths = new Set(lines.map((line) => line.split(delimiter).length));
        return widths.size === 1 && !widths.has(1);
      });
      if (!other || rows.length < 2 || rows.some((cells) => cells.length > 1)) return;
      return this.report(skipped + 1, "other-delimiter", () => otherDelimiter(other));
    }
    const first = this.width > 1 ? rows.findIndex((cells) => cells.filter(Boolean).length > 1) : 0;
    if (!rows[first] || !isHeader(rows[first], rows[first + 1], schema)) return;
    for (let i = 0; i < first; i++) {
      this.explain(skipped + i + 1, "title-line", () => ({
        message: `${quote(lines[i])} stands above the header, and was read as a row`,
        hint: "remove the lines above the header",
      }));
    }
    this.explain(skipped + first + 1, "header-line", () => ({
      message: `${quote(lines[first])} looks like a header, and was read as a row`,
      hint: "remove it, FILTER it out, or use CSVExcelStorage with 'SKIP_INPUT_HEADER'",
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

  blankLine(line: number): void {
    this.explain(line, "blank-line", () => ({
      message: "a blank line was read as a row without values",
      hint: "remove it, or FILTER it out",
    }));
  }

  wrongWidth(line: number, start: number, end: number, fields: number): void {
    const { width } = this;
    if (start === end) return this.blankLine(line);
    if (fields > width) {
      return this.report(line, "long-row", () => ({
        message: `a line has ${fields} fields, and was cut to the schema's ${width}`,
        hint: "declare every field, or look for a delimiter inside a value",
      }));
    }
    const other = this.findOtherDelimiter(start, end);
    if (other) return this.explain(line, "other-delimiter", () => otherDelimiter(other));
    this.report(line, "short-row", () => ({
      message: `a line has ${fields} of the schema's ${width} fields, and was padded with nulls`,
      hint: "check the delimiter and the schema, or look for a title or a line end inside a value",
    }));
  }

  /** A delimiter that would give the line enough fields. */
  private findOtherDelimiter(start: number, end: number): string | undefined {
    const { bytes } = this.scanner;
    for (const other of USUAL_DELIMITERS) {
      const byte = other.charCodeAt(0);
      let fields = 1;
      for (let at = start; at < end; at++) fields += +(bytes[at] === byte);
      if (fields >= this.width && byte !== this.delimiter) return other;
    }
    return undefined;
  }

  badValue(line: number, column: number, field: Text, type: Type): void {
    if (field.byteLength === 0 || this.scanner.linesBefore + line <= this.explained) return;
    const name = `\`${this.reading.schema?.[column]?.[0] ?? `$${column}`}\``;
    const describe = () => ({
      message: `${quote(field.toString())} in ${name} doesn't convert to ${type.kind}, so it became null`,
      hint: conversionHint(field.toString(), type),
    });
    this.report(line, "bad-value", describe, name);
  }
}
