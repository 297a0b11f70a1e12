import { PigError, type RowPosition } from "../../errors.js";
import { buildText, ByteWriter } from "../../values/byte-writer.js";
import { type Cutter, cutRun, NO_FIELD, type Run, type Spans } from "../cutter.js";
import { CR, LF, LONGEST_LINE, QUOTE } from "../line-scanner.js";
import type { Lines } from "../lines.js";

export interface Dialect {
  readonly delimiter: number;
  /** Whether a quoted field may go on in the next line. */
  readonly multiline: boolean;
  /** CSVLoader drops an empty last field, and knows no doubled quote outside quotes. */
  readonly excel: boolean;
}

/** A row whose quoted field goes on in the next line. */
interface OpenRow {
  readonly position: RowPosition;
  count: number;
  fieldStart: number;
}

function shift({ offsets, count }: Spans, distance: number): void {
  for (let i = 0; i < 2 * count; i++) offsets[i] += distance;
}

/** Cuts lines that have their delimiters and quotes marked. Quotes are removed in place. */
export class CsvCutter implements Cutter {
  /** Where the field that was last unquoted now ends, and whether its line ended inside quotes. */
  private fieldEnd = 0;
  private unclosed = false;
  private open: OpenRow | undefined;
  /** The number of fields in the latest row that had the right number, or 0 before that. */
  private usualWidth = 0;
  /** The open row's bytes so far. */
  private readonly held = new ByteWriter();

  constructor(
    private readonly lines: Lines,
    private readonly dialect: Dialect,
    /** The number of fields that a row should have, or 0 if any will do. */
    private readonly width: number,
  ) {}

  cutRun(): Run | undefined {
    const { lines, usualWidth } = this;
    if (usualWidth === 0 || this.open) return undefined;
    const run = cutRun("cutCsv", lines, 0, usualWidth, lines.headerLength);
    if (!this.dialect.excel) this.dropEmptyLastFields(run);
    return run;
  }

  private dropEmptyLastFields({ rows, width }: Run): void {
    const { scratch, bytes } = this.lines.scanner;
    for (let at = 2 * width - 2; at < 2 * width * rows; at += 2 * width) {
      if (bytes[scratch[at]] === LF || bytes[scratch[at]] === CR) scratch[at] = NO_FIELD;
    }
  }

  unescape = (bytes: Buffer, start: number, end: number): number => {
    this.unquote(bytes, start, end, true);
    return this.fieldEnd;
  };

  cut(row: Spans): boolean {
    if (this.open) return this.continueRow(row, this.open);
    const { start: lineStart, end, scanner } = this.lines;
    const endsEmpty = lineStart === end || scanner.bytes[end - 1] === this.dialect.delimiter;
    for (let start = lineStart; start <= end;) {
      const after = this.unquote(scanner.bytes, start, end, false);
      if (this.unclosed && this.dialect.multiline) return this.openRow(row, start);
      if (this.unclosed) this.reportUnclosed();
      row.add(start, this.fieldEnd);
      start = after + 1;
    }
    this.checkWidth(row);
    if (!this.dialect.excel && endsEmpty && !this.unclosed) row.count--;
    return true;
  }

  private checkWidth({ count }: Spans): void {
    const { faults, number, start, end } = this.lines;
    if (this.width > 0 && count !== this.width) faults.wrongWidth(number, start, end, count);
    // The rows of a run have one width, which without a schema CSVLoader's may not keep.
    else if (this.width > 0 || this.dialect.excel) this.usualWidth = count;
  }

  private reportUnclosed(): void {
    this.lines.explain("unclosed-quote", () => ({
      message: "a quote isn't closed on its line, so the field took the rest of the line",
      hint: "double a quote that is part of a value; if fields span lines, use CSVExcelStorage with 'YES_MULTILINE'",
    }));
  }

  /**
   * Unquotes one field, and gives the offset of what ends it. As in Piggybank, a quote in the middle
   * of a field starts quoting too, and text after the closing quote belongs to the field.
   */
  private unquote(bytes: Buffer, start: number, end: number, inQuotes: boolean): number {
    const { delimiter, excel } = this.dialect;
    let opened = inQuotes;
    let to = start;
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte === delimiter && !inQuotes) break;
      if (byte !== QUOTE) {
        bytes[to++] = byte;
      } else if (at + 1 < end && bytes[at + 1] === QUOTE && (opened || (excel && to > start))) {
        bytes[to++] = bytes[at++];
      } else {
        inQuotes = !inQuotes;
        if (inQuotes && opened) bytes[to++] = QUOTE;
        opened = true;
      }
    }
    this.fieldEnd = to;
    this.unclosed = inQuotes;
    return at;
  }

  /** Moves the row so far out of the block, which may end before the row does. */
  private openRow(row: Spans, fieldStart: number): false {
    const { start, scanner } = this.lines;
    this.held.length = 0;
    this.held.appendPart(scanner, start, this.fieldEnd);
    shift(row, -start);
    this.lines.midRow = true;
    this.open = {
      count: row.count,
      fieldStart: fieldStart - start,
      position: this.lines.position(),
    };
    return false;
  }

  private continueRow(row: Spans, open: OpenRow): boolean {
    const out = this.held;
    const { scanner, start, end } = this.lines;
    if (out.length > LONGEST_LINE) this.finish();
    let at = out.length;
    out.byte(LF);
    out.appendPart(scanner, start, end);
    row.count = open.count;
    for (let inQuotes = true; at <= out.length; inQuotes = false) {
      at = this.unquote(out.bytes, at, out.length, inQuotes) + 1;
      if (this.unclosed) {
        out.length = this.fieldEnd;
        open.count = row.count;
        return false;
      }
      row.add(open.fieldStart, this.fieldEnd);
      open.fieldStart = at;
    }
    this.open = undefined;
    this.lines.midRow = false;
    // The next such row reuses the buffer, and this one's values must last as long as the block.
    const kept = buildText();
    kept.appendPart(out, 0, out.length);
    shift(row, kept.take().start);
    row.use(kept);
    this.checkWidth(row);
    return true;
  }

  finish(): void {
    if (!this.open) return;
    throw new PigError({
      code: "unclosed-quote",
      message: "a quoted field starts here and is never closed",
      hint: "close the quote, or double it if it is part of the value",
      input: this.open.position,
    });
  }
}
