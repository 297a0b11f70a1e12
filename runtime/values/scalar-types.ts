import { compareDoubles, compareOrdered } from "./arithmetic.js";
import { text, wellFormed } from "./byte-writer.js";
import { DateTime, parseDateTime, printDateTime } from "./datetime.js";
import { compareDecimals, Decimal, decimalFromString } from "./decimal.js";
import type { Long } from "./long.js";
import { parseDouble, parseFloat32, parseInt32, parseLong } from "./parse-numbers.js";
import { printDouble, printFloat, printLong } from "./print-numbers.js";
import { writeDecimalKey, writeTextKey } from "./sort-key.js";
import { compareText, type Text } from "./text.js";
import type { Type } from "./value.js";
import { fixedZone } from "./zone.js";

export const boolean: Type<boolean> = {
  kind: "boolean",
  parse(text) {
    const word = text.toString().toLowerCase();
    return word === "true" || (word === "false" ? false : null);
  },
  print: (out, value) => out.appendString(String(value)),
  write: (out, value) => out.boolean(value),
  read: (row) => row.boolean(),
  writeSortKey: (out, value) => out.boolean(value),
  compare: compareOrdered,
};

export const int: Type<number> = {
  kind: "int",
  parse: parseInt32,
  print: printLong,
  write: (out, value) => out.int(value),
  read: (row) => row.int(),
  writeSortKey: (out, value) => out.int(value),
  compare: compareOrdered,
};

export const long: Type<Long> = {
  kind: "long",
  parse: parseLong,
  print: printLong,
  write: (out, value) => out.long(value),
  read: (row) => row.long(),
  writeSortKey: (out, value) => out.long(value),
  compare: compareOrdered,
};

export const float: Type<number> = {
  kind: "float",
  parse: parseFloat32,
  print: printFloat,
  write: (out, value) => out.double(value),
  read: (row) => row.double(),
  writeSortKey: (out, value) => out.double(value),
  compare: compareDoubles,
};

export const double: Type<number> = {
  kind: "double",
  parse: parseDouble,
  print: printDouble,
  write: (out, value) => out.double(value),
  read: (row) => row.double(),
  writeSortKey: (out, value) => out.double(value),
  compare: compareDoubles,
};

export const biginteger: Type<bigint> = {
  kind: "biginteger",
  parse(text) {
    const digits = text.toString();
    return /^[+-]?\d+$/.test(digits) ? BigInt(digits) : null;
  },
  print: (out, value) => out.appendString(value.toString()),
  write: (out, value) => out.text(value === null ? null : text(value.toString())),
  read(row) {
    const digits = row.text();
    return digits && BigInt(digits.toString());
  },
  writeSortKey: (out, value) => writeDecimalKey(out, new Decimal(value, 0)),
  compare: compareOrdered,
};

export const bigdecimal: Type<Decimal> = {
  kind: "bigdecimal",
  parse: (text) => decimalFromString(text.toString()),
  print: (out, value) => out.appendString(value.toString()),
  write(out, value) {
    biginteger.write(out, value && value.unscaled);
    if (value) out.word(value.scale);
  },
  read(row) {
    const unscaled = biginteger.read(row);
    return unscaled === null ? null : new Decimal(unscaled, row.word());
  },
  writeSortKey: writeDecimalKey,
  compare: compareDecimals,
};

export const datetime: Type<DateTime> = {
  kind: "datetime",
  parse: (text) => parseDateTime(text),
  print: printDateTime,
  // As in Pig, a datetime keeps its offset between stages, but not its zone's name.
  write(out, value) {
    out.double(value && value.millis);
    if (value) out.word(value.offset);
  },
  read(row) {
    const millis = row.double();
    return millis === null ? null : new DateTime(millis, fixedZone(row.word()));
  },
  writeSortKey: (out, value) => out.double(value.millis + 0),
  compare: (a, b) => compareOrdered(a.millis, b.millis),
};

export const chararray: Type<Text> = {
  kind: "chararray",
  parse: wellFormed,
  print: (out, value) => out.append(value),
  write: (out, value) => out.text(value),
  read: (row) => row.text(),
  writeSortKey: writeTextKey,
  compare: compareText,
};
