// What to write instead of the forms that people bring from SQL and other languages.
import type { IToken } from "chevrotain";

/** Each pattern is tried on a statement's tokens, with a space between them and `@@` before the one that didn't fit. */
const HABITS: readonly (readonly [RegExp, string])[] = [
  [/@@SELECT\b/i, "choose rows with FILTER, and fields with `FOREACH rows GENERATE a, b`"],
  [/@@SORT\b/i, "write `ORDER rows BY field`"],
  [/@@(WHERE|HAVING)\b/i, "write `FILTER rows BY condition`, as a statement of its own"],
  [/@@R?LIKE\b/i, "write MATCHES, with a regular expression for the whole text, as in 'a.*'"],
  [/@@BETWEEN\b/i, "write `x >= low AND x <= high`"],
  [/NOT @@MATCHES\b/i, "write `NOT (text MATCHES 'pattern')`"],
  [/\bCAST \( .*@@AS\b/i, "a cast is written `(long)x`"],
  [/\( DISTINCT @@/i, "use a block: `FOREACH g { d = DISTINCT rows.x; GENERATE COUNT(d); }`"],
  [
    /GENERATE DISTINCT @@|DISTINCT \w+ @@\./i,
    "DISTINCT takes whole rows: write `DISTINCT (FOREACH rows GENERATE x)`",
  ],
  [
    /@@(LEFT|RIGHT|FULL|INNER) (OUTER )?JOIN\b|\bJOIN \w+ @@(,|ON\b)/i,
    "write `JOIN a BY key, b BY key`. LEFT, RIGHT or FULL goes before the comma",
  ],
  [/GROUP \w+ BY [^,]+ , \w+ @@[,;]/i, "several keys go in brackets: `BY (a, b)`"],
  [
    /\{ .*= (GROUP|COGROUP|JOIN|UNION) @@/i,
    "a block can only use FILTER, ORDER, DISTINCT, LIMIT, CROSS and FOREACH",
  ],
  [/\bDISTINCT \w+ @@BY\b/i, "GROUP by the key, and take `LIMIT rows 1` in a FOREACH block"],
  [/\bUNION ALL @@/i, "write `UNION a, b`, which keeps duplicates"],
  [/\bJOIN .*@@ON\b/i, "each input has its own key: `JOIN a BY key, b BY key`"],
  [/\bLOAD @@/i, "a path goes in single quotes"],
  [/\bAS \( (.* , )?\w+ @@\w/i, "write `name:type`, with commas between the fields"],
  [/\bGENERATE (.* , )?\w+ @@:/i, "a cast is written `(long)x`, or `x AS x:long`"],
  [
    /\bGENERATE (.* , )?(\w+|.*\)) @@[a-z]\w* [,;]/i,
    "put AS before a new name, and `,` before another field",
  ],
  [/^(\w+ = @@\w+ |(DUMP|STORE) \w+ @@)\./i, "choose fields with `FOREACH rows GENERATE x`"],
  [/^@@\w+ - \w+ =/, "a name has only letters, digits and `_`"],
  [/\bLOAD .* AS .*@@USING\b/i, "USING goes before AS"],
  [/\w @@\[ '/, "a map's value is written `m#'key'`"],
  [/^@@(#|\/ \/)/, "a comment starts with `--`"],
];

export function hintForHabit(tokens: readonly IToken[], index: number): string | undefined {
  const nearby = tokens
    .map(({ image }, i) => (i === index ? "@@" : "") + (image.startsWith("'") ? "''" : image))
    .slice(Math.max(0, index - 200), index + 4)
    .join(" ");
  return HABITS.find(([pattern]) => pattern.test(nearby))?.[1];
}
