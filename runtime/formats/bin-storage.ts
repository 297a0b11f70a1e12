// Pig's own binary format. Each row is a marker and a tuple, and each value starts with its type.
import { type ByteWriter, text, wellFormed } from "../values/byte-writer.js";
import { MILLIS_PER_MINUTE } from "../values/calendar.js";
import { toText } from "../values/cast-text.js";
import { DateTime } from "../values/datetime.js";
import type { Decimal } from "../values/decimal.js";
import { type Long, longFromBigInt, longToInt } from "../values/long.js";
import { PigMap } from "../values/pig-map.js";
import {
  bigdecimal,
  biginteger,
  boolean,
  chararray,
  datetime,
  double,
  float,
  int,
  long,
} from "../values/scalar-types.js";
import { Text, textFromBytes } from "../values/text.js";
import { bigIntFromBytes, bigIntToBytes } from "../values/twos-complement.js";
import { bytearray, fieldType, looseBag, looseMap, looseTuple } from "../values/untyped.js";
import {
  type Bag,
  type Tuple,
  type Type,
  Typed,
  type Untyped,
  type Value,
} from "../values/value.js";
import { fixedZone } from "../values/zone.js";
import { ByteWindow, damaged } from "./byte-window.js";
import type { Loader, Storer } from "./format.js";
import { TupleSource } from "./tuple-source.js";
import { TYPE_CODES } from "./type-codes.js";
import { rowType, writeTuples } from "./writers.js";

/** The bytes 1, 2 and 3, and then a tuple's type. */
const ROW_START = 0x0102036e;
const NULL = 1;
const LONG_CHARARRAY = 60;
const LONGEST_SHORT_TEXT = 0xfffe;

/** Decodes rows. Where the window ends first, it reads zeros and is left past its end. */
class RowDecoder {
  constructor(private readonly window: ByteWindow) {}

  /** Null if the window doesn't hold the whole row. */
  next(): Tuple | null {
    const { window } = this;
    const start = window.at;
    if (window.available < 4) return null;
    if (this.word() !== ROW_START) this.damaged();
    const row = this.fields();
    if (window.available >= 0) return row;
    window.at = start;
    return null;
  }

  private damaged(): never {
    return damaged(
      this.window.file,
      "BinStorage",
      `the bytes before offset ${this.window.offset} make no sense`,
    );
  }

  /** Moves past some bytes and gives their offset, which can always be read. */
  private advance(count: number): number {
    const { window } = this;
    window.at += count;
    return window.available < 0 ? 0 : window.at - count;
  }

  private word(): number {
    const at = this.advance(4);
    return this.window.available < 0 ? 0 : this.window.view.getInt32(at);
  }

  private long(): Long {
    const [high, low] = [this.word(), this.word() >>> 0];
    return Math.abs(high) < 0x200000
      ? high * 2 ** 32 + low
      : longFromBigInt((BigInt(high) << 32n) + BigInt(low));
  }

  private bytes(count: number): Text {
    const { window } = this;
    const at = this.advance(count);
    return new Text(window.bytes, window.view, at, window.available < 0 ? at : at + count);
  }

  private fields(): Tuple {
    const fields = [];
    for (let left = this.word(); left > 0 && this.window.available >= 0; left--)
      fields.push(this.value());
    return fields;
  }

  private value(): Untyped | null {
    const { window } = this;
    const { view } = window;
    const code = view.getUint8(this.advance(1));
    switch (window.available < 0 ? NULL : code) {
      case NULL:
        return null;
      case TYPE_CODES.int:
        return new Typed(int, this.word());
      case TYPE_CODES.chararray:
        return new Typed(chararray, wellFormed(this.bytes(view.getUint16(this.advance(2)))));
      case TYPE_CODES.long:
        return new Typed(long, this.long());
      case TYPE_CODES.double:
        return new Typed(double, view.getFloat64(this.advance(8)));
      case TYPE_CODES.bytearray:
        return this.bytes(this.word() >>> 0);
      case TYPE_CODES.float:
        return new Typed(float, view.getFloat32(this.advance(4)));
      case TYPE_CODES.boolean:
        return new Typed(boolean, view.getUint8(this.advance(1)) !== 0);
      case TYPE_CODES.datetime: {
        const millis = Number(this.long());
        return new Typed(
          datetime,
          new DateTime(millis, fixedZone(view.getInt16(this.advance(2)) * MILLIS_PER_MINUTE)),
        );
      }
      case LONG_CHARARRAY:
        return new Typed(chararray, wellFormed(this.bytes(this.word() >>> 0)));
      case TYPE_CODES.biginteger:
        return new Typed(biginteger, bigIntFromBytes(this.bytes(this.word() >>> 0).toBytes()));
      case TYPE_CODES.bigdecimal: {
        const value = bigdecimal.parse(this.bytes(this.word() >>> 0));
        return value && new Typed(bigdecimal, value);
      }
      case TYPE_CODES.tuple:
        return new Typed(looseTuple, this.fields());
      case TYPE_CODES.bag: {
        const rows: Tuple[] = [];
        for (let left = Number(this.long()); left > 0 && window.available >= 0; left--) {
          this.advance(1);
          rows.push(this.fields());
        }
        return new Typed(looseBag, rows);
      }
      case TYPE_CODES.map: {
        const map = new PigMap();
        for (let left = this.word(); left > 0 && window.available >= 0; left--) {
          const key = this.value();
          map.set(key ? toText(key, bytearray) : text(""), this.value());
        }
        return new Typed(looseMap, map);
      }
      default:
        return this.damaged();
    }
  }
}

function writeLong(out: ByteWriter, value: Long): void {
  out.word(typeof value === "number" ? Math.floor(value / 2 ** 32) : Number(value >> 32n));
  out.word(longToInt(value));
}

function writeBytes(out: ByteWriter, value: Text): void {
  out.word(value.byteLength);
  out.append(value);
}

function writeShort(out: ByteWriter, value: number): void {
  out.byte(value >> 8);
  out.byte(value);
}

function writeValue(out: ByteWriter, value: Value, type: Type): void {
  if (value === null) return out.byte(NULL);
  if (value instanceof Typed) return writeValue(out, value.value, value.type);
  const { kind } = type;
  const isLong = kind === "chararray" && (value as Text).byteLength > LONGEST_SHORT_TEXT;
  out.byte(isLong ? LONG_CHARARRAY : TYPE_CODES[kind]);
  switch (kind) {
    case "int":
      return out.word(value as number);
    case "chararray":
      if (isLong) return writeBytes(out, value as Text);
      writeShort(out, (value as Text).byteLength);
      return out.append(value as Text);
    case "long":
      return writeLong(out, value as Long);
    case "double":
      return out.float64(value as number);
    case "bytearray":
      return writeBytes(out, value as Text);
    case "float":
      return out.float32(value as number);
    case "boolean":
      return out.byte(+(value as boolean));
    case "datetime":
      writeLong(out, (value as DateTime).millis);
      return writeShort(out, (value as DateTime).offset / MILLIS_PER_MINUTE);
    case "biginteger":
      return writeBytes(out, textFromBytes(bigIntToBytes(value as bigint)));
    case "bigdecimal":
      return writeBytes(out, text((value as Decimal).toString()));
    case "tuple":
      return writeFields(out, value as Tuple, type);
    case "bag":
      writeLong(out, (value as Bag).length);
      for (const row of value as Bag) writeValue(out, row, type.element ?? looseTuple);
      return;
    case "map":
      out.word((value as PigMap).size);
      for (const [key, entry] of value as PigMap) {
        writeValue(out, key, chararray);
        writeValue(out, entry, type.element ?? bytearray);
      }
  }
}

function writeFields(out: ByteWriter, tuple: Tuple, type: Type): void {
  out.word(tuple.length);
  for (let i = 0; i < tuple.length; i++) writeValue(out, tuple[i], fieldType(type, i));
}

/** Pig takes the class of a converter for bytearrays. They are always read as PigStorage reads text. */
export function binStorage(_converter?: string): Loader & Storer {
  return {
    // A row's marker can also occur inside a value.
    splittable: false,
    binary: true,
    async *read(input, { file }) {
      const window = new ByteWindow(input, file.path);
      const rows = new RowDecoder(window);
      const source = new TupleSource(() => rows.next(), null);
      for (let more = true; more;) {
        more = await window.fill(2 * window.available + 1);
        yield source;
      }
      if (window.available > 0) damaged(file.path, "BinStorage", "it ends inside a row");
    },
    open(writing) {
      const type = rowType(writing);
      return writeTuples(writing, (out, tuple) => {
        out.word(ROW_START);
        writeFields(out, tuple, type);
      });
    },
  };
}
