// Texts to strings and back, for every row. Most of what either costs is the call into Node.
import { buildText, text } from "../values/byte-writer.js";
import { isAscii, type Text, textFromBytes } from "../values/text.js";

/** Up to this length, JavaScript does either without Node. */
const SHORT = 16;
/** Beyond this one, the call is the lesser part. */
const LONG = 256;
/** A string that a function keeps also keeps its window, so that is small. */
const WINDOW_BYTES = 2048;
/** A window that served fewer texts cost more than it saved, so the next is made only after a pause. */
const LEAST_USES = 4;
const PAUSE = 256;

/** Decodes the bytes that follow a text along with it, since the next rows' texts are usually there. */
export class StringWindow {
  private source: DataView | undefined;
  private start = 0;
  private decoded = "";
  /** The source may have been filled anew since, so a text is compared with this. */
  private readonly copy = textFromBytes(new Uint8Array(WINDOW_BYTES));
  private uses = 0;
  private pause = 0;

  stringOf(value: Text): string {
    const { view, start, end } = value;
    const length = end - start;
    if (length <= SHORT || length > LONG) return value.toString();
    const at = start - this.start;
    const isInside = view === this.source && at >= 0 && at + length <= this.decoded.length;
    if (!isInside || !sameAscii(view, start, this.copy.view, at, length)) return this.move(value);
    this.uses++;
    return this.decoded.slice(at, at + length);
  }

  private move(value: Text): string {
    if (!isAscii(value)) return value.toString();
    if (this.source && this.uses < LEAST_USES) this.pause = PAUSE;
    this.source = undefined;
    if (this.pause > 0) {
      this.pause--;
      return value.toString();
    }
    const { bytes, start } = value;
    this.decoded = bytes.toString("latin1", start, start + WINDOW_BYTES);
    this.copy.bytes.write(this.decoded, "latin1");
    this.source = value.view;
    this.start = start;
    this.uses = 0;
    return this.decoded.slice(0, value.byteLength);
  }
}

function sameAscii(a: DataView, i: number, b: DataView, j: number, length: number): boolean {
  let bits = 0;
  let difference = 0;
  for (let done = 0; done < length; done += 4) {
    // The last word overlaps the one before it.
    const at = Math.min(done, length - 4);
    const word = a.getInt32(i + at, true);
    bits |= word;
    difference |= word ^ b.getInt32(j + at, true);
  }
  return (difference | (bits & 0x80808080)) === 0;
}

let encoding:
  { readonly encoder: InstanceType<typeof TextEncoder>; readonly room: Text } | undefined;

/** `text`, by the way into Node that costs least for a string of middling length. */
export function textOfString(value: string): Text {
  if (value.length <= SHORT || value.length > LONG) return text(value);
  encoding ??= { encoder: new TextEncoder(), room: textFromBytes(new Uint8Array(LONG * 3)) };
  const out = buildText();
  out.appendPart(encoding.room, 0, encoding.encoder.encodeInto(value, encoding.room.bytes).written);
  return out.take();
}
