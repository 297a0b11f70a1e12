import type { FileEntry } from "../../files/file-system.js";
import { fromPlain } from "../../values/plain.js";
import type { Schema, Tuple, Value } from "../../values/value.js";
import { parseFlags } from "../arguments.js";
import { ByteWindow } from "../byte-window.js";
import type { Loader, Storer } from "../format.js";
import { inputFromStart, type ReadRange } from "../ranged-input.js";
import { checkSchema, schemaMismatch, selectByName } from "../schema-check.js";
import { TupleSource } from "../tuple-source.js";
import { needsSchema, rowType, writeTuples } from "../writers.js";
import { framing, type Header, readBlocks, readHeader } from "./container.js";
import { AvroReader, type RowDecoder, rowDecoder } from "./decode.js";
import { rowEncoder } from "./encode.js";
import { avroSchemaFor, type AvroType, parseAvroSchema } from "./schema.js";

export const isAvroJson = (argument: string) => /^\s*[{["]/.test(argument);

/** The JSON of the schema that a STORE writes. */
export function storedAvroSchema(
  schemaOrName: string,
  schema: Schema | null,
  namespace?: string,
): string {
  if (isAvroJson(schemaOrName)) return schemaOrName;
  return avroSchemaFor(
    schema ?? needsSchema("AvroStorage"),
    schemaOrName || "pig_output",
    namespace,
  );
}

export function avroHeaderOf(file: FileEntry, readRange: ReadRange): Promise<Header> {
  return readHeader(new ByteWindow(inputFromStart(readRange, file.size), file.path));
}

/** Reads the fields that a schema in the script names, and its defaults for those that a file lacks. */
function selecting(stored: RowDecoder, wanted: AvroType, file: string): RowDecoder {
  if (wanted.type !== "record") return stored;
  const expected = rowDecoder(wanted).schema;
  const indexes = selectByName(file, stored.schema, expected);
  const defaults = wanted.fields.map((field, i) => {
    if (indexes[i] >= 0) return null;
    return field.default === undefined
      ? schemaMismatch(file, stored.schema, expected)
      : fromPlain(field.default, expected[i][1]);
  });
  return {
    schema: indexes.map((index, i) => stored.schema[index] ?? expected[i]),
    read(from) {
      const row = stored.read(from);
      return indexes.map((index, i): Value => (index < 0 ? defaults[i] : row[index]));
    },
  };
}

/** The first argument is an Avro schema, or the name of the stored record. */
export function avroStorage(schemaOrName = "", options = ""): Loader & Storer {
  const namespace = parseFlags(options, { namespace: true }).get("namespace");
  const given = isAvroJson(schemaOrName) ? parseAvroSchema(schemaOrName) : null;

  function decoderFor(header: Header, file: string, expected: Schema | null): RowDecoder {
    const stored = rowDecoder(parseAvroSchema(header.schema));
    if (given) return selecting(stored, given, file);
    checkSchema(file, stored.schema, expected);
    return stored;
  }

  return {
    splittable: true,
    binary: true,
    async *read(input, { file, start, end, schema, readRange }) {
      const window = new ByteWindow(input, file.path, start);
      if (start === 0 && !(await window.fill(1))) return;
      const header = await (start === 0 ? readHeader(window) : avroHeaderOf(file, readRange));
      const decoder = decoderFor(header, file.path, schema);
      for await (const { rows, data } of readBlocks(window, header, end)) {
        const from = new AvroReader(data, file.path);
        let left = rows;
        const next = (): Tuple | null =>
          left-- > 0 ? decoder.read(from) : from.at < from.end ? from.damaged() : null;
        yield new TupleSource(next, decoder.schema);
      }
    },
    async open(writing) {
      const json = storedAvroSchema(schemaOrName, writing.schema, namespace);
      const encode = rowEncoder(given ?? parseAvroSchema(json), rowType(writing));
      return writeTuples(writing, encode, {
        extension: ".avro",
        ...(await framing(json, writing.task.settings)),
      });
    },
  };
}
