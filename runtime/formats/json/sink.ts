import { buildText, ByteWriter, text, wellFormed } from "../../values/byte-writer.js";
import { toText } from "../../values/cast-text.js";
import type { Long } from "../../values/long.js";
import type { PigMap } from "../../values/pig-map.js";
import { printDouble, printLong } from "../../values/print-numbers.js";
import { Text } from "../../values/text.js";
import { bytearray, looseTuple } from "../../values/untyped.js";
import type { Bag, Schema, Tuple, Type, Value } from "../../values/value.js";
import { LF } from "../line-scanner.js";
import { type BufferedSink, FLUSH_BYTES } from "../part-writer.js";
import { needsSchema, storedNames } from "../writers.js";
import { printString } from "./escapes.js";
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, COMMA, OPEN_ARRAY, OPEN_OBJECT } from "./reader.js";

type Printer = (out: ByteWriter, value: NonNullable<Value>) => void;

/** What comes before each field's value. */
function prefixesOf(schema: Schema): Text[] {
  return storedNames(schema).map((name, i) => {
    const key = text(name);
    const out = buildText();
    out.byte(i === 0 ? OPEN_OBJECT : COMMA);
    printString(out, key);
    out.byte(COLON);
    return out.take();
  });
}

function print(out: ByteWriter, value: Value, printer: Printer): void {
  if (value === null) out.word(0x6e756c6c);
  else printer(out, value);
}

function asString(type: Type): Printer {
  return (out, value) =>
    printString(out, wellFormed(value instanceof Text ? value : toText(value, type)));
}

function printerOf(type: Type, name: string | null): Printer {
  switch (type.kind) {
    case "chararray":
    case "bytearray":
    case "datetime":
      return asString(type);
    case "float":
    case "double": {
      const notFinite = asString(type);
      return (out, value) =>
        Number.isFinite(value) ? type.print(out, value) : notFinite(out, value);
    }
    case "tuple": {
      const fields = type.fields?.length
        ? type.fields
        : needsSchema("JsonStorage", `the tuples in \`${name}\``);
      const prefixes = prefixesOf(fields);
      const printers = fields.map(([name, field]) => printerOf(field, name));
      return (out, tuple) => {
        for (let i = 0; i < prefixes.length; i++) {
          out.append(prefixes[i]);
          print(out, (tuple as Tuple)[i] ?? null, printers[i]);
        }
        out.byte(CLOSE_OBJECT);
      };
    }
    case "bag": {
      const printRow = printerOf(type.element ?? looseTuple, name);
      return (out, rows) => {
        let first = true;
        out.byte(OPEN_ARRAY);
        for (const row of rows as Bag) {
          if (!first) out.byte(COMMA);
          printRow(out, row);
          first = false;
        }
        out.byte(CLOSE_ARRAY);
      };
    }
    case "map": {
      const printValue = asString(type.element ?? bytearray);
      return (out, map) => {
        let first = true;
        out.byte(OPEN_OBJECT);
        for (const [key, value] of map as PigMap) {
          if (!first) out.byte(COMMA);
          printString(out, key);
          out.byte(COLON);
          print(out, value, printValue);
          first = false;
        }
        out.byte(CLOSE_OBJECT);
      };
    }
    default:
      return (out, value) => type.print(out, value);
  }
}

/** Prints each row as an object on a line of its own. */
export class JsonSink implements BufferedSink {
  rows = 0;
  private readonly out = new ByteWriter(FLUSH_BYTES + 4096);
  private readonly prefixes: Text[];
  private readonly printers: Printer[];
  private column = 0;

  constructor(
    schema: Schema,
    private readonly passOn: (bytes: Buffer) => void,
  ) {
    this.prefixes = prefixesOf(schema);
    this.printers = schema.map(([name, type]) => printerOf(type, name));
  }

  int(value: number | null): void {
    this.long(value);
  }

  long(value: Long | null): void {
    if (value === null) return this.value(null);
    this.out.append(this.prefixes[this.column++]);
    printLong(this.out, value);
  }

  double(value: number | null): void {
    if (value === null || !Number.isFinite(value)) return this.value(value);
    this.out.append(this.prefixes[this.column++]);
    printDouble(this.out, value);
  }

  text(value: Text | null): void {
    if (value === null) return this.value(null);
    this.out.append(this.prefixes[this.column++]);
    printString(this.out, wellFormed(value));
  }

  value(value: Value): void {
    this.out.append(this.prefixes[this.column]);
    print(this.out, value, this.printers[this.column++]);
  }

  endRow(): void {
    this.out.byte(CLOSE_OBJECT);
    this.out.byte(LF);
    this.column = 0;
    this.rows++;
    if (this.out.length >= FLUSH_BYTES) this.flush();
  }

  flush(): void {
    this.passOn(this.out.written());
    this.out.length = 0;
  }
}
