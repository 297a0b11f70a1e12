// Runs, literals and group bounds that follow each other leave nothing to choose. Such a stretch of
// steps is matched by one small loop, and most patterns that take a line apart are a single one.
import { characterLength, type Text } from "../../values/text.js";
import { codePointAt } from "../text/code-points.js";
import type { ByteSet } from "./byte-set.js";
import type { CharacterSet } from "./characters.js";
import { Action, type Step } from "./step.js";

export const NONE = -1;

/** Up to four steps of a stretch: the start of a group, a run, the end of a group and a literal. */
export class Piece {
  private readonly before: number;
  private readonly ascii: ByteSet;
  private readonly set: CharacterSet;
  private readonly min: number;
  private readonly max: number;
  private readonly after: number;
  private readonly word: number;
  private readonly mask: number;
  private readonly length: number;
  private readonly next: Piece | null;
  readonly last: Piece;
  /** The step after the whole stretch. */
  readonly exit: Step;
  /** The shortest end of its latest run. */
  floor = 0;

  /** The steps after this one must have their pieces. A missing bound goes to the `spare` register. */
  constructor(step: Step, spare: number) {
    const { ascii, set } = step;
    const take = (action: Action) => {
      const taken = step.action === action ? step : undefined;
      step = taken?.next ?? step;
      return taken;
    };
    this.before = take(Action.Save)?.register ?? spare;
    const run = take(Action.Run);
    this.ascii = run?.ascii ?? ascii;
    this.set = run?.set ?? set;
    this.min = run?.min ?? 0;
    this.max = run?.max ?? 0;
    this.after = take(Action.Save)?.register ?? spare;
    const literal = take(Action.Literal)?.literal;
    this.length = literal?.byteLength ?? 0;
    this.mask = this.length === 4 ? -1 : (1 << (8 * this.length)) - 1;
    this.word = (literal?.view.getInt32(literal.start, true) ?? 0) & this.mask;
    this.next = step.piece;
    this.last = step.piece?.last ?? this;
    this.exit = step.piece?.exit ?? step;
  }

  /** The offset after the stretch that starts with a piece, or NONE. */
  static match(first: Piece, text: Text, at: number, registers: Int32Array): number {
    const { bytes, view } = text;
    const end = text.end | 0;
    at |= 0;
    for (let piece: Piece | null = first; piece !== null; piece = piece.next) {
      registers[piece.before] = at;
      if (piece.max !== 0) {
        const from = at;
        const limit = Math.min(end, (at + piece.max) | 0);
        at = piece.ascii.skip(view, at, limit);
        if (bytes[at] >= 0x80) at = piece.afterWideRun(text, from, at) | 0;
        else piece.floor = (from + piece.min) | 0;
        if (at < piece.floor) return NONE;
      }
      registers[piece.after] = at;
      if ((view.getInt32(at, true) & piece.mask) !== piece.word) return NONE;
      at = (at + piece.length) | 0;
      if (at > end) return NONE;
    }
    return at;
  }

  /** Goes on with a run from the end of its ASCII, and notes its floor. */
  private afterWideRun(text: Text, from: number, at: number): number {
    const { bytes, view, end } = text;
    let limit = Math.min(end, from + this.max);
    while (at < limit && bytes[at] >= 0x80 && this.set(codePointAt(bytes, at))) {
      const length = characterLength(bytes[at]);
      limit = Math.min(end, limit + length - 1);
      at += length;
      if (bytes[at] < 0x80) at = this.ascii.skip(view, at, limit);
    }
    this.floor = from;
    for (let count = this.min; count > 0 && this.floor <= at; count--)
      this.floor += this.floor < at ? characterLength(bytes[this.floor]) : 1;
    return at;
  }
}
