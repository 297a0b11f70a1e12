// Translates a pattern into linked steps, each of which knows the bytes that it can start at.
import { text } from "../../values/byte-writer.js";
import type { Text } from "../../values/text.js";
import { atStart } from "./anchors.js";
import { ByteSet } from "./byte-set.js";
import { type CharacterSet, range } from "./characters.js";
import { Action, END, isNever, Step } from "./step.js";
import { Piece } from "./stretch.js";
import { type Node, type Repeat, type Syntax, UNBOUNDED } from "./syntax.js";

function either(a: Uint8Array, b: Uint8Array): Uint8Array {
  return a.map((possible, byte) => possible | b[byte]);
}

function allBut(bytes: Uint8Array): ByteSet {
  return new ByteSet(bytes.map((has) => 1 - has));
}

function afterSaves(step: Step): Step {
  while (step.action === Action.Save) step = step.next;
  return step;
}

const ANY = -1;

/** The first bytes of the characters that end a line, and the end of the text. */
const LINE_ENDS = [0x0a, 0x0d, 0xc2, 0xe2, END];

/** What may follow each ASCII byte that a match from a step can start with. See `Step.second`. */
function secondBytes(start: Step): Int32Array {
  const second = new Int32Array(END).fill(ANY, 0x80);
  const reached = new Set([start]);
  for (const { action, first, literal, min, max, next, other } of reached) {
    if (action === Action.Save || action === Action.Mark || action === Action.Fork) {
      reached.add(next).add(action === Action.Fork ? other : next);
      continue;
    }
    let bits = ANY;
    if (action === Action.Literal && literal.byteLength > 1) {
      bits = 1 << literal.bytes[literal.start + 1];
    } else if (min === 1 && max === 1 && (action === Action.Literal || action === Action.Run)) {
      bits = next.first.subarray(0, 0x80).reduce((all, starts, byte) => all | (starts << byte), 0);
    }
    for (let byte = 0; byte < 0x80; byte++) if (first[byte] !== 0) second[byte] |= bits;
  }
  return second;
}

/** The most characters that a node can match. */
function longest(node: Node): number {
  switch (node.kind) {
    case "literal":
      return node.value.length;
    case "set":
      return 1;
    case "sequence":
      return node.parts.reduce((sum, part) => sum + longest(part), 0);
    case "choice":
      return node.parts.reduce((most, part) => Math.max(most, longest(part)), 0);
    case "group":
    case "atomic":
      return longest(node.body);
    case "repeat":
      return Math.min(node.max * longest(node.body), UNBOUNDED);
    case "reference":
      return UNBOUNDED;
    default:
      return 0;
  }
}

/** The set of a node that is one character. */
function setOf(node: Node): CharacterSet | undefined {
  if (node.kind === "set") return node.set;
  if (node.kind !== "literal" || node.value.length !== 1) return undefined;
  const only = node.value.charCodeAt(0);
  return range(only, only, "none");
}

export class Program {
  readonly steps: Step[] = [];
  readonly start: Step;
  /** The first ones hold the start and end of each group. */
  registerCount: number;
  readonly cannotStart: ByteSet;
  /** Whether a match can start only where the text does, which `start` then doesn't check. */
  readonly isAnchored: boolean;
  /** Whether it is one character or an ASCII run, which needs no steps, as in `,` and `\s+`. */
  readonly isOneRun: boolean;
  /** If a match starts with a run of these and fails, none can start later in that run. */
  readonly leadingRun: ByteSet | undefined;
  /** If a literal follows that run, as in `\w+@`, every byte but its first. */
  readonly beforeLandmark: ByteSet | undefined;
  /** Whether a match may leave a group unset. */
  hasOptionalGroups = false;
  private readonly blank = {
    // Anywhere but inside a character.
    first: new Uint8Array(END + 1).fill(1).fill(0, 0x80, 0xc0),
    second: new Int32Array(0),
    ascii: new ByteSet(new Uint8Array(END)),
    literal: text(""),
  };
  /** How many loops and look arounds enclose the node being compiled. */
  private depth = 0;
  private readonly accept = this.step(Action.Accept, {});

  constructor(private readonly syntax: Syntax) {
    this.registerCount = 2 * (syntax.groupCount + 1);
    const { root, hasReferences } = syntax;
    const start = hasReferences ? this.compile(root, this.accept) : this.certain(root, this.accept);
    this.isAnchored = start.holds === atStart;
    this.start = this.isAnchored ? start.next : start;
    this.cannotStart = allBut(this.start.first);
    const { action, set, min, max, next } = this.start;
    this.isOneRun =
      (action === Action.Literal || action === Action.Run) &&
      min === 1 &&
      (max === 1 || (max === UNBOUNDED && set.isAscii === true)) &&
      next === this.accept;
    const lead = afterSaves(this.start);
    const isRun = lead.action === Action.Run && lead.max === UNBOUNDED;
    this.leadingRun =
      lead.action === Action.Seek ? lead.other.ascii : isRun ? lead.ascii : undefined;
    const landmark = afterSaves(lead.next.action === Action.GiveBack ? lead.next.next : lead.next);
    this.beforeLandmark =
      isRun && landmark.action === Action.Literal ? allBut(landmark.first) : undefined;
    const spare = this.registerCount++;
    // In a stretch, each step was made after the one that follows it.
    for (const step of this.steps) {
      if ([Action.Literal, Action.Run, Action.Save].includes(step.action))
        step.piece = new Piece(step, spare);
    }
  }

  private step(action: Action, fields: Partial<Step>): Step {
    const step = new Step(this.steps.length, action, this.blank);
    this.steps.push(step);
    return Object.assign(step, fields);
  }

  /** A step that takes no characters. */
  private before(next: Step, action: Action, fields: Partial<Step> = {}): Step {
    return this.step(action, { next, first: next.first, ...fields });
  }

  private fork(next: Step, other: Step): Step {
    return this.step(Action.Fork, { next, other, first: either(next.first, other.first) });
  }

  private inner(node: Node, next: Step): Step {
    this.depth++;
    const step = this.compile(node, next);
    this.depth--;
    return step;
  }

  /** A part that every match passes through. Its groups need no undoing, as they are set again. */
  private certain(node: Node, next: Step): Step {
    if (node.kind === "sequence") {
      return node.parts.reduceRight((rest, part) => this.certain(part, rest), next);
    }
    if (node.kind !== "group") return this.compile(node, next);
    const end = this.before(next, Action.Save, { register: 2 * node.group + 1 });
    return this.before(this.certain(node.body, end), Action.Save, { register: 2 * node.group });
  }

  private compile(node: Node, next: Step): Step {
    switch (node.kind) {
      case "literal":
        return this.literal(text(node.value), next);
      case "set":
        return this.run(node.set, 1, 1, next);
      case "anchor": {
        const first = node.endsLine
          ? next.first.map((starts, byte) => starts & +LINE_ENDS.includes(byte))
          : next.first;
        return this.step(Action.Anchor, { next, first, holds: node.holds });
      }
      case "sequence":
        return node.parts.reduceRight((rest, part) => this.compile(part, rest), next);
      case "choice":
        return node.parts
          .map((part) => this.compile(part, next))
          .reduceRight((rest, part) => this.fork(part, rest));
      case "group": {
        this.hasOptionalGroups = true;
        const from = this.registerCount++;
        const capture = this.before(next, Action.Capture, { register: 2 * node.group, from });
        return this.before(this.compile(node.body, capture), Action.Mark, { register: from });
      }
      case "reference":
        if (node.group > this.syntax.groupCount) return this.run(isNever, 1, 1, next);
        return this.step(Action.Reference, { next, from: 2 * node.group, folding: node.folding });
      case "atomic": {
        const other = this.inner(node.body, this.accept);
        return this.step(Action.Atomic, { next, other, first: other.first });
      }
      case "ahead":
      case "behind":
        return this.before(next, node.kind === "ahead" ? Action.Ahead : Action.Behind, {
          other: this.inner(node.body, this.step(Action.Accept, {})),
          wanted: node.wanted,
          max: Math.min(longest(node.body), UNBOUNDED),
        });
      case "repeat":
        return this.repeat(node, next);
    }
  }

  private literal(whole: Text, next: Step): Step {
    for (let offset = (whole.byteLength - 1) & ~3; offset >= 0; offset -= 4) {
      const start = whole.start + offset;
      const literal = whole.slice(start, Math.min(start + 4, whole.end));
      const first = new Uint8Array(END + 1);
      first[literal.bytes[start]] = 1;
      const { byteLength } = literal;
      next = this.step(Action.Literal, { literal, first, next, min: byteLength, max: byteLength });
    }
    return next;
  }

  private run(set: CharacterSet, min: number, max: number, next: Step): Step {
    const ascii = new Uint8Array(END + 1);
    for (let code = 0; code < 0x80; code++) ascii[code] = +set(code);
    const own = ascii.slice().fill(+!set.isAscii, 0xc0, END);
    const first = min > 0 ? own : either(own, next.first);
    return this.step(Action.Run, { set, ascii: new ByteSet(ascii), min, max, first, next });
  }

  private repeat(node: Repeat, next: Step): Step {
    const { body, min, max, mode } = node;
    const set = setOf(body);
    if (set && (min === max || mode === "possessive")) return this.run(set, min, max, next);
    if (set && mode === "greedy") {
      const run = this.run(set, min, max, next);
      const overlaps = next.first.some(
        (starts, byte) =>
          starts && (byte < 0x80 ? run.ascii.has[byte] : byte < END && !set.isAscii),
      );
      if (overlaps && afterSaves(next) !== this.accept)
        run.next = this.before(next, Action.GiveBack, { second: secondBytes(next) });
      return run;
    }
    if (set && max === UNBOUNDED) {
      const other = this.run(set, 1, 1, next);
      const first = either(next.first, other.first);
      const ascii = new ByteSet(other.ascii.has.map((has, byte) => has & ~next.first[byte]));
      const second = secondBytes(next).map((bits, byte) => (other.ascii.has[byte] ? bits : ANY));
      other.next = this.step(Action.Seek, { next, other, first, second, ascii });
      return min === 0 ? other.next : this.run(set, min, min, other.next);
    }
    if (mode === "possessive") {
      const greedy: Repeat = { ...node, body: { kind: "atomic", body }, mode: "greedy" };
      return this.compile({ kind: "atomic", body: greedy }, next);
    }
    if (min === 0 && max === 1) {
      const once = this.compile(body, next);
      return mode === "greedy" ? this.fork(once, next) : this.fork(next, once);
    }
    const register = this.registerCount;
    this.registerCount += 2;
    const loop = this.step(Action.Loop, { next, register, min, max, wanted: mode === "greedy" });
    loop.failsAlike = max === UNBOUNDED && this.depth === 0 && !this.syntax.hasReferences;
    loop.other = this.before(this.inner(body, loop), Action.StartRound, { register });
    const first = min > 0 ? loop.other.first : either(loop.other.first, next.first);
    return this.step(Action.EnterLoop, { next: loop, register, first });
  }
}
