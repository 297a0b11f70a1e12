import { quote, type RowPosition } from "../errors.js";
import type { ByteInput } from "../files/file-system.js";
import { sameBytes, Text, textFromBytes } from "../values/text.js";
import type { Reading } from "./format.js";
import { type Description, InputFaults, plainName } from "./input-faults.js";
import { CR, LF, LineScanner } from "./line-scanner.js";
import { inputFromStart } from "./ranged-input.js";

export interface LineSyntax {
  /** The bytes that the scanner marks besides line ends. */
  readonly delimiter?: number;
  readonly quote?: number;
  /** Whether the delimiter separates fields, so that a header can be recognised. */
  readonly delimited?: boolean;
  /** Whether to skip each file's first line, and every line that repeats it. */
  readonly skipsHeader?: boolean;
}

async function firstLine(reading: Reading): Promise<Text | undefined> {
  const input = inputFromStart(reading.readRange, reading.file.size);
  for await (const scanner of LineScanner.read(input, { ...reading, start: 0, end: 0 }, LF)) {
    return textFromBytes(scanner.bytes.subarray(scanner.start, scanner.marks[1]));
  }
  return undefined;
}

/** Steps through the lines of a block, for the formats that cut them up themselves. */
export class Lines {
  /** Within the block, from 1. */
  number = 0;
  start = 0;
  end = 0;
  /** The marks before the line and at its end. */
  first = 0;
  last = 0;
  validUtf8 = true;
  /** Whether the next line continues a row, and so can't be a header. */
  midRow = false;
  readonly faults: InputFaults;

  private constructor(
    readonly scanner: LineScanner,
    private readonly reading: Reading,
    private readonly syntax: LineSyntax,
    private header: Text | undefined,
  ) {
    this.faults = new InputFaults(
      scanner,
      reading,
      (syntax.delimited ? syntax.delimiter : LF) ?? LF,
    );
  }

  /** Yields the same object once for each block. */
  static async *read(
    input: ByteInput,
    reading: Reading,
    syntax: LineSyntax,
  ): AsyncGenerator<Lines> {
    const { delimiter = LF, skipsHeader = false } = syntax;
    const header = skipsHeader && reading.start > 0 ? await firstLine(reading) : undefined;
    let lines: Lines | undefined;
    for await (const scanner of LineScanner.read(input, reading, delimiter, syntax.quote)) {
      lines ??= new Lines(scanner, reading, syntax, header);
      yield lines.begin();
    }
  }

  /** Goes to the start of the scanner's new block. */
  begin(): this {
    this.number = 0;
    this.validUtf8 = this.scanner.isUtf8();
    this.faults.checkHead(this.syntax.skipsHeader ? 1 : 0);
    return this;
  }

  next(): boolean {
    const { bytes, marks, lineEnds, lineCount } = this.scanner;
    do {
      if (this.number === lineCount) return false;
      const before = this.number === 0 ? 0 : lineEnds[this.number - 1];
      const afterCrLf = bytes[marks[before]] === CR && bytes[marks[before] + 1] === LF;
      this.first = afterCrLf ? before + 1 : before;
      this.last = lineEnds[this.number++];
      this.start = marks[this.first] + 1;
      this.end = marks[this.last];
    } while (this.syntax.skipsHeader && !this.midRow && this.isHeader());
    if (!this.validUtf8) this.faults.checkEncoding(this.number, this.start, this.end);
    return true;
  }

  /** The length of the lines that may have to be skipped, or -1. */
  get headerLength(): number {
    return this.header?.byteLength ?? -1;
  }

  private isHeader(): boolean {
    const header = (this.header ??= this.takeHeader());
    const length = this.end - this.start;
    return (
      length === header.end && sameBytes(header.view, 0, this.scanner.view, this.start, length)
    );
  }

  /** Fields go by position, so a header with the schema's names in another order is a sign of trouble. */
  private takeHeader(): Text {
    const header = this.text().copy();
    const cells = header
      .toString()
      .split(String.fromCharCode(this.syntax.delimiter ?? LF))
      .map(plainName);
    const names = this.reading.schema?.map(([name]) => plainName(name)) ?? [];
    const moved = names.findIndex((name, i) => name && name !== cells[i] && cells.includes(name));
    if (moved >= 0) {
      this.explain("column-order", () => ({
        message: `the header ${quote(header.toString())} has \`${this.reading.schema?.[moved][0]}\` in another place than the schema`,
        hint: "declare the fields in the file's order, since they are read by position",
      }));
    }
    return header;
  }

  text(): Text {
    return new Text(this.scanner.bytes, this.scanner.view, this.start, this.end);
  }

  position(): RowPosition {
    return this.faults.position(this.number);
  }

  checkBlank(effect?: string): boolean {
    return this.faults.checkBlank(this.number, this.start, this.end, effect);
  }

  /** Reports what is wrong with the current line. */
  explain(code: string, describe: () => Description): void {
    this.faults.explain(this.number, code, describe);
  }
}
