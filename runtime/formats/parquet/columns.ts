// Parquet's types as Pig's, for reading.
import type { SchemaElement, SchemaTree } from "hyparquet";
import { buildText, text, wellFormed } from "../../values/byte-writer.js";
import { MILLIS_PER_DAY } from "../../values/calendar.js";
import { toText } from "../../values/cast-text.js";
import { bag, map, tuple } from "../../values/complex-types.js";
import { DateTime } from "../../values/datetime.js";
import { Decimal } from "../../values/decimal.js";
import type { Long } from "../../values/long.js";
import { mapOfEntries } from "../../values/pig-map.js";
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
} from "../../values/scalar-types.js";
import { Text } from "../../values/text.js";
import { bigIntFromBytes } from "../../values/twos-complement.js";
import { bytearray } from "../../values/untyped.js";
import type { Tuple, Type, Value } from "../../values/value.js";
import { UTC } from "../../values/zone.js";

/** A Pig type, and how to make its values of what the library decodes. */
export interface Column {
  readonly type: Type;
  readonly convert: (raw: unknown) => Value;
}

type Struct = Record<string, unknown>;

function column<Raw>(type: Type, convert: (raw: Raw) => Value): Column {
  return {
    type,
    convert: (raw) => (raw === null || raw === undefined ? null : convert(raw as Raw)),
  };
}

const asItIs = (type: Type): Column => ({ type, convert: (raw) => (raw ?? null) as Value });

function textOf(raw: Uint8Array | Text): Text {
  if (raw instanceof Text) return raw;
  const out = buildText();
  out.appendBytes(raw);
  return out.take();
}

function toLong(raw: bigint | number): Long {
  const number = Number(raw);
  return Number.isSafeInteger(number) ? number : raw;
}

function timestamp(unit: string | undefined): Column {
  const perMilli = unit === "NANOS" ? 1_000_000n : unit === "MICROS" ? 1000n : 1n;
  return column(
    datetime,
    (raw: bigint) => new DateTime(Number(raw / perMilli - BigInt(raw % perMilli < 0n)), UTC),
  );
}

function decimal(scale: number): Column {
  return column(bigdecimal, (raw: number | bigint | Uint8Array) => {
    const unscaled = typeof raw === "object" ? bigIntFromBytes(raw) : BigInt(raw);
    return new Decimal(unscaled, scale);
  });
}

function leaf({
  type,
  converted_type: legacy,
  logical_type: logical,
  scale = 0,
}: SchemaElement): Column {
  const unsigned = legacy?.startsWith("UINT") || (logical?.type === "INTEGER" && !logical.isSigned);
  switch (logical?.type ?? legacy) {
    case "DECIMAL":
      return decimal(logical?.type === "DECIMAL" ? logical.scale : scale);
    case "DATE":
      return column(datetime, (days: number) => new DateTime(days * MILLIS_PER_DAY, UTC));
    case "TIMESTAMP":
    case "TIMESTAMP_MILLIS":
    case "TIMESTAMP_MICROS":
      return timestamp(logical?.type === "TIMESTAMP" ? logical.unit : legacy?.split("_")[1]);
    case "STRING":
    case "UTF8":
    case "ENUM":
    case "JSON":
      return column(chararray, (raw: Uint8Array | Text) => wellFormed(textOf(raw)));
    case "UUID":
      return column(chararray, text);
    case "FLOAT16":
      return asItIs(float);
    default:
  }
  switch (type) {
    case "BOOLEAN":
      return asItIs(boolean);
    case "INT32":
      return unsigned ? column(long, (raw: number) => raw >>> 0) : asItIs(int);
    case "INT64":
      return unsigned
        ? column(biginteger, (raw: bigint) => BigInt.asUintN(64, raw))
        : column(long, toLong);
    case "INT96":
      return column(datetime, (date: Date) => new DateTime(date.getTime(), UTC));
    case "FLOAT":
      return asItIs(float);
    case "DOUBLE":
      return asItIs(double);
    default:
      return column(bytearray, textOf);
  }
}

/** The column of a group's only child, or of the child itself. */
function within(child: SchemaTree, { type, convert }: Column): Column {
  return column(type, (struct: Struct) => convert(struct[child.element.name]));
}

function bagOf(item: Column, name: string): Column {
  const { fields } = item.type;
  const row = fields ? (item.type as Type<Tuple>) : tuple([[name, item.type]]);
  const convertRow = (raw: unknown) =>
    fields ? ((item.convert(raw) as Tuple | null) ?? fields.map(() => null)) : [item.convert(raw)];
  return column(bag(row), (items: unknown[]) => items.map(convertRow));
}

/** By the format's rules for older files, the repeated group is itself the item unless it only wraps one. */
function list({ element: { name } }: SchemaTree, repeated: SchemaTree): Column {
  const [item] = repeated.children;
  const wraps =
    repeated.children.length === 1 && !["array", `${name}_tuple`].includes(repeated.element.name);
  return within(
    repeated,
    wraps ? bagOf(within(item, columnOf(item)), item.element.name) : columnOf(repeated),
  );
}

function mapOf(entry: SchemaTree): Column {
  const [key, value] = entry.children.map((child) => within(child, columnOf(child)));
  const keyOf = (raw: unknown) => toText(key.convert(raw) ?? text(""), key.type);
  return within(
    entry,
    column(map(value.type), (entries: unknown[]) =>
      mapOfEntries(entries.map((raw) => [keyOf(raw), value.convert(raw)])),
    ),
  );
}

function single(node: SchemaTree): Column {
  const { children, element } = node;
  if (children.length === 0) return leaf(element);
  const annotation = element.logical_type?.type ?? element.converted_type;
  const [first] = children;
  const wrapsRepeated = children.length === 1 && first.element.repetition_type === "REPEATED";
  if (wrapsRepeated && annotation === "LIST") return list(node, first);
  if (wrapsRepeated && annotation?.startsWith("MAP") && first.children.length === 2)
    return mapOf(first);
  const fields = children.map((child) => within(child, columnOf(child)));
  return column(tuple(fields.map(({ type }, i) => [children[i].element.name, type])), (struct) =>
    fields.map(({ convert }) => convert(struct)),
  );
}

export function columnOf(node: SchemaTree): Column {
  return node.element.repetition_type === "REPEATED"
    ? bagOf(single(node), node.element.name)
    : single(node);
}

/** The library would round decimals and make maps into objects, so it is shown only physical types. */
export function withoutAnnotation(element: SchemaElement): SchemaElement {
  const kept = element.logical_type?.type === "UUID" || element.logical_type?.type === "FLOAT16";
  return kept ? element : { ...element, converted_type: undefined, logical_type: undefined };
}
