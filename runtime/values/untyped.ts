// Fields without a declared type, which hold either bytes or a value that knows its own type.
import { bag, map, tupleOf } from "./complex-types.js";
import { TYPED } from "./row-encoding.js";
import { bigdecimal, biginteger, boolean, chararray, datetime } from "./scalar-types.js";
import { double, float, int, long } from "./scalar-types.js";
import { writeTextKey } from "./sort-key.js";
import { compareBytes, Text } from "./text.js";
import { type Kind, type Type, Typed, type Untyped } from "./value.js";

/** Pig sorts values of different types in this order. */
const KINDS: readonly Kind[] = [
  "boolean",
  "int",
  "long",
  "float",
  "double",
  "datetime",
  "bytearray",
  "chararray",
  "biginteger",
  "bigdecimal",
  "map",
  "tuple",
  "bag",
];

function rankOf(value: Untyped): number {
  return 1 + KINDS.indexOf(value instanceof Text ? "bytearray" : value.type.kind);
}

export const bytearray: Type<Untyped> = {
  kind: "bytearray",
  parse: (text) => text,
  print(out, value) {
    if (value instanceof Text) out.append(value);
    else value.type.print(out, value.value);
  },
  write(out, value) {
    if (value === null || value instanceof Text) return out.text(value);
    out.byte(TYPED);
    out.byte(rankOf(value));
    value.type.write(out, value.value);
  },
  read(row) {
    if (row.bytes[row.at] !== TYPED) return row.text();
    const type = typeOfKind(KINDS[row.bytes[row.at + 1] - 1]);
    row.at += 2;
    const value = type.read(row);
    return value === null ? null : new Typed(type, value);
  },
  writeSortKey(out, value) {
    out.byte(rankOf(value));
    if (value instanceof Text) writeTextKey(out, value);
    else value.type.writeSortKey(out, value.value);
  },
  compare(a, b) {
    if (a instanceof Text && b instanceof Text) return compareBytes(a, b);
    const sameType = a instanceof Typed && b instanceof Typed && a.type.kind === b.type.kind;
    return sameType ? a.type.compare(a.value, b.value) : rankOf(a) - rankOf(b);
  },
};

export const looseTuple = /* @__PURE__ */ tupleOf(() => bytearray);
export const looseBag = /* @__PURE__ */ bag(looseTuple);
export const looseMap = /* @__PURE__ */ map(bytearray);

const TYPES: Record<Kind, Type> = {
  boolean,
  int,
  long,
  float,
  double,
  datetime,
  bytearray,
  chararray,
  biginteger,
  bigdecimal,
  map: looseMap,
  tuple: looseTuple,
  bag: looseBag,
};

/** The type of that kind that says nothing of what it contains. */
export function typeOfKind(kind: Kind): Type {
  return TYPES[kind];
}

/** The type of a tuple's field, whether or not the tuple has a schema. */
export function fieldType(tupleType: Type, index: number): Type {
  return tupleType.fields?.[index]?.[1] ?? bytearray;
}
