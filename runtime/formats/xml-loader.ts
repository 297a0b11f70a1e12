import { fail, quote, type RowPosition } from "../errors.js";
import { buildText, ByteWriter, text } from "../values/byte-writer.js";
import { sameBytes, Text } from "../values/text.js";
import type { Tuple } from "../values/value.js";
import type { Loader } from "./format.js";
import { LONGEST_LINE } from "./line-scanner.js";
import { Lines } from "./lines.js";
import { TupleSource } from "./tuple-source.js";

const TAG_START = 0x3c;
const TAG_END = 0x3e;
const SLASH = 0x2f;
const SPACE = 0x20;

/** Finds the outermost elements of one name, in lines whose angle brackets are marked. */
class ElementFinder {
  /** Where the element that is being read started, if it has gone on past that line. */
  startedAt: RowPosition | undefined;
  private depth = 0;
  /** The change of depth that the tag being read will make, or 0 outside a tag of this name. */
  private tag = 0;
  /** The element's earlier lines, and where it starts in the current one. */
  private readonly held = new ByteWriter();
  private start = 0;
  /** The latest mark looked at, or -1 between lines. */
  private mark = -1;

  constructor(
    private readonly lines: Lines,
    private readonly name: Text,
  ) {}

  next(): Tuple | null {
    const { lines } = this;
    const { bytes, marks } = lines.scanner;
    for (;;) {
      if (this.mark < 0) {
        if (!lines.next()) return null;
        this.mark = lines.first;
        this.start = lines.start;
      }
      while (++this.mark < lines.last) {
        const at = marks[this.mark];
        if (bytes[at] === TAG_START) this.startTag(at);
        else if (this.tag !== 0 && this.endTag(at)) return [this.element(at + 1)];
      }
      this.mark = -1;
      if (this.depth > 0 || this.tag !== 0) this.holdLine();
    }
  }

  private startTag(at: number): void {
    const { name } = this;
    const { bytes, view } = this.lines.scanner;
    const closes = bytes[at + 1] === SLASH;
    const nameStart = at + (closes ? 2 : 1);
    const after = nameStart + name.byteLength;
    if (after > this.lines.end || (closes && this.depth === 0)) return;
    if (bytes[after] > SPACE && bytes[after] !== TAG_END && bytes[after] !== SLASH) return;
    if (!sameBytes(view, nameStart, name.view, name.start, name.byteLength)) return;
    this.tag = closes ? -1 : 1;
    if (this.depth === 0) this.start = at;
  }

  /** Whether the tag ends the element. */
  private endTag(at: number): boolean {
    if (this.lines.scanner.bytes[at - 1] !== SLASH) this.depth += this.tag;
    this.tag = 0;
    return this.depth === 0;
  }

  private holdLine(): void {
    const { held, lines } = this;
    this.startedAt ??= lines.position();
    held.appendPart(lines.scanner, this.start, lines.end);
    // Line ends are dropped, but inside a tag they separate attributes.
    if (this.tag !== 0) held.byte(SPACE);
    if (held.length > LONGEST_LINE)
      fail(
        "record-too-long",
        `the element that starts in line ${this.startedAt.line} has more than ${LONGEST_LINE >> 20} MB`,
      );
  }

  private element(end: number): Text {
    const { held } = this;
    const { scanner } = this.lines;
    if (!this.startedAt) return new Text(scanner.bytes, scanner.view, this.start, end);
    const out = buildText();
    out.appendPart(held, 0, held.length);
    out.appendPart(scanner, this.start, end);
    held.length = 0;
    this.startedAt = undefined;
    return out.take();
  }
}

export function xmlLoader(name: string): Loader {
  if (!/^[^\s<>/]+$/.test(name))
    fail("bad-argument", `${quote(name)} is not the name of an XML element`);
  return {
    // From the middle of a file there is no telling whether an element is inside another.
    splittable: false,
    async *read(input, reading) {
      let finder: ElementFinder | undefined;
      for await (const lines of Lines.read(input, reading, {
        delimiter: TAG_START,
        quote: TAG_END,
      })) {
        const elements = (finder ??= new ElementFinder(lines, text(name)));
        yield new TupleSource(
          () => elements.next(),
          null,
          () => lines.position(),
        );
      }
      if (!finder?.startedAt) return;
      const { task, statement } = reading;
      task.warnings.add(`unclosed-element ${statement}`, {
        code: "unclosed-element",
        message: `a <${name}> is never closed, and was dropped with all that follows it`,
        hint: "close the element, or look for a file that was cut short",
        statement,
        input: finder.startedAt,
      });
    },
  };
}
