// Pig's types as Parquet's, for writing.
import type { SchemaElement } from "hyparquet-writer";
import { toText } from "../../values/cast-text.js";
import type { DateTime } from "../../values/datetime.js";
import type { Long } from "../../values/long.js";
import { Text } from "../../values/text.js";
import { bytearray, looseTuple } from "../../values/untyped.js";
import type { Bag, PigMap, Schema, Tuple, Type, Value } from "../../values/value.js";
import { needsSchema, storedNames } from "../writers.js";

/** A field's part of the file's schema, and how to copy its values into what the library encodes. */
export interface Written {
  readonly name: string;
  readonly elements: SchemaElement[];
  readonly convert: (value: Value) => unknown;
}

type Annotations = Omit<SchemaElement, "name">;

const STRING: Annotations = {
  type: "BYTE_ARRAY",
  converted_type: "UTF8",
  logical_type: { type: "STRING" },
};

function field<V extends Value>(
  name: string,
  own: Annotations,
  convert: (value: V) => unknown,
  inner: SchemaElement[] = [],
): Written {
  return {
    name,
    elements: [{ name, repetition_type: "OPTIONAL", ...own }, ...inner],
    convert: (value) => (value === null ? null : convert(value as V)),
  };
}

function written(name: string, type: Type): Written {
  const printed = (value: NonNullable<Value>) =>
    value instanceof Text ? value : toText(value, type);
  switch (type.kind) {
    case "boolean":
    case "float":
    case "double":
      return field(
        name,
        { type: type.kind.toUpperCase() as SchemaElement["type"] },
        (value) => value,
      );
    case "int":
      return field(name, { type: "INT32" }, (value) => value);
    case "long":
      return field(name, { type: "INT64" }, (value: Long) => BigInt(value));
    case "datetime":
      return field(
        name,
        {
          type: "INT64",
          converted_type: "TIMESTAMP_MILLIS",
          logical_type: { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: true },
        },
        (value: DateTime) => BigInt(value.millis),
      );
    case "bytearray":
      return field(name, { type: "BYTE_ARRAY" }, (value: Text) =>
        Buffer.from(printed(value).toBytes()),
      );
    case "chararray":
    case "biginteger":
    case "bigdecimal":
      // Parquet's decimals need one precision and scale for the whole column.
      return field(name, STRING, (value: Text) => printed(value).toString());
    case "tuple": {
      if (!type.fields?.length) return needsSchema("ParquetStorer", `the tuples in \`${name}\``);
      const fields = writtenFields(type.fields);
      const struct = (tuple: Tuple) =>
        Object.fromEntries(fields.map(({ name, convert }, i) => [name, convert(tuple[i] ?? null)]));
      return field(
        name,
        { num_children: fields.length },
        struct,
        fields.flatMap(({ elements }) => elements),
      );
    }
    case "bag": {
      const { elements, convert } = written(
        type.element?.fields ? "element" : name,
        type.element ?? looseTuple,
      );
      return field(
        name,
        { num_children: 1, converted_type: "LIST" },
        (rows: Bag) => Array.from(rows, convert),
        [{ name: "list", repetition_type: "REPEATED", num_children: 1 }, ...elements],
      );
    }
    case "map": {
      const { elements, convert } = written("value", type.element ?? bytearray);
      const entries = (map: PigMap) =>
        Array.from(map, ([key, value]) => ({ key, value: convert(value) }));
      return field(name, { num_children: 1, converted_type: "MAP" }, entries, [
        { name: "key_value", repetition_type: "REPEATED", num_children: 2 },
        { name: "key", repetition_type: "REQUIRED", ...STRING },
        ...elements,
      ]);
    }
  }
}

export function writtenFields(schema: Schema): Written[] {
  return storedNames(schema).map((name, i) => written(name, schema[i][1]));
}

export function fileSchema(fields: readonly Written[]): SchemaElement[] {
  return [
    { name: "pig_schema", num_children: fields.length },
    ...fields.flatMap(({ elements }) => elements),
  ];
}
