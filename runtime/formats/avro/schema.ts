// Avro's schemas, as version 1.11 of its specification has them.
import { fail, quote } from "../../errors.js";
import { bytearray } from "../../values/untyped.js";
import type { Kind, Schema, Type } from "../../values/value.js";
import { distinctNames } from "../distinct-names.js";
import { needsSchema } from "../writers.js";

const PRIMITIVES = [
  "null",
  "boolean",
  "int",
  "long",
  "float",
  "double",
  "bytes",
  "string",
] as const;

export interface AvroRecord {
  readonly type: "record";
  readonly name: string;
  readonly fields: { readonly name: string; readonly type: AvroType; readonly default?: unknown }[];
}

/** A record that contains itself makes a cycle. */
export type AvroType =
  | { readonly type: (typeof PRIMITIVES)[number] }
  | { readonly type: "enum"; readonly symbols: readonly string[] }
  | { readonly type: "fixed"; readonly size: number }
  | { readonly type: "array" | "map"; readonly element: AvroType }
  | { readonly type: "union"; readonly branches: readonly AvroType[] }
  | AvroRecord;

type Json = Partial<Record<string, unknown>>;

function invalid(part: unknown): never {
  return fail(
    "bad-avro-schema",
    `${quote(JSON.stringify(part) ?? "")} isn't valid in an Avro schema`,
  );
}

function resolve(json: unknown, namespace: string, named: Map<string, AvroType>): AvroType {
  if (typeof json === "string") {
    const primitive = PRIMITIVES.find((name) => name === json);
    return primitive
      ? { type: primitive }
      : (named.get(`${namespace}.${json}`) ??
          named.get(json) ??
          named.get(`.${json}`) ??
          invalid(json));
  }
  if (Array.isArray(json))
    return { type: "union", branches: json.map((branch) => resolve(branch, namespace, named)) };
  if (typeof json !== "object" || json === null) return invalid(json);
  const { type, name, namespace: own, items, values, symbols, size, fields } = json as Json;
  if (type === "array" || type === "map")
    return { type, element: resolve(items ?? values, namespace, named) };
  if (type !== "record" && type !== "error" && type !== "enum" && type !== "fixed")
    return resolve(type, namespace, named);
  if (typeof name !== "string") return invalid(json);
  const full = name.includes(".") ? name : `${typeof own === "string" ? own : namespace}.${name}`;
  const define = <T extends AvroType>(defined: T) => (named.set(full, defined), defined);
  if (Array.isArray(symbols)) return define({ type: "enum", symbols: symbols.map(String) });
  if (typeof size === "number") return define({ type: "fixed", size });
  if (!Array.isArray(fields)) return invalid(json);
  const dot = full.lastIndexOf(".");
  const record = define<AvroRecord>({ type: "record", name: full.slice(dot + 1), fields: [] });
  for (const field of fields as (Json | null)[]) {
    if (typeof field?.name !== "string") return invalid(field);
    record.fields.push({
      name: field.name,
      type: resolve(field.type, full.slice(0, dot), named),
      default: field.default,
    });
  }
  return record;
}

export function parseAvroSchema(json: string): AvroType {
  try {
    return resolve(JSON.parse(json), "", new Map());
  } catch (error) {
    if (error instanceof SyntaxError)
      fail("bad-avro-schema", `the Avro schema isn't JSON: ${error.message}`);
    throw error;
  }
}

const SCALARS: Partial<Record<Kind, unknown>> = {
  chararray: "string",
  bytearray: "bytes",
  biginteger: "string",
  bigdecimal: "string",
  datetime: { type: "long", logicalType: "timestamp-millis" },
};

/** The JSON of the schema in which a relation is stored. Every field may be null. */
export function avroSchemaFor(schema: Schema, name: string, namespace?: string): string {
  const uses = new Map<string, number>();
  const legal = (name: string) => name.replace(/\W/g, "_");
  function record(fields: Schema | undefined, wanted: string): object {
    if (!fields) return needsSchema("AvroStorage", `the tuples in \`${wanted}\``);
    const earlier = uses.get(wanted) ?? 0;
    uses.set(wanted, earlier + 1);
    const names = distinctNames(fields.map(([name], i) => legal(name ?? `${wanted}_${i}`)));
    return {
      type: "record",
      name: earlier === 0 ? wanted : `${wanted}_${earlier}`,
      fields: fields.map(([, type], i) => ({ name: names[i], type: nullable(type, names[i]) })),
    };
  }
  function nullable({ kind, fields, element = bytearray }: Type, name: string): unknown {
    if (kind === "tuple") return ["null", record(fields, name)];
    if (kind === "bag") return ["null", { type: "array", items: record(element.fields, name) }];
    if (kind === "map") return ["null", { type: "map", values: nullable(element, name) }];
    return ["null", SCALARS[kind] ?? kind];
  }
  return JSON.stringify({ ...record(schema, legal(name)), namespace });
}
