import type { Kind } from "../values/value.js";

/** Pig's numbers for its types, as BinStorage and `.pig_schema` hold them. */
export const TYPE_CODES = {
  boolean: 5,
  int: 10,
  long: 15,
  float: 20,
  double: 25,
  datetime: 30,
  bytearray: 50,
  chararray: 55,
  biginteger: 65,
  bigdecimal: 70,
  map: 100,
  tuple: 110,
  bag: 120,
} as const satisfies Record<Kind, number>;
