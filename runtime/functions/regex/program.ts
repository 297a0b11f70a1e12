// Translates a pattern into linked steps, each of which knows the bytes that it can start at.
import { text } from "../../values/byte-writer.js";
import type { Text } from "../../values/text.js";
import { type Anchor, atEnd } from "./anchors.js";
import { ByteSet } from "./byte-set.js";
import type { CharacterSet, Folding } from "./characters.js";
import { type Node, type Repeat, type Syntax, UNBOUNDED } from "./syntax.js";

export const enum Action {
  /** Takes one byte that is in `first`. */
  Byte,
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

function isNever(): boolean {
  return false;
}

function either(a: Uint8Array, b: Uint8Array): Uint8Array {
  return a.map((possible, byte) => possible | b[byte]);
}

function afterSaves(step: Step): Step {
  while (step.action === Action.Save) step = step.next;
  return step;
}

const ANY = -1;

/** What may follow each ASCII byte that a match from a step can start with. See `Step.second`. */
function secondBytes(start: Step): Int32Array {
  const second = new Int32Array(END);
  const reached = new Set([start]);
  for (const { action, first, literal, min, max, next, other } of reached) {
    if (action === Action.Save || action === Action.Mark || action === Action.Fork) {
      reached.add(next).add(action === Action.Fork ? other : next);
      continue;
    }
    let bits = ANY;
    if (action === Action.Literal) {
      bits = 1 << literal.bytes[literal.start + 1];
    } else if ((action === Action.Byte || action === Action.Run) && min === 1 && max === 1) {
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
  return (code) => code === only;
}

export class Program {
  readonly steps: Step[] = [];
  readonly start: Step;
  /** The first ones hold the start and end of each group. */
  registerCount: number;
  readonly cannotStart: ByteSet;
  /** Whether any ASCII byte that can start a match does start one, as in `,` and `\s+`. */
  readonly isOneRun: boolean;
  /** If a match starts with a run of these and fails, none can start later in that run. */
  readonly leadingRun: ByteSet | undefined;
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
    this.start = hasReferences ? this.compile(root, this.accept) : this.certain(root, this.accept);
    this.cannotStart = new ByteSet(this.start.first.map((starts) => 1 - starts));
    const { action, min, next } = this.start;
    this.isOneRun =
      (action === Action.Byte || action === Action.Run) && min === 1 && next === this.accept;
    const lead = afterSaves(this.start);
    const isRun = lead.action === Action.Run && lead.max === UNBOUNDED;
    this.leadingRun =
      lead.action === Action.Seek ? lead.other.ascii : isRun ? lead.ascii : undefined;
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
      case "literal": {
        const literal = text(node.value);
        const first = new Uint8Array(END + 1);
        first[literal.bytes[literal.start]] = 1;
        const action = literal.byteLength === 1 ? Action.Byte : Action.Literal;
        return this.step(action, { literal, first, next, min: 1, max: 1 });
      }
      case "set":
        return this.run(node.set, 1, 1, next);
      case "anchor":
        return this.before(next, Action.Anchor, { holds: node.holds });
      case "sequence":
        return node.parts.reduceRight((rest, part) => this.compile(part, rest), next);
      case "choice":
        return node.parts
          .map((part) => this.compile(part, next))
          .reduceRight((rest, part) => this.fork(part, rest));
      case "group": {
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

  private run(set: CharacterSet, min: number, max: number, next: Step): Step {
    const ascii = new Uint8Array(END + 1);
    for (let code = 0; code < 0x80; code++) ascii[code] = +set(code);
    const own = ascii.slice().fill(1, 0xc0, END);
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
        (starts, byte) => starts && (byte < 0x80 ? run.ascii.has[byte] : byte < END),
      );
      if (overlaps && afterSaves(next) !== this.accept)
        run.next = this.before(next, Action.GiveBack);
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
