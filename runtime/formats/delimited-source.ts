import type { RowPosition } from "../errors.js";
import { heap } from "../kernel/heap.js";
import { wellFormed } from "../values/byte-writer.js";
import type { Long } from "../values/long.js";
import { double, int, long } from "../values/scalar-types.js";
import { columnViews, type Text } from "../values/text.js";
import type { LooseTuple, Type, Value } from "../values/value.js";
import type { Reading, Source } from "./format.js";
import { InputFaults } from "./input-faults.js";
import { CR, LF, type LineScanner, QUOTE } from "./line-scanner.js";

const RUN = 32;
const RUN_WORDS = RUN + 1;

/** The fields of scanned lines. Field n of a line lies between the marks `first + n` and the next. */
export class DelimitedSource implements Source {
  private readonly kernel = heap().text;
  private marks: Int32Array;
  private readonly lineEnds: Int32Array;
  private line = 0;
  private lineCount = 0;
  private first = 0;
  private last = 0;
  private validUtf8 = true;
  private hasQuotes = false;
  /** One view for each column, moved from row to row. */
  private views: Text[];
  /** For each column as integers and as decimals, a run as in kernel/source/columns.ts. */
  private readonly numbers: Float64Array;
  /** The number of fields that a line should have, or 0 if any will do. */
  private readonly width: number;
  /** The width of the lines that need no closer look: -1 for any, and 0 in a suspect block. */
  private cleanWidth = 0;
  private readonly faults: InputFaults;

  constructor(
    private readonly scanner: LineScanner,
    reading: Reading,
    private readonly delimiter: number,
    /** Whole lines have no nulls: a blank one is an empty text. */
    private readonly wholeLines: boolean,
  ) {
    this.marks = scanner.marks;
    this.numbers = scanner.numbers(2 * (reading.schema?.length ?? 0) * RUN_WORDS);
    this.views = columnViews(scanner, reading.schema?.length);
    this.lineEnds = scanner.lineEnds;
    this.width = wholeLines ? 0 : (reading.schema?.length ?? 0);
    this.faults = new InputFaults(scanner, reading, delimiter);
  }

  /** Goes to the start of the scanner's new block. */
  begin(): this {
    const { scanner } = this;
    if (this.views[0].view !== scanner.view) this.views = columnViews(scanner, this.views.length);
    for (let i = 0; i < this.numbers.length; i += RUN_WORDS) this.numbers[i] = 0;
    this.marks = scanner.marks;
    this.lineCount = scanner.lineCount;
    this.line = this.last = 0;
    this.validUtf8 = scanner.isUtf8();
    this.hasQuotes = this.delimiter !== LF && scanner.has(QUOTE);
    this.cleanWidth =
      this.validUtf8 && !this.hasQuotes && !scanner.hasReturns ? this.width || -1 : 0;
    this.faults.checkHead(0);
    return this;
  }

  advance(): boolean {
    return this.scanner.advance() && !!this.begin();
  }

  next(): boolean {
    const { line } = this;
    if (line === this.lineCount) return false;
    this.first = this.last;
    this.last = this.lineEnds[line];
    this.line = line + 1;
    if (this.last - this.first !== this.cleanWidth && this.cleanWidth >= 0) this.unusualLine();
    return true;
  }

  private unusualLine(): void {
    const { marks, line, faults } = this;
    const { bytes } = this.scanner;
    const before = marks[this.first];
    if (bytes[before] === CR && bytes[before + 1] === LF) this.first++;
    const { first, last } = this;
    const start = marks[first] + 1;
    if (!this.validUtf8) faults.checkEncoding(line, start, marks[last]);
    const fits = this.width === 0 || last - first === this.width;
    if (this.hasQuotes) faults.checkQuotes(line, first, last, fits);
    if (!fits) faults.wrongWidth(line, start, marks[last], last - first);
  }

  position(): RowPosition {
    return this.faults.position(this.line);
  }

  int(column: number): number | null {
    const value = this.plainNumber(2 * column);
    return value === (value | 0) ? value | 0 : this.value(column, int);
  }

  long(column: number): Long | null {
    const value = this.plainNumber(2 * column);
    return value === value ? value : this.value(column, long);
  }

  double(column: number): number | null {
    const value = this.plainNumber(2 * column + 1);
    return value === value ? value : this.value(column, double);
  }

  /** NaN unless the field is a plain integer or, for an odd index, a plain decimal. */
  private plainNumber(index: number): number {
    const { line, numbers } = this;
    const run = index * RUN_WORDS;
    const isReady = run < numbers.length && line <= numbers[run];
    return isReady ? numbers[run + 1 + (line & (RUN - 1))] : this.convertAhead(index);
  }

  private convertAhead(index: number): number {
    const { line, marks, lineEnds, lineCount } = this;
    if (index * RUN_WORDS >= this.numbers.length) return NaN;
    const run = this.numbers.byteOffset + 8 * RUN_WORDS * index;
    return this.kernel.convertRun(
      run,
      index,
      line,
      lineCount,
      +this.scanner.hasReturns,
      marks.byteOffset,
      lineEnds.byteOffset,
    );
  }

  text(column: number): Text | null {
    const field = this.bytearray(column);
    // V8 tests a bare field for every kind of falsy value.
    return this.validUtf8 === true || field === null ? field : wellFormed(field);
  }

  bytearray(column: number): Text | null {
    const mark = this.first + column;
    if (mark >= this.last) return null;
    const start = this.marks[mark] + 1;
    const end = this.marks[mark + 1];
    if (start === end && !this.wholeLines) return null;
    const view = column < this.views.length ? this.views[column] : this.addViews(column);
    view.start = start;
    view.end = end;
    return view;
  }

  private addViews(column: number): Text {
    return (this.views = columnViews(this.scanner, 2 * column))[column];
  }

  value<T extends NonNullable<Value>>(column: number, type: Type<T>): T | null {
    const field = this.bytearray(column);
    if (field === null) return null;
    const value = type.parse(field);
    if (value === null) this.faults.badValue(this.line, column, field, type);
    return value;
  }

  row(): LooseTuple {
    const fields = [];
    for (let i = 0; i < this.last - this.first; i++) fields.push(this.bytearray(i));
    return fields;
  }
}
