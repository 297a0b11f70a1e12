// What to write instead of the functions that people bring from SQL.
const INSTEAD: readonly (readonly [RegExp, string])[] = [
  [/^II?F$/i, "write `(condition ? a : b)`"],
  [/^(NVL|IFNULL)$/i, "write `Coalesce(a, b)`"],
  [/^ISNULL$/i, "write `x IS NULL`"],
  [/^(LEN|CHAR_LENGTH|STRLEN)$/i, "write `SIZE(text)`"],
  [/^SUBSTR$/i, "write `SUBSTRING(text, start, end)`, which counts from 0"],
  [/^REGEXP_REPLACE$/i, "write `REPLACE(text, pattern, replacement)`"],
  [/^GROUP_CONCAT$/i, "write `BagToString(bag, ',')`"],
  [/^EXPLODE$/i, "write `FLATTEN(bag)`"],
  [/^NOW$/i, "write `CurrentTime()`"],
];

export function hintForSqlFunction(name: string): string | undefined {
  return INSTEAD.find(([pattern]) => pattern.test(name))?.[1];
}
