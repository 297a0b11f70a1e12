import { text, wellFormed } from "../../values/byte-writer.js";
import { cast, untyped } from "../../values/cast.js";
import { bag, map, tuple } from "../../values/complex-types.js";
import { type Long, longFromBigInt } from "../../values/long.js";
import { PigMap } from "../../values/pig-map.js";
import { boolean, chararray, double, float, int, long } from "../../values/scalar-types.js";
import { Text } from "../../values/text.js";
import { bytearray, looseTuple } from "../../values/untyped.js";
import type { Schema, Tuple, Type, Value } from "../../values/value.js";
import { damaged } from "../byte-window.js";
import type { AvroRecord, AvroType } from "./schema.js";

/** Reads Avro's binary encoding. */
export class AvroReader {
  readonly bytes: Buffer;
  readonly view: DataView;
  readonly end: number;
  at: number;

  constructor(
    data: Text,
    private readonly file: string,
  ) {
    this.bytes = data.bytes;
    this.view = data.view;
    this.at = data.start;
    this.end = data.end;
  }

  damaged(): never {
    return damaged(this.file, "Avro", "its data doesn't fit its schema");
  }

  /** Moves past some bytes, and gives their offset. */
  advance(count: number): number {
    if (count < 0 || count > this.end - this.at) this.damaged();
    return (this.at += count) - count;
  }

  /** A number of up to four bytes is done with 32-bit arithmetic. */
  long(): Long {
    const { bytes, at } = this;
    let zigzag = 0;
    for (let i = 0; i < 4; i++) {
      const byte = bytes[at + i];
      zigzag |= (byte & 0x7f) << (7 * i);
      if (byte >= 0x80) continue;
      this.advance(i + 1);
      return (zigzag >> 1) ^ -(zigzag & 1);
    }
    return this.largeLong();
  }

  private largeLong(): Long {
    const { bytes, at } = this;
    let length = 1;
    while (bytes[at + length - 1] >= 0x80 && length < 10) length++;
    this.advance(length);
    if (length <= 7) {
      let zigzag = 0;
      for (let i = length - 1; i >= 0; i--) zigzag = zigzag * 128 + (bytes[at + i] & 0x7f);
      return bytes[at] & 1 ? -(zigzag + 1) / 2 : zigzag / 2;
    }
    let zigzag = 0n;
    for (let i = length - 1; i >= 0; i--) zigzag = (zigzag << 7n) | BigInt(bytes[at + i] & 0x7f);
    return longFromBigInt((zigzag >> 1n) ^ -(zigzag & 1n));
  }

  count(): number {
    return Number(this.long());
  }

  text(length = this.count()): Text {
    const start = this.advance(length);
    return new Text(this.bytes, this.view, start, start + length);
  }

  /** The number of items in the next run of an array or map. A negative one comes with a size. */
  run(): number {
    const count = this.count();
    if (count < 0) this.long();
    return Math.abs(count);
  }
}

/** The type that Pig gives an Avro type, and how to read one. */
export interface Decoder {
  readonly type: Type;
  readonly read: (from: AvroReader) => Value;
}

/** The records seen so far. One has no decoder yet while its own fields are being looked at. */
type Records = Map<AvroRecord, Decoder | undefined>;

function recordDecoder(avro: AvroRecord, records: Records): Decoder {
  const known = records.get(avro);
  if (known) return known;
  if (records.has(avro)) {
    // Pig's schemas can't be recursive, so the inner tuple has none.
    return {
      type: looseTuple,
      read(from) {
        const whole = records.get(avro) ?? from.damaged();
        return cast(whole.read(from), whole.type, looseTuple);
      },
    };
  }
  records.set(avro, undefined);
  const fields = avro.fields.map(({ type }) => decoderOf(type, records));
  const decoder: Decoder = {
    type: tuple(fields.map(({ type }, i) => [avro.fields[i].name, type])),
    read(from) {
      const values = new Array<Value>(fields.length);
      for (let i = 0; i < fields.length; i++) values[i] = fields[i].read(from);
      return values;
    },
  };
  records.set(avro, decoder);
  return decoder;
}

/** Of one type and null, it has that type. Of several types, it is untyped. */
function unionDecoder(avro: readonly AvroType[], branches: Decoder[]): Decoder {
  const present = branches.filter((_, i) => avro[i].type !== "null");
  const branch = (from: AvroReader) => branches[from.count()] ?? from.damaged();
  if (present.length === 1)
    return { type: present[0].type, read: (from) => branch(from).read(from) };
  return {
    type: bytearray,
    read(from) {
      const { read, type } = branch(from);
      const value = read(from);
      return value === null ? null : untyped(value, type);
    },
  };
}

/** A record is a row as it is, and any other value is a row's only field. */
function asRow(avro: AvroType, { type, read }: Decoder): Decoder & { rowName?: string } {
  const bare =
    avro.type === "union" ? (avro.branches.find(({ type }) => type !== "null") ?? avro) : avro;
  if (type.kind === "tuple" && bare.type === "record") {
    return { type, rowName: bare.name, read: (from) => read(from) ?? bare.fields.map(() => null) };
  }
  const name = type.element ? bare.type : undefined;
  return { type: tuple([[name ?? null, type]]), rowName: name, read: (from) => [read(from)] };
}

function decoderOf(avro: AvroType, records: Records): Decoder {
  const inner = (type: AvroType) => decoderOf(type, records);
  switch (avro.type) {
    case "null":
      return { type: bytearray, read: () => null };
    case "boolean":
      return { type: boolean, read: (from) => from.bytes[from.advance(1)] !== 0 };
    case "int":
      return { type: int, read: (from) => from.count() | 0 };
    case "long":
      return { type: long, read: (from) => from.long() };
    case "float":
      return { type: float, read: (from) => from.view.getFloat32(from.advance(4), true) };
    case "double":
      return { type: double, read: (from) => from.view.getFloat64(from.advance(8), true) };
    case "bytes":
      return { type: bytearray, read: (from) => from.text() };
    case "fixed":
      return { type: bytearray, read: (from) => from.text(avro.size) };
    case "string":
      return { type: chararray, read: (from) => wellFormed(from.text()) };
    case "enum": {
      const symbols = avro.symbols.map(text);
      return { type: chararray, read: (from) => symbols[from.count()] ?? from.damaged() };
    }
    case "record":
      return recordDecoder(avro, records);
    case "union":
      return unionDecoder(avro.branches, avro.branches.map(inner));
    case "array": {
      const row = asRow(avro.element, inner(avro.element));
      return {
        type: bag(row.type as Type<Tuple>, row.rowName),
        read(from) {
          const rows: Tuple[] = [];
          for (let left = from.run(); left > 0; left = left - 1 || from.run())
            rows.push(row.read(from) as Tuple);
          return rows;
        },
      };
    }
    case "map": {
      const { type, read } = inner(avro.element);
      return {
        type: map(type),
        read(from) {
          const entries = new PigMap();
          for (let left = from.run(); left > 0; left = left - 1 || from.run())
            entries.set(from.text(), read(from));
          return entries;
        },
      };
    }
  }
}

export interface RowDecoder {
  readonly schema: Schema;
  readonly read: (from: AvroReader) => Tuple;
}

export function rowDecoder(avro: AvroType): RowDecoder {
  const { type, read } = asRow(avro, decoderOf(avro, new Map()));
  return { schema: type.fields ?? [], read: read as RowDecoder["read"] };
}
