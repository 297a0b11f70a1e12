// Splits Pig's values into Parquet's leaf columns. Beside each value, a leaf records how many of its
// ancestors are present (the definition level) and which of them starts anew (the repetition level).
import type { SchemaElement } from "hyparquet-writer";
import { ByteWriter } from "../../values/byte-writer.js";
import { toText } from "../../values/cast-text.js";
import type { DateTime } from "../../values/datetime.js";
import { type Long, longToInt } from "../../values/long.js";
import type { PigMap } from "../../values/pig-map.js";
import { chararray } from "../../values/scalar-types.js";
import { Text } from "../../values/text.js";
import { bytearray, looseTuple } from "../../values/untyped.js";
import type { Bag, Schema, Tuple, Type, Value } from "../../values/value.js";
import { distinctNames } from "../distinct-names.js";
import { needsSchema, storedNames } from "../writers.js";

type Annotations = Omit<SchemaElement, "name">;
type Encoder = (out: ByteWriter, value: NonNullable<Value>) => void;
type Shredder = (value: Value, repetition: number) => void;

/** A node's place in the schema, with the levels of its parent. */
interface Place {
  readonly path: readonly string[];
  readonly definition: number;
  readonly repetition: number;
}

/** The current page of one column, in the plain encoding. A boolean takes a byte here. */
export class Leaf {
  readonly values = new ByteWriter(4096);
  readonly definitions = new ByteWriter();
  readonly repetitions = new ByteWriter();

  constructor(
    readonly type: NonNullable<SchemaElement["type"]>,
    /** With its own, highest levels. */
    readonly place: Place,
  ) {}

  levels(definition: number, repetition: number): void {
    this.definitions.byte(definition);
    if (this.place.repetition > 0) this.repetitions.byte(repetition);
  }
}

function writeInt(out: ByteWriter, value: number): void {
  out.reserve(4);
  out.view.setInt32(out.length, value, true);
  out.length += 4;
}

function writeLong(out: ByteWriter, value: Long): void {
  writeInt(out, longToInt(value));
  writeInt(out, typeof value === "number" ? Math.floor(value / 2 ** 32) : Number(value >> 32n));
}

const STRING: Annotations = { converted_type: "UTF8", logical_type: { type: "STRING" } };
const TIMESTAMP: Annotations = {
  converted_type: "TIMESTAMP_MILLIS",
  logical_type: { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: true },
};

function scalar(type: Type): [Leaf["type"], Encoder, Annotations?] {
  switch (type.kind) {
    case "boolean":
      return ["BOOLEAN", (out, value) => out.byte(+(value as boolean))];
    case "int":
      return ["INT32", (out, value) => writeInt(out, value as number)];
    case "long":
      return ["INT64", (out, value) => writeLong(out, value as Long)];
    case "float":
      return ["FLOAT", (out, value) => out.float32(value as number, true)];
    case "double":
      return ["DOUBLE", (out, value) => out.float64(value as number, true)];
    case "datetime":
      return ["INT64", (out, value) => writeLong(out, (value as DateTime).millis), TIMESTAMP];
    default: {
      // Big numbers go as text too: Parquet's decimals need one precision and scale for a column.
      const encode: Encoder = (out, value) => {
        const bytes = value instanceof Text ? value : toText(value, type);
        writeInt(out, bytes.byteLength);
        out.append(bytes);
      };
      return ["BYTE_ARRAY", encode, type.kind === "bytearray" ? {} : STRING];
    }
  }
}

/** The columns in which a relation is stored. */
export class Columns {
  readonly elements: SchemaElement[];
  readonly leaves: Leaf[] = [];
  readonly add: Shredder;

  constructor(schema: Schema) {
    this.elements = [{ name: "pig_schema", num_children: schema.length }];
    this.add = this.fields(schema, { path: [], definition: 0, repetition: 0 });
  }

  private fields(schema: Schema, place: Place): Shredder {
    const fields = distinctNames(storedNames(schema)).map((name, i) =>
      this.optional(name, schema[i][1], place),
    );
    return (tuple, repetition) => {
      for (let i = 0; i < fields.length; i++) fields[i]((tuple as Tuple)[i] ?? null, repetition);
    };
  }

  /** Adds a node to the schema, and gives the place of its children. */
  private node(
    name: string,
    repetition_type: SchemaElement["repetition_type"],
    parent: Place,
    annotations: Annotations,
  ): Place {
    this.elements.push({ name, repetition_type, ...annotations });
    return {
      path: [...parent.path, name],
      definition: parent.definition + +(repetition_type !== "REQUIRED"),
      repetition: parent.repetition + +(repetition_type === "REPEATED"),
    };
  }

  /** Gives what `build` does, and what records that its nodes are absent from a parent. */
  private withAbsence<T>(parent: Place, build: () => T): [T, (repetition: number) => void] {
    const first = this.leaves.length;
    const built = build();
    const leaves = this.leaves.slice(first);
    return [
      built,
      (repetition) => leaves.forEach((leaf) => leaf.levels(parent.definition, repetition)),
    ];
  }

  private optional(name: string, type: Type, parent: Place): Shredder {
    const [present, absent] = this.withAbsence(parent, () => this.present(name, type, parent));
    return (value, repetition) =>
      value === null ? absent(repetition) : present(value, repetition);
  }

  private leaf(name: string, type: Type, parent: Place, occurs: "OPTIONAL" | "REQUIRED"): Shredder {
    const [physical, encode, annotations] = scalar(type);
    const leaf = new Leaf(
      physical,
      this.node(name, occurs, parent, { type: physical, ...annotations }),
    );
    this.leaves.push(leaf);
    return (value, repetition) => {
      leaf.levels(leaf.place.definition, repetition);
      encode(leaf.values, value as NonNullable<Value>);
    };
  }

  private present(name: string, type: Type, parent: Place): Shredder {
    const group = (annotations: Annotations) => this.node(name, "OPTIONAL", parent, annotations);
    if (type.kind === "tuple") {
      const fields = type.fields?.length
        ? type.fields
        : needsSchema("ParquetStorer", `the tuples in \`${parent.path[0] ?? name}\``);
      return this.fields(fields, group({ num_children: fields.length }));
    }
    if (type.kind === "bag") {
      const outer = group({ num_children: 1, converted_type: "LIST" });
      const list = this.node("list", "REPEATED", outer, { num_children: 1 });
      const [row, empty] = this.withAbsence(outer, () =>
        this.optional("element", type.element ?? looseTuple, list),
      );
      return (bag, repetition) => {
        if ((bag as Bag).length === 0) return empty(repetition);
        for (const tuple of bag as Bag) {
          row(tuple, repetition);
          repetition = list.repetition;
        }
      };
    }
    if (type.kind !== "map") return this.leaf(name, type, parent, "OPTIONAL");
    const outer = group({ num_children: 1, converted_type: "MAP" });
    const entry = this.node("key_value", "REPEATED", outer, { num_children: 2 });
    const [[key, value], empty] = this.withAbsence(outer, () => [
      this.leaf("key", chararray, entry, "REQUIRED"),
      this.optional("value", type.element ?? bytearray, entry),
    ]);
    return (map, repetition) => {
      if ((map as PigMap).size === 0) return empty(repetition);
      for (const [name, item] of map as PigMap) {
        key(name, repetition);
        value(item, repetition);
        repetition = entry.repetition;
      }
    };
  }
}
