// Matches by backtracking, as Java does, but over UTF-8 bytes. JavaScript's own expressions would
// need a string for each row, and disagree with Java on groups in loops and on back references.
import { characterLength, type Text } from "../../values/text.js";
import { codePointAt, previousCharacter } from "../text/code-points.js";
import type { ByteSet } from "./byte-set.js";
import { folded } from "./characters.js";
import { Program } from "./program.js";
import { Action, END, type Step } from "./step.js";
import { NONE, Piece } from "./stretch.js";
import { type Syntax, withoutPreferences } from "./syntax.js";

/** A compiled regular expression, and the groups of its latest match. */
export class Pattern {
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  private readonly program: Program;
  private readonly registers: Int32Array;
  /**
   * What to do on failure, three numbers at a time: a step's id, its place and the shortest end of
   * its run, or else a register's complement and the earlier values of it and the one after.
   */
  private readonly trail: number[] = [];
  private searchStart = 0;
  private simpler: Pattern | undefined;
  private rounds = 0;
  private placesTried: Set<number> | undefined;

  constructor(private readonly syntax: Syntax) {
    this.groupCount = syntax.groupCount;
    this.groupNames = syntax.groupNames;
    this.program = new Program(syntax);
    this.registers = new Int32Array(this.program.registerCount + 1);
  }

  /** A group's offset in the text's buffer. Negative if the group took no part in the match. */
  start(group = 0): number {
    return this.registers[2 * group];
  }

  end(group = 0): number {
    return this.registers[2 * group + 1];
  }

  group(text: Text, group: number): Text | null {
    if (group > this.groupCount || this.start(group) < 0) return null;
    return text.slice(this.start(group), this.end(group));
  }

  matchesWhole(text: Text): boolean {
    this.reset(text.start);
    return this.matchesAt(text, text.start, text.end);
  }

  /** The same, but faster, as it doesn't say what the groups matched. */
  accepts(text: Text): boolean {
    return (this.simpler ??= new Pattern(withoutPreferences(this.syntax))).matchesWhole(text);
  }

  findFirst(text: Text): boolean {
    this.reset(text.start);
    return this.search(text, text.start);
  }

  /** Finds the match after the latest, which must have been in the same text. */
  findNext(text: Text): boolean {
    const end = this.end();
    const from = this.start() === end ? end + 1 : end;
    this.reset(end);
    return this.search(text, from);
  }

  private reset(searchStart: number): void {
    this.searchStart = searchStart;
    this.rounds = 0;
    this.placesTried = undefined;
    if (!this.program.hasOptionalGroups) return;
    for (let group = 1; group <= this.groupCount; group++) this.registers[2 * group] = NONE;
  }

  private search(text: Text, from: number): boolean {
    const { bytes, view, end } = text;
    const { start, cannotStart, isAnchored, isOneRun, leadingRun, beforeLandmark } = this.program;
    if (isAnchored) return from === text.start && this.matchesAt(text, from, NONE);
    let landmark = NONE;
    for (let at = from; (at = cannotStart.skip(view, at, end)) < end; at++) {
      if (isOneRun && bytes[at] < 0x80) {
        this.registers[0] = at;
        this.registers[1] = start.max === 1 ? at + 1 : start.ascii.skip(view, at + 1, end);
        return true;
      }
      if (this.matchesAt(text, at, NONE)) return true;
      if (!leadingRun) continue;
      at = leadingRun.skip(view, at, end);
      if (beforeLandmark && landmark <= at && at < end) {
        landmark = beforeLandmark.skip(view, at + 1, end);
        if (landmark === end) return false;
        at = beforeRun(leadingRun, bytes, landmark, at);
      }
    }
    return from <= end && start.first[END] !== 0 && this.matchesAt(text, end, NONE);
  }

  private matchesAt(text: Text, at: number, mustEnd: number): boolean {
    const { registers } = this;
    const { start } = this.program;
    const { piece } = start;
    registers[0] = at;
    if (piece?.exit.action !== Action.Accept)
      return (registers[1] = this.run(text, start, at, mustEnd, 0)) >= 0;
    const end = (registers[1] = Piece.match(piece, text, at, registers));
    return mustEnd === NONE ? end >= 0 : end === mustEnd;
  }

  /** The end of the match, or NONE. The trail below `base` belongs to the caller. */
  private run(text: Text, step: Step, at: number, mustEnd: number, base: number): number {
    const { bytes, end } = text;
    const { registers, trail } = this;
    let top = base;
    let floor = 0;
    for (;;) {
      let { next } = step;
      switch (step.action) {
        case Action.Literal:
        case Action.Run:
        case Action.Save: {
          const piece = step.piece as Piece;
          at = Piece.match(piece, text, at, registers);
          floor = piece.last.floor;
          next = piece.exit;
          break;
        }
        case Action.GiveBack:
          if (at === end && step.first[END] === 0) at--;
          if (at < end) at = previousCandidate(step, text, at, floor);
          if (at > floor) top = push(trail, top, step.id, at - 1, floor);
          else if (at < floor) at = NONE;
          break;
        case Action.Seek:
          at = nextCandidate(step, text, at);
        // falls through
        case Action.Fork: {
          const byte = at < end ? bytes[at] : END;
          if (next.first[byte] === 0) next = step.other;
          else if (step.other.first[byte] !== 0) top = push(trail, top, step.other.id, at, 0);
          break;
        }
        case Action.Mark:
          top = this.assign(top, step.register, at, registers[step.register + 1]);
          break;
        case Action.Capture:
          top = this.assign(top, step.register, registers[step.from], at);
          break;
        case Action.EnterLoop:
          top = this.assign(top, step.register, 0, NONE);
          break;
        case Action.Loop: {
          const count = registers[step.register];
          // A round that took nothing is the last, or the loop would never end.
          if (count >= step.max || at === registers[step.register + 1]) break;
          if (count >= step.min && step.failsAlike && this.hasTried(text, at, step)) at = NONE;
          else if (count >= step.min)
            top = push(trail, top, (step.wanted ? next : step.other).id, at, 0);
          if (count < step.min || step.wanted) next = step.other;
          break;
        }
        case Action.StartRound:
          top = this.assign(top, step.register, registers[step.register] + 1, at);
          break;
        case Action.Anchor:
          if (!step.holds(text, at, this.searchStart)) at = NONE;
          break;
        case Action.Reference:
          at = this.afterReference(text, at, step);
          break;
        case Action.Atomic:
          at = this.run(text, step.other, at, NONE, top);
          break;
        case Action.Ahead:
          if (this.run(text, step.other, at, NONE, top) >= 0 !== step.wanted) at = NONE;
          break;
        case Action.Behind:
          if (this.matchesBehind(text, at, step, top) !== step.wanted) at = NONE;
          break;
        case Action.Accept:
          if (mustEnd === NONE || at === mustEnd) return at;
          at = NONE;
      }
      step = next;
      while (at < 0) {
        if (top === base) return NONE;
        top -= 3;
        const id = trail[top];
        if (id < 0) {
          registers[~id] = trail[top + 1];
          registers[~id + 1] = trail[top + 2];
        } else {
          step = this.program.steps[id];
          at = trail[top + 1];
          floor = trail[top + 2];
        }
      }
    }
  }

  /** Sets two registers until the match goes back. Gives the trail's new top. */
  private assign(top: number, register: number, first: number, second: number): number {
    const { registers } = this;
    top = push(this.trail, top, ~register, registers[register], registers[register + 1]);
    registers[register] = first;
    registers[register + 1] = second;
    return top;
  }

  /** Keeps `(\w+ ?)*` from taking exponential time, once it has had more rounds than are useful. */
  private hasTried(text: Text, at: number, loop: Step): boolean {
    if (++this.rounds <= 4 * text.byteLength) return false;
    const tried = (this.placesTried ??= new Set());
    return tried.size === tried.add(at * this.program.steps.length + loop.id).size;
  }

  private matchesBehind(text: Text, at: number, step: Step, top: number): boolean {
    for (let from = at, length = 0; ; from = previousCharacter(text.bytes, from), length++) {
      if (this.run(text, step.other, from, at, top) >= 0) return true;
      if (from === text.start || length === step.max) return false;
    }
  }

  private afterReference({ bytes, end }: Text, at: number, { from, folding }: Step): number {
    let earlier = this.registers[from];
    if (earlier < 0) return NONE;
    for (; earlier < this.registers[from + 1]; earlier += characterLength(bytes[earlier])) {
      const wanted = folded(codePointAt(bytes, earlier), folding);
      if (at === end || folded(codePointAt(bytes, at), folding) !== wanted) return NONE;
      at += characterLength(bytes[at]);
    }
    return at;
  }
}

function push(trail: number[], top: number, what: number, first: number, second: number): number {
  trail[top] = what;
  trail[top + 1] = first;
  trail[top + 2] = second;
  return top + 3;
}

/** False if the byte after an offset shows that no match starts there. See `Step.second`. */
function mayGoOn(second: Int32Array, bytes: Buffer, at: number, end: number): boolean {
  if (at + 1 >= end) return true;
  const following = bytes[at + 1];
  return following >= 0x80 || ((second[bytes[at]] >> following) & 1) !== 0;
}

/** Passes over the characters of a seek's set at which no match can start. */
function nextCandidate({ ascii, second }: Step, { bytes, view, end }: Text, at: number): number {
  while (!mayGoOn(second, bytes, (at = ascii.skip(view, at, end)), end)) at++;
  return at;
}

/** Goes back to where a match can start, or else to just before `floor`. */
function previousCandidate(step: Step, { bytes, end }: Text, at: number, floor: number): number {
  const { first, second } = step;
  for (at |= 0; at >= floor; at = (at - 1) | 0)
    if (first[bytes[at]] !== 0 && mayGoOn(second, bytes, at, end)) break;
  return at;
}

/** The last offset before `at` whose byte can't be in a run, or else `lowest`. */
function beforeRun({ has }: ByteSet, bytes: Buffer, at: number, lowest: number): number {
  do at--;
  while (at > lowest && (bytes[at] >= 0x80 || has[bytes[at]] !== 0));
  return at;
}
