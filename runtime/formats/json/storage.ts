import { readFields } from "../field-source.js";
import type { Loader, Storer } from "../format.js";
import { writePart } from "../part-writer.js";
import { checkSchemaFile, schemaFiles } from "../schema-file.js";
import { needsSchema } from "../writers.js";
import { JsonCutter } from "./cutter.js";
import { JSON_LINES } from "./reader.js";
import { JsonSink } from "./sink.js";

/** The compiler has made the argument, or else `.pig_schema`, into the LOAD's schema. */
export function jsonLoader(schemaText?: string): Loader {
  return {
    splittable: true,
    check: (input) => (schemaText === undefined ? checkSchemaFile(input) : undefined),
    read: (input, reading) =>
      readFields(
        input,
        reading,
        JSON_LINES,
        (lines) => new JsonCutter(lines, reading.schema ?? []),
      ),
  };
}

export function jsonStorage(): Storer {
  return {
    sideFiles: (schema) => schemaFiles(schema, "\t"),
    open: (writing) =>
      writePart(
        writing,
        (passOn) => new JsonSink(writing.schema ?? needsSchema("JsonStorage"), passOn),
      ),
  };
}
