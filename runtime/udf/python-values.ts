// Values as the JSON that goes to and comes from Python. What JSON has no type for is tagged with its kind.
import { type ByteWriter, text } from "../values/byte-writer.js";
import { cast } from "../values/cast.js";
import { DateTime } from "../values/datetime.js";
import { Decimal } from "../values/decimal.js";
import { mapOfEntries, type PigMap } from "../values/pig-map.js";
import { fromPlain } from "../values/plain.js";
import { Text, textFromBytes } from "../values/text.js";
import { bytearray, fieldType, typeOfKind } from "../values/untyped.js";
import type { Bag, Kind, Tuple, Type, Untyped, Value } from "../values/value.js";
import { Typed } from "../values/value.js";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

function writeString(out: ByteWriter, value: Text): void {
  const { bytes, start, end } = value;
  for (let at = start; at < end; at++) {
    if (bytes[at] < 0x20 || bytes[at] === QUOTE || bytes[at] === BACKSLASH)
      return out.appendString(JSON.stringify(value.toString()));
  }
  out.byte(QUOTE);
  out.append(value);
  out.byte(QUOTE);
}

function writeList<Item>(
  out: ByteWriter,
  items: Iterable<Item>,
  write: (item: Item, index: number) => void,
): void {
  let count = 0;
  out.appendString("[");
  for (const item of items) {
    if (count > 0) out.appendString(",");
    write(item, count++);
  }
  out.appendString("]");
}

export function writeFields(out: ByteWriter, row: Tuple, type: Type): void {
  writeList(out, row, (field, i) => writeValue(out, field, fieldType(type, i)));
}

function writeContent(out: ByteWriter, value: Value, type: Type): void {
  if (value instanceof Text) return out.appendString(`"${value.toBytes().toString("hex")}"`);
  if (value instanceof Decimal) return out.appendString(`"${value.toString()}"`);
  if (value instanceof DateTime) return out.appendString(`[${value.millis},${value.offset}]`);
  if (type.kind === "tuple") return writeFields(out, value as Tuple, type);
  const element = type.element ?? bytearray;
  if (type.kind === "bag")
    return writeList(out, value as Bag, (row) => writeFields(out, row, element));
  writeList(out, value as PigMap, ([key, entry]) => {
    out.appendString(`[${JSON.stringify(key.toString())},`);
    writeValue(out, entry, element);
    out.appendString("]");
  });
}

function writeValue(out: ByteWriter, value: Value, type: Type): void {
  if (value === null) return out.appendString("null");
  // Python's JSON reads numbers as Pig prints them, NaN and all.
  if (typeof value !== "object") return type.print(out, value);
  if (value instanceof Typed) return writeValue(out, value.value, value.type);
  if (type.kind === "chararray") return writeString(out, value as Text);
  out.appendString(`{"${type.kind}":`);
  writeContent(out, value, type);
  out.appendString("}");
}

export type Reply = null | boolean | number | string | [kind: Kind, content: unknown];

function contentOf(type: Type, content: unknown): Value {
  if (type.kind === "tuple") return (content as Reply[]).map(valueOfReply);
  if (type.kind === "bag") return (content as Reply[][]).map((row) => row.map(valueOfReply));
  if (type.kind !== "map") return cast(text(content as string), bytearray, type);
  return mapOfEntries(
    (content as [string, Reply][]).map(([key, entry]) => [text(key), valueOfReply(entry)]),
  );
}

export function valueOfReply(reply: Reply): Untyped | null {
  if (!Array.isArray(reply)) return fromPlain(reply, bytearray) as Untyped | null;
  const [kind, content] = reply;
  if (kind === "bytearray") return textFromBytes(Buffer.from(content as string, "hex"));
  const type = typeOfKind(kind);
  const value = contentOf(type, content);
  return value === null ? null : new Typed(type, value);
}
