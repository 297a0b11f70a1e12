import { PigError, type Problem } from "./errors.js";

/** Something that Pig passes over in silence, with how often it happened and where it first did. */
export interface Warning extends Problem {
  count: number;
}

/** Counts warnings by key, so that a million bad rows make one message. */
export class Warnings {
  readonly byKey = new Map<string, Warning>();

  constructor(private readonly strict: boolean) {}

  /** Counts a repeat. False means that the key is new, and that `add` must describe it. */
  repeats(key: string, count = 1): boolean {
    const known = this.byKey.get(key);
    if (known) known.count += count;
    return known !== undefined;
  }

  add(key: string, problem: Problem, count = 1): void {
    if (this.strict) throw new PigError(problem);
    if (!this.repeats(key, count)) this.byKey.set(key, { ...problem, count });
  }
}
