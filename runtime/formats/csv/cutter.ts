import { PigError, type RowPosition } from "../../errors.js";
import { buildText, ByteWriter } from "../../values/byte-writer.js";
import type { Cutter, Spans } from "../field-source.js";
import { LF, LONGEST_LINE, QUOTE } from "../line-scanner.js";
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
  /** The open row's bytes so far. */
  private readonly held = new ByteWriter();

  constructor(
    private readonly lines: Lines,
    private readonly dialect: Dialect,
    /** The number of fields that a row should have, or 0 if any will do. */
    private readonly width: number,
  ) {}

  cut(row: Spans): boolean {
    if (this.open) return this.continueRow(row, this.open);
    const { lines } = this;
    const { bytes, marks } = lines.scanner;
    const { last } = lines;
    let start = lines.start;
    for (let mark = lines.first + 1; mark <= last; start = marks[mark++] + 1) {
      const at = marks[mark];
      if (bytes[at] !== QUOTE) {
        row.add(start, at);
        continue;
      }
      do mark++;
      while (mark < last && bytes[marks[mark]] !== QUOTE);
      const closing = marks[mark];
      if (
        at === start &&
        mark < last &&
        marks[mark + 1] === closing + 1 &&
        bytes[closing + 1] !== QUOTE
      ) {
        row.add(start + 1, closing);
        mark++;
        continue;
      }
      const after = this.unquote(bytes, start, lines.end, false);
      if (this.unclosed && this.dialect.multiline) return this.openRow(row, start);
      if (this.unclosed) this.reportUnclosed();
      row.add(start, this.fieldEnd);
      while (marks[mark] > after) mark--;
      while (marks[mark] < after) mark++;
    }
    if (row.count !== this.width) this.checkWidth(row);
    if (!this.dialect.excel && start - 1 === row.offsets[2 * row.count - 2]) row.count--;
    return true;
  }

  private checkWidth(row: Spans): void {
    const { faults, number, start, end } = this.lines;
    if (this.width > 0) faults.wrongWidth(number, start, end, row.count);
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
    if (row.count !== this.width) this.checkWidth(row);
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
