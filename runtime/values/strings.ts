// Texts to strings and back, for what does so on every row. A call into Node costs as much as
// converting a hundred bytes, so these make as few as they can.
import { STRINGS_KERNEL } from "../kernel/binaries.js";
import { heap, SCRATCH } from "../kernel/heap.js";
import { atEndOf, running, type Surroundings } from "../running.js";
import { buildText, text } from "./byte-writer.js";
import { addressOf, isAscii, SLACK, Text, unitsBetween } from "./text.js";

/** A string that a function keeps also keeps its window, so that is small. */
const WINDOW_BYTES = 2048;
/** Beyond these lengths, Node is faster. */
const LONGEST_DECODED = 512;
const LONGEST_ENCODED = 128;
/** So many texts that aren't ASCII are decoded on their own before a whole window is, as UTF-8. */
const MOST_STRAYS = 2;

/** The bytes from a text on, decoded together, since the next rows' texts are usually among them. */
export class StringWindow {
  readonly kernel = heap().kernel(STRINGS_KERNEL, { builtins: ["js-string"] });
  private start = 0;
  private decoded = "";
  /** The source may have been filled anew since, so a text is compared with this. */
  private readonly kept = new Text(heap().bytes, heap().view, 0, 0);
  /** Latin-1 is faster, and takes the binary data between texts, but is right only for ASCII. */
  private isUtf8 = false;
  private strays = 0;
  /** In UTF-8, an address in `kept` and the position in `decoded` that it has. */
  private counted = 0;
  private position = 0;

  /** Null if the text isn't in the window. */
  find(value: Text): string | null {
    const { view, start } = value;
    const count = value.end - start;
    const at = start - this.start;
    if (at < 0 || at + count > this.kept.byteLength) return null;
    const units = this.kernel.unitsIfKept(addressOf(view, start, count), at, count);
    if (units < 0) return null;
    if (this.isUtf8) return this.findUnits(at, count, units);
    if (units === count) return this.decoded.slice(at, at + count);
    return this.strays++ < MOST_STRAYS ? value.toString() : null;
  }

  private findUnits(at: number, count: number, units: number): string | null {
    const { kept, counted, position } = this;
    const start = kept.start + at;
    const first =
      start >= counted
        ? position + unitsBetween(kept, counted, start)
        : position - unitsBetween(kept, start, counted);
    this.counted = start + count;
    this.position = first + units;
    return this.position <= this.decoded.length ? this.decoded.slice(first, this.position) : null;
  }

  moveTo(value: Text): void {
    const { bytes, view, start } = value;
    let end = Math.min(start + WINDOW_BYTES, bytes.length - SLACK);
    // Half a character would make the whole string one of two-byte units.
    while (end > value.end && bytes[end] >> 6 === 2) end--;
    this.start = start;
    this.kept.start = this.kernel.keep(addressOf(view, start, end - start), end - start);
    this.kept.end = this.kept.start + end - start;
    this.isUtf8 = !isAscii(value);
    this.strays = this.position = 0;
    this.counted = this.kept.start;
    const { start: from, end: to } = this.kept;
    this.decoded = this.kept.bytes.toString(this.isUtf8 ? "utf8" : "latin1", from, to);
    // Positions can be counted only as far as the bytes are UTF-8.
    const damage = this.isUtf8 ? this.decoded.indexOf("\ufffd") : -1;
    if (damage >= 0) this.decoded = this.decoded.slice(0, damage);
  }
}

function stringWindow(): StringWindow {
  return (heap().strings ??= new StringWindow());
}

/** A move pays once four texts are found. Where they never are, one text in 256 tries again. */
const MOVE_COST = 256;
const FOUND_GAIN = 64;
const MOST_CREDIT = 4 * MOVE_COST;

/** Decodes one series of texts, such as an argument's, and moves the window only while that pays. */
export class StringReader {
  private credit = 0;

  stringOf(value: Text): string {
    if (value.byteLength > LONGEST_DECODED) return value.toString();
    const found = stringWindow().find(value);
    if (found === null) return this.missed(value);
    this.credit = Math.min(this.credit + FOUND_GAIN, MOST_CREDIT);
    return found;
  }

  private missed(value: Text): string {
    if (++this.credit < MOVE_COST) return value.toString();
    this.credit -= MOVE_COST;
    stringWindow().moveTo(value);
    return stringWindow().find(value) ?? value.toString();
  }
}

/** A faster `text`. It is apart so that only the bundles that need this kernel hold it. */
export function textOfString(value: string): Text {
  const { length } = value;
  if (length > LONGEST_ENCODED) return text(value);
  const end = stringWindow().kernel.encode(value, length, SCRATCH);
  const out = buildText();
  out.reserve(end - SCRATCH);
  out.keep(SCRATCH, end);
  return out.take();
}

/** Room in the heap for one text at a time, as a source has one view for each column. */
export class TextSlot {
  private room: { readonly task: Surroundings; readonly held: Text } | undefined;

  textOf(value: string): Text {
    const { length } = value;
    const room = this.room?.task === running.task ? this.room : this.takeRoom();
    if (!room || length > LONGEST_ENCODED) return text(value);
    const { held } = room;
    held.end = stringWindow().kernel.encode(value, length, held.start);
    return held;
  }

  private takeRoom() {
    const { task } = running;
    if (!task.space) return undefined;
    const start = task.space.take(3 * LONGEST_ENCODED);
    // The slot outlives the run, and mustn't keep its memory.
    atEndOf(task, () => (this.room = undefined));
    return (this.room = { task, held: new Text(heap().bytes, heap().view, start, start) });
  }
}
