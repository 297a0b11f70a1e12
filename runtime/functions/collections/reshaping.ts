// Turning one kind of collection into another.
import { fail } from "../../errors.js";
import { buildText, ByteWriter, wellFormed } from "../../values/byte-writer.js";
import { untyped } from "../../values/cast.js";
import { toText } from "../../values/cast-text.js";
import { PigMap } from "../../values/pig-map.js";
import { chararray } from "../../values/scalar-types.js";
import { Text } from "../../values/text.js";
import { fieldType, looseBag } from "../../values/untyped.js";
import type { Bag, LooseTuple, Tuple, Type, Untyped, Value } from "../../values/value.js";
import { Typed } from "../../values/value.js";

export function bagToString(bag: Bag, delimiter: Text, rowType: Type): Text {
  // Reading a streamed bag may build other texts.
  const out = Array.isArray(bag) ? buildText() : new ByteWriter();
  // As in Pig, empty texts at the start get no delimiter.
  let started = false;
  for (const row of bag) {
    for (let i = 0; i < row.length; i++) {
      const value = row[i];
      if (started) out.append(delimiter);
      if (value === null) out.appendString("null");
      else fieldType(rowType, i).print(out, value);
      started ||= !(value instanceof Text) || value.byteLength > 0;
    }
  }
  return wellFormed(out.take());
}

export function bagToTuple(bag: Bag, rowType: Type): LooseTuple {
  const fields = [];
  for (const row of bag) {
    for (let i = 0; i < row.length; i++) {
      const value = row[i];
      fields.push(value === null ? null : untyped(value, fieldType(rowType, i)));
    }
  }
  return fields;
}

export function inverseMap(map: PigMap, valueType: Type): PigMap<Untyped> {
  const inverse = new PigMap<Typed>();
  for (const [key, value] of map) {
    if (value === null) fail("bad-argument", "INVERSEMAP can't make a key of a null value");
    const newKey = value instanceof Text ? value : toText(value, valueType);
    const row = [new Typed(chararray, key)];
    const known = inverse.get(newKey);
    if (known) (known.value as LooseTuple[]).push(row);
    else inverse.set(newKey, new Typed(looseBag, [row]));
  }
  return inverse;
}

/** More would give over a million rows for each row. */
export const MOST_DIMENSIONS = 20;

/** A row for each choice of fields to replace with their markers. */
export function cubeOf(row: Tuple, markers: Tuple): Bag {
  const last = row.length - 1;
  const rows: Value[][] = [];
  for (let choice = 0; choice < 2 ** row.length; choice++) {
    rows.push(row.map((value, i) => ((choice >> (last - i)) & 1 ? markers[i] : value)));
  }
  return rows;
}

/** The row, and then ever more of its last fields replaced with their markers. */
export function rollupOf(row: Tuple, markers: Tuple): Bag {
  const rows = [row];
  for (let i = row.length - 1; i >= 0; i--) rows.push(rows[rows.length - 1].with(i, markers[i]));
  return rows;
}
