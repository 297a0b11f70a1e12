// What takes a row without a schema, of which only the row itself tells how many fields it has.
import { fail } from "../errors.js";
import { warn } from "../running.js";
import { text } from "../values/byte-writer.js";
import { toText } from "../values/cast-text.js";
import type { PigMap } from "../values/pig-map.js";
import { chararray } from "../values/scalar-types.js";
import type { Text } from "../values/text.js";
import { bytearray } from "../values/untyped.js";
import { type Bag, type LooseTuple, Typed, type Untyped } from "../values/value.js";
import { cubeOf, MOST_DIMENSIONS, rollupOf } from "./collections/reshaping.js";
import { mapOf } from "./operators.js";
import { concatBytes } from "./text/edit.js";
import { sprintf, textFormat } from "./text/sprintf.js";

const allPresent = (row: LooseTuple): row is readonly Untyped[] => !row.includes(null);

/** What FLATTEN makes of an untyped value has one field in the schema, unless AS names more. */
export function onlyField(row: LooseTuple): Untyped | null {
  if (row.length > 1) {
    warn("fields-left-out", () => ({
      message: `FLATTEN of an untyped value gave ${row.length} fields, and only the first was kept`,
      hint: "name them all, as in `FLATTEN(x) AS (a, b)`, or cast the value to its type",
    }));
  }
  return row[0] ?? null;
}

export function concatFields(row: LooseTuple): Text | null {
  return row.length > 0 && allPresent(row) ? concatBytes(...row) : null;
}

export function sprintfFields(row: LooseTuple): Text | null {
  if (row.length === 0 || !allPresent(row)) return null;
  const [format, ...values] = row;
  const kinds = values.map(() => bytearray.kind);
  return sprintf(textFormat(toText(format, bytearray), ...kinds), ...values);
}

export function mapOfFields(row: LooseTuple): PigMap {
  if (row.length % 2 === 1) fail("bad-argument", "TOMAP needs a value for each key");
  return mapOf(row.map((item, i) => (i % 2 === 0 && item ? toText(item, bytearray) : item)));
}

function dimensionsOf(row: LooseTuple, marker: Untyped | null): [LooseTuple, LooseTuple] {
  return [
    row.map((value) => value ?? new Typed(chararray, text("unknown"))),
    row.map(() => marker),
  ];
}

export function cubeOfFields(row: LooseTuple, marker: Untyped | null): Bag {
  if (row.length > MOST_DIMENSIONS)
    fail("bad-argument", `a cube can have at most ${MOST_DIMENSIONS} dimensions`);
  return cubeOf(...dimensionsOf(row, marker));
}

export function rollupOfFields(row: LooseTuple, marker: Untyped | null): Bag {
  return rollupOf(...dimensionsOf(row, marker));
}
