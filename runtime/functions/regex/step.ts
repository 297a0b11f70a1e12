import type { Text } from "../../values/text.js";
import { type Anchor, atEnd } from "./anchors.js";
import type { ByteSet } from "./byte-set.js";
import type { CharacterSet, Folding } from "./characters.js";
import type { Piece } from "./stretch.js";

export const enum Action {
  /** Takes up to four given bytes. */
  Literal,
  /** Takes from `min` to `max` characters of a set, as many as there are. */
  Run,
  /** Returns characters of the run before it until the next step can start. */
  GiveBack,
  /** Takes characters of a set until the next step can start, then forks. */
  Seek,
  /** Tries `next`, and `other` if that fails. */
  Fork,
  /** Notes the place in a register. */
  Save,
  /** The same, but undone if the match goes back. */
  Mark,
  /** Sets the group in `register` from the place that was noted in `from`. */
  Capture,
  /** A loop has its count in `register`, and the start of its latest round in the one after. */
  EnterLoop,
  /** Chooses between another round, `other`, and leaving. */
  Loop,
  StartRound,
  Anchor,
  Reference,
  /** These three match `other` by itself, and never go back into it. */
  Atomic,
  Ahead,
  Behind,
  Accept,
}

/** Stands for the end of the text in a table of bytes. */
export const END = 256;

/** Every step has every field, so that the matcher sees one shape. */
export class Step {
  next: Step = this;
  other: Step = this;
  /** By byte: 0 if no match from this step can start there. */
  first: Uint8Array;
  /** The ASCII characters that it can pass over. */
  ascii: ByteSet;
  /** By byte: a bit for each ASCII byte that may come after it, numbered by its low five bits. */
  second: Int32Array;
  literal: Text;
  /** For a literal, a run or a save: the stretch of such steps that starts here. */
  piece: Piece | null = null;
  set: CharacterSet = isNever;
  holds: Anchor = atEnd;
  folding: Folding = "none";
  register = 0;
  from = 0;
  min = 0;
  max = 0;
  /** Whether a loop prefers another round, or whether a look around must match. */
  wanted = true;
  /** Whether a loop that has failed from some place always will, however it gets there again. */
  failsAlike = false;

  constructor(
    readonly id: number,
    readonly action: Action,
    blank: Pick<Step, "first" | "second" | "ascii" | "literal">,
  ) {
    this.first = blank.first;
    this.second = blank.second;
    this.ascii = blank.ascii;
    this.literal = blank.literal;
  }
}

export function isNever(): boolean {
  return false;
}
