// Functions that give parts of a text. Each part is a view of the text's bytes.
import { fail, PigError } from "../../errors.js";
import { chararray } from "../../values/scalar-types.js";
import type { Text } from "../../values/text.js";
import { type Bag, type LooseTuple, Typed } from "../../values/value.js";
import { type Pattern, warnOf } from "./pattern.js";

export function extractGroup(
  text: Text,
  pattern: Pattern,
  group: number,
  whole: boolean,
): Text | null {
  if (!(whole ? pattern.matchesWhole(text) : pattern.findFirst(text))) return null;
  if (group < 0) fail("bad-argument", `a pattern has no group ${group}`);
  return group > pattern.groupCount ? null : pattern.group(text, group);
}

export function extractGroups(text: Text, pattern: Pattern, whole: boolean): LooseTuple | null {
  if (!(whole ? pattern.matchesWhole(text) : pattern.findFirst(text))) return null;
  const groups = new Array<Typed | null>(pattern.groupCount);
  for (let i = 0; i < groups.length; i++) {
    const group = pattern.group(text, i + 1);
    groups[i] = group && new Typed(chararray, group);
  }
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

/** Java's `split`. A limit of 0 drops the empty parts at the end, and a negative one keeps them. */
export function split(text: Text, separator: Pattern | PigError, limit = 0): LooseTuple | null {
  if (separator instanceof PigError) return warnOf(separator);
  const parts: Typed[] = [];
  let start = text.start;
  let untilEmpty = 0;
  let found = separator.findFirst(text);
  for (; found && parts.length + 1 !== limit; found = separator.findNext(text)) {
    // An empty match at the very start makes no part.
    if (separator.end() === text.start) continue;
    parts.push(new Typed(chararray, text.slice(start, separator.start())));
    if (separator.start() > start) untilEmpty = parts.length;
    start = separator.end();
  }
  if (limit === 0 && start === text.end && parts.length > 0) return parts.slice(0, untilEmpty);
  parts.push(new Typed(chararray, text.slice(start, text.end)));
  return parts;
}
