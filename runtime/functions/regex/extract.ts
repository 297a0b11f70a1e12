// Functions that give parts of a text. Each part is a view of the text's bytes.
import { fail, PigError } from "../../errors.js";
import { chararray } from "../../values/scalar-types.js";
import type { Text } from "../../values/text.js";
import { type Bag, type LooseTuple, Typed } from "../../values/value.js";
import { type Pattern, warnOf } from "./pattern.js";

function isFound(text: Text, pattern: Pattern, whole: boolean): boolean {
  return whole ? pattern.matchesWhole(text) : pattern.findFirst(text);
}

export function extractGroup(
  text: Text,
  pattern: Pattern,
  group: number,
  whole: boolean,
): Text | null {
  if (!isFound(text, pattern, whole)) return null;
  if (group < 0) fail("bad-argument", `a pattern has no group ${group}`);
  return pattern.group(text, group);
}

export function extractGroups(text: Text, pattern: Pattern, whole: boolean): LooseTuple | null {
  if (!isFound(text, pattern, whole)) return null;
  const groups = new Array<Typed | null>(pattern.groupCount);
  for (let i = 0; i < groups.length; i++) {
    const group = pattern.group(text, i + 1);
    groups[i] = group && new Typed(chararray, group);
  }
  return groups;
}

/** The fields of `extractGroups` at some positions. */
export function extractSomeGroups(
  text: Text,
  pattern: Pattern,
  whole: boolean,
  positions: readonly number[],
): (Text | null)[] | null {
  if (!isFound(text, pattern, whole)) return null;
  const groups = new Array<Text | null>(positions.length);
  for (let i = 0; i < groups.length; i++) groups[i] = pattern.group(text, positions[i] + 1);
  return groups;
}

/** The first group of every match. */
export function extractEach(text: Text, pattern: Pattern): Bag<readonly [Text | null]> | null {
  if (!pattern.findFirst(text)) return null;
  if (pattern.groupCount === 0) {
    fail("bad-argument", "REGEX_SEARCH needs a group", "put what you want in parentheses");
  }
  const rows: [Text | null][] = [];
  do rows.push([pattern.group(text, 1)]);
  while (pattern.findNext(text));
  return rows;
}

/** The start and end of each part of the latest split. */
const cuts: number[] = [];

/**
 * Java's `split`. A limit of 0 drops the empty parts at the end, and a negative one keeps them. Gives
 * the number of parts, but may stop once that is known to be at least `needed`.
 */
function cut(text: Text, separator: Pattern, limit: number, needed: number): number {
  let count = 0;
  let untilEmpty = 0;
  let start = text.start;
  let found = separator.findFirst(text);
  for (; found && count + 1 !== limit; found = separator.findNext(text)) {
    // An empty match at the very start makes no part.
    if (separator.end() === text.start) continue;
    cuts[2 * count] = start;
    cuts[2 * count++ + 1] = separator.start();
    if (separator.start() > start) untilEmpty = count;
    if (untilEmpty >= needed) return count;
    start = separator.end();
  }
  cuts[2 * count] = start;
  cuts[2 * count + 1] = text.end;
  return limit === 0 && start === text.end && count > 0 ? untilEmpty : count + 1;
}

export function split(text: Text, separator: Pattern | PigError, limit: number): LooseTuple | null {
  if (separator instanceof PigError) return warnOf(separator);
  const parts = new Array<Typed>(cut(text, separator, limit, text.byteLength + 2));
  for (let i = 0; i < parts.length; i++) {
    parts[i] = new Typed(chararray, text.slice(cuts[2 * i], cuts[2 * i + 1]));
  }
  return parts;
}

/** The fields of `split` at some ascending positions. */
export function splitSome(
  text: Text,
  separator: Pattern | PigError,
  limit: number,
  positions: readonly number[],
): (Text | null)[] | null {
  if (separator instanceof PigError) return warnOf(separator);
  const count = cut(text, separator, limit, positions[positions.length - 1] + 1);
  const parts = new Array<Text | null>(positions.length);
  for (let i = 0; i < parts.length; i++) {
    const at = positions[i];
    parts[i] = at < count ? text.slice(cuts[2 * at], cuts[2 * at + 1]) : null;
  }
  return parts;
}
