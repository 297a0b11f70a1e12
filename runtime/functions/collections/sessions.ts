// A session is a run of rows, in order of time, with no pause longer than a limit.
import { fail } from "../../errors.js";
import type { Long } from "../../values/long.js";
import type { Text } from "../../values/text.js";
import type { Bag, Tuple } from "../../values/value.js";
import { durationFromString } from "../datetime/duration.js";
import { randomUuid } from "../math/random.js";

/** The milliseconds of a pause that is spelled like `30m` or `1h30m`. */
export function sessionPause(spelling: string): number {
  return durationFromString(`PT${spelling}`).millis;
}

class Pauses {
  private last = -Infinity;

  constructor(private readonly longest: number) {}

  startsSession(time: Long | null): boolean {
    if (time === null) fail("bad-argument", "a row without a time can't be put in a session");
    const pause = Number(time) - this.last;
    if (pause < 0) {
      fail("bad-argument", "the rows of a session aren't in order", "ORDER the bag by time first");
    }
    this.last = Number(time);
    return pause > this.longest;
  }
}

export function sessionize<In extends Tuple, Out extends Tuple>(
  bag: Bag<In>,
  timeOf: (row: In) => Long | null,
  longestPause: number,
  labelled: (row: In, session: Text) => Out,
): Bag<Out> {
  const pauses = new Pauses(longestPause);
  const rows = [];
  let session: Text | undefined;
  for (const row of bag) {
    if (pauses.startsSession(timeOf(row)) || !session) session = randomUuid();
    rows.push(labelled(row, session));
  }
  return rows;
}

export function countSessions<Row extends Tuple>(
  bag: Bag<Row>,
  timeOf: (row: Row) => Long | null,
  longestPause: number,
): number {
  const pauses = new Pauses(longestPause);
  let count = 0;
  for (const row of bag) if (pauses.startsSession(timeOf(row))) count++;
  return count;
}
