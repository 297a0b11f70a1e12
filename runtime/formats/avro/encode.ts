import { fail, quote } from "../../errors.js";
import type { ByteWriter } from "../../values/byte-writer.js";
import { cast } from "../../values/cast.js";
import { toText } from "../../values/cast-text.js";
import type { Long } from "../../values/long.js";
import type { PigMap } from "../../values/pig-map.js";
import { boolean, chararray, double, int, long } from "../../values/scalar-types.js";
import { Text } from "../../values/text.js";
import { bytearray, fieldType, looseBag, looseMap, looseTuple } from "../../values/untyped.js";
import {
  type Bag,
  type Kind,
  type Tuple,
  type Type,
  Typed,
  type Value,
} from "../../values/value.js";
import type { AvroRecord, AvroType } from "./schema.js";

export type Encoder = (out: ByteWriter, value: Value) => void;

export function writeLong(out: ByteWriter, value: Long): void {
  out.reserve(10);
  const { bytes } = out;
  if (typeof value === "number" && Math.abs(value) < 2 ** 52) {
    let zigzag = value < 0 ? -2 * value - 1 : 2 * value;
    for (; zigzag >= 0x80; zigzag = Math.floor(zigzag / 128)) bytes[out.length++] = zigzag | 0x80;
    bytes[out.length++] = zigzag;
  } else {
    let zigzag = (BigInt(value) << 1n) ^ (BigInt(value) >> 63n);
    for (; zigzag >= 0x80n; zigzag >>= 7n) bytes[out.length++] = Number(zigzag & 0x7fn) | 0x80;
    bytes[out.length++] = Number(zigzag);
  }
}

export function writeText(out: ByteWriter, value: Text): void {
  writeLong(out, value.byteLength);
  out.append(value);
}

/** For each of Pig's types, the branches of a union that suit it, the best first. */
const BRANCHES: Partial<Record<Kind, readonly string[]>> = {
  int: ["int", "long", "double", "float"],
  long: ["long", "double"],
  float: ["float", "double"],
  datetime: ["long"],
  chararray: ["string", "enum"],
  bytearray: ["bytes", "fixed", "string"],
  tuple: ["record"],
  bag: ["array"],
};

function misfit(path: string, problem: string): never {
  return fail("bad-value", `\`${path}\` doesn't fit the Avro schema: ${problem}`);
}

function unionEncoder(branches: readonly AvroType[], type: Type, path: string): Encoder {
  const indexOf = (name: string) => branches.findIndex((branch) => branch.type === name);
  const nullIndex = indexOf("null");
  function branchFor(actual: Type): Encoder {
    const suited = (BRANCHES[actual.kind] ?? [actual.kind]).map(indexOf).find((i) => i >= 0);
    const index = suited ?? (nullIndex === 0 && branches.length > 1 ? 1 : 0);
    const write = encoderOf(branches[index], actual, path);
    return (out, value) => {
      writeLong(out, index);
      write(out, value);
    };
  }
  const usual = branchFor(type);
  const byType = new Map<Type, Encoder>();
  return (out, value) => {
    if (value === null && nullIndex >= 0) return writeLong(out, nullIndex);
    if (!(value instanceof Typed)) return usual(out, value);
    const write = byType.get(value.type) ?? branchFor(value.type);
    byType.set(value.type, write);
    write(out, value.value);
  };
}

function recordEncoder({ fields }: AvroRecord, type: Type, path: string): Encoder {
  // Made at the first value, since the record may contain itself.
  let writers: Encoder[] | undefined;
  return (out, value) => {
    writers ??= fields.map((field, i) =>
      encoderOf(field.type, fieldType(type, i), path ? `${path}.${field.name}` : field.name),
    );
    const tuple = value as Tuple;
    if (tuple.length > writers.length)
      misfit(path || "the row", `it has ${tuple.length} fields, not ${writers.length}`);
    for (let i = 0; i < writers.length; i++) writers[i](out, tuple[i] ?? null);
  };
}

/** A tuple of one field stands for that field, unless a record is wanted. */
function itemEncoder(avro: AvroType, row: Type, path: string): Encoder {
  const isRecord = (avro.type === "union" ? avro.branches : [avro]).some(
    ({ type }) => type === "record",
  );
  if (isRecord) return encoderOf(avro, row, path);
  const write = encoderOf(avro, fieldType(row, 0), path);
  return (out, value) => {
    const tuple = value as Tuple;
    if (tuple.length > 1)
      misfit(path, `it has tuples of ${tuple.length} fields, not single values`);
    write(out, tuple[0] ?? null);
  };
}

/** Writes values of a Pig type as an Avro type, casting them where the two differ. */
function encoderOf(avro: AvroType, type: Type, path: string): Encoder {
  const as = <T extends NonNullable<Value>>(wanted: Type<T>, value: Value): T =>
    cast(value, type, wanted) ?? misfit(path, `it has no ${avro.type}, and may not be null`);
  const complex = (loose: Type) => (type.kind === loose.kind ? type : loose);
  const bytes = (value: Value) => (value instanceof Text ? value : toText(as(type, value), type));
  switch (avro.type) {
    case "null":
      return (_, value) => value === null || misfit(path, "it must be null");
    case "boolean":
      return (out, value) => out.byte(+as(boolean, value));
    case "int":
      return (out, value) => {
        const number = type === int ? as(int, value) : as(long, value);
        writeLong(
          out,
          number === (Number(number) | 0)
            ? number
            : misfit(path, `${number} is too large for an int`),
        );
      };
    case "long":
      return (out, value) => writeLong(out, as(long, value));
    case "float":
      return (out, value) => out.float32(as(double, value), true);
    case "double":
      return (out, value) => out.float64(as(double, value), true);
    case "string":
      return (out, value) => writeText(out, as(chararray, value));
    case "bytes":
      return (out, value) => writeText(out, bytes(value));
    case "fixed":
      return (out, value) => {
        const fixed = bytes(value);
        out.append(
          fixed.byteLength === avro.size ? fixed : misfit(path, `it must have ${avro.size} bytes`),
        );
      };
    case "enum":
      return (out, value) => {
        const symbol = as(chararray, value).toString();
        const index = avro.symbols.indexOf(symbol);
        writeLong(
          out,
          index >= 0 ? index : misfit(path, `${quote(symbol)} is none of its symbols`),
        );
      };
    case "union":
      return unionEncoder(avro.branches, type, path);
    case "record": {
      const own = complex(looseTuple);
      const write = recordEncoder(avro, own, path);
      return (out, value) => write(out, as(own, value));
    }
    case "array": {
      const own = complex(looseBag);
      const write = itemEncoder(avro.element, own.element ?? looseTuple, path);
      return (out, value) => {
        const rows = as(own, value) as Bag;
        if (rows.length > 0) writeLong(out, rows.length);
        for (const row of rows) write(out, row);
        out.byte(0);
      };
    }
    case "map": {
      const own = complex(looseMap);
      const write = encoderOf(avro.element, own.element ?? bytearray, path);
      return (out, value) => {
        const entries = as(own, value) as PigMap;
        if (entries.size > 0) writeLong(out, entries.size);
        for (const [key, entry] of entries) {
          writeText(out, key);
          write(out, entry);
        }
        out.byte(0);
      };
    }
  }
}

export function rowEncoder(avro: AvroType, row: Type): Encoder {
  return itemEncoder(avro, row, "");
}
