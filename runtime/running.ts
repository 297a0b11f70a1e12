import type { Problem, RowPosition } from "./errors.js";
import type { PageStore } from "./execute/page-store.js";
import type { Space } from "./kernel/heap.js";
import { Warnings } from "./warnings.js";

/** A source, which may be able to say where its current row came from. */
export interface Positioned {
  position?(): RowPosition | undefined;
  /** Goes on to its next block, if that needs no wait. */
  advance?(): boolean;
}

/** What a function can know of the task that calls it. */
export interface Surroundings {
  readonly warnings: Warnings;
  /** When the run started, in milliseconds since 1970. */
  readonly startTime: number;
  /** Differs between the tasks of a run, and stays the same when one is retried. */
  readonly id: number;
  /** Where it can put data away, and the bytes that one table or buffer may take before it does. */
  readonly pages?: PageStore;
  readonly memory: number;
  /** What it has taken of the heap, which goes back when it ends. */
  readonly space?: Space;
  readonly seed: number;
  /** Made from the seed and the id when it is first needed. */
  random?: () => number;
}

/**
 * The stage function that this thread is in. Stage functions are synchronous, so runs that share a
 * thread can't mix these up, and emitted code needn't pass a context to every call.
 */
export const running: { task: Surroundings; source: Positioned; statement: string | undefined } = {
  task: {
    warnings: /* @__PURE__ */ new Warnings(false),
    startTime: 0,
    id: 0,
    memory: Infinity,
    seed: 0,
  },
  source: {},
  statement: undefined,
};

const endings = /* @__PURE__ */ new WeakMap<Surroundings, (() => void)[]>();

/** Has something that a function opened closed when its task ends, however that is. */
export function atEndOf(task: Surroundings, close: () => void): void {
  endings.set(task, [...(endings.get(task) ?? []), close]);
}

export function endTask(task: Surroundings): void {
  for (const close of endings.get(task) ?? []) close();
}

/** Names the statement whose code follows, for the message if that code fails or warns. */
export function at(statement: string): void {
  running.statement = statement;
}

/** Reports, once for each statement, a value that Pig would drop in silence. Gives null. */
export function warn(code: string, describe: () => Pick<Problem, "message" | "hint">): null {
  const { task, source, statement } = running;
  const key = `${code} ${statement}`;
  if (!task.warnings.repeats(key)) {
    task.warnings.add(key, { code, ...describe(), statement, input: source.position?.() });
  }
  return null;
}
