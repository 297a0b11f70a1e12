import { ByteWriter, text } from "../../values/byte-writer.js";
import type { Long } from "../../values/long.js";
import { printDouble, printLong } from "../../values/print-numbers.js";
import type { Text } from "../../values/text.js";
import type { Type, Value } from "../../values/value.js";
import type { Writing } from "../format.js";
import { CR, LF, QUOTE } from "../line-scanner.js";
import { type BufferedSink, FLUSH_BYTES, reportSeparator } from "../part-writer.js";

interface CsvStyle {
  readonly delimiter: number;
  /** Whether a line end is a reason to quote a field. */
  readonly multiline: boolean;
  readonly lineEnds: "UNIX" | "WINDOWS" | "NOCHANGE";
  /** Written before the first row. */
  readonly header: readonly string[] | null;
}

const NEEDS_QUOTES = 1;
const LINE_END = 2;

/** Prints each field as it is, and goes back to quote the few that need it. */
export class CsvSink implements BufferedSink {
  rows = 0;
  private readonly out = new ByteWriter(FLUSH_BYTES + 4096);
  private readonly raw = new ByteWriter();
  private readonly special = new Uint8Array(256);
  private rowStart = 0;
  private lastIsNull = false;

  constructor(
    private readonly style: CsvStyle,
    private readonly writing: Writing,
    private readonly passOn: (bytes: Buffer) => void,
  ) {
    this.special[LF] = this.special[CR] = style.multiline ? NEEDS_QUOTES : LINE_END;
    this.special[QUOTE] = this.special[style.delimiter] = NEEDS_QUOTES;
    if (!style.header) return;
    for (const name of style.header) this.text(text(name));
    this.endLine();
  }

  int(value: number | null): void {
    this.long(value);
  }

  long(value: Long | null): void {
    const start = this.out.length;
    if (value !== null) printLong(this.out, value);
    this.endField(start, value === null);
  }

  double(value: number | null): void {
    const start = this.out.length;
    if (value !== null) printDouble(this.out, value);
    this.endField(start, value === null);
  }

  text(value: Text | null): void {
    const start = this.out.length;
    if (value !== null) this.out.append(value);
    this.endField(start, value === null);
  }

  value(value: Value, type: Type): void {
    const start = this.out.length;
    if (value !== null) type.print(this.out, value);
    this.endField(start, value === null);
  }

  private endField(start: number, isNull: boolean): void {
    const { out, special } = this;
    const { bytes, length } = out;
    let found = 0;
    for (let at = start; at < length; at++) found |= special[bytes[at]];
    if (found !== 0) this.rewrite(start, found);
    out.byte(this.style.delimiter);
    this.lastIsNull = isNull;
  }

  private rewrite(start: number, found: number): void {
    const { out, raw } = this;
    const { lineEnds, header } = this.style;
    raw.length = 0;
    raw.appendPart(out, start, out.length);
    if (found & LINE_END) {
      const line = this.rows + (header ? 2 : 1);
      reportSeparator(
        this.writing,
        () => raw.written().toString(),
        line,
        "store with 'YES_MULTILINE', which quotes line ends",
      );
    }
    out.length = start;
    if (found & NEEDS_QUOTES) out.byte(QUOTE);
    const { bytes, length } = raw;
    for (let at = 0; at < length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) out.byte(QUOTE);
      else if (byte === LF && lineEnds === "WINDOWS" && bytes[at - 1] !== CR) out.byte(CR);
      else if (byte === CR && lineEnds === "UNIX" && at + 1 < length && bytes[at + 1] === LF)
        continue;
      out.byte(byte);
    }
    if (found & NEEDS_QUOTES) out.byte(QUOTE);
  }

  private endLine(isRow = false): void {
    const { out } = this;
    if (out.length > this.rowStart) out.length--;
    // Piggybank adds the CR to the last field's text, which a null and the header don't get.
    if (this.style.lineEnds === "WINDOWS" && isRow && !this.lastIsNull) out.byte(CR);
    out.byte(LF);
    this.rowStart = out.length;
  }

  endRow(): void {
    this.endLine(true);
    this.rows++;
    if (this.out.length >= FLUSH_BYTES) this.flush();
  }

  flush(): void {
    if (this.rows > 0) this.passOn(this.out.written());
    this.out.length = this.rowStart = 0;
  }
}
