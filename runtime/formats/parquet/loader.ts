import type { AsyncBuffer, FileMetaData, SchemaElement } from "hyparquet";
import { fail, messageOf, PigError, systemCode } from "../../errors.js";
import type { FileEntry } from "../../files/file-system.js";
import { bytearray } from "../../values/untyped.js";
import type { Schema, Tuple, Value } from "../../values/value.js";
import { damaged } from "../byte-window.js";
import type { Loader, Reading, Source } from "../format.js";
import type { ReadRange } from "../ranged-input.js";
import { checkSchema, selectByName } from "../schema-check.js";
import { TupleSource } from "../tuple-source.js";
import { type Column, columnOf } from "./columns.js";
import { ColumnCursor, pageDecoder } from "./pages.js";

/** The rows that stage code gets at once. */
const BLOCK_ROWS = 8192;

interface ParquetFile {
  readonly bytes: AsyncBuffer;
  readonly metadata: FileMetaData;
  readonly columns: readonly Column[];
  readonly schema: Schema;
}

async function decoding<T>(file: FileEntry, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof PigError || systemCode(error)) throw error;
    return damaged(file.path, "Parquet", messageOf(error));
  }
}

export async function columnsOf(
  elements: SchemaElement[],
): Promise<Pick<ParquetFile, "columns" | "schema">> {
  const { children } = (await import("hyparquet")).parquetSchema({ schema: elements });
  const columns = children.map(columnOf);
  return { columns, schema: columns.map(({ type }, i) => [children[i].element.name, type]) };
}

export async function openParquet(file: FileEntry, readRange: ReadRange): Promise<ParquetFile> {
  if (file.kind === "stream")
    fail("bad-input", `Parquet is read from its end, so it can't come from ${file.path}`);
  const { parquetMetadataAsync } = await import("hyparquet");
  const bytes: AsyncBuffer = {
    byteLength: file.size,
    slice: async (start, end = file.size) => new Uint8Array(await readRange(start, end)).buffer,
  };
  const metadata = await decoding(file, () => parquetMetadataAsync(bytes, { geoparquet: false }));
  return { bytes, metadata, ...(await columnsOf(metadata.schema)) };
}

/**
 * Reads the row groups that start in the task's part of the file. `indexes` has the file's column
 * for each of the LOAD's, or -1. Only those in use are decoded.
 */
async function* readRows(
  { bytes, metadata, columns, schema }: ParquetFile,
  indexes: readonly number[],
  reading: Reading,
): AsyncGenerator<Source> {
  const { file, start, end } = reading;
  const pagesOf = await pageDecoder(bytes, metadata, file.path);
  const used = (reading.columns ?? [...indexes.keys()]).filter(
    (position) => indexes[position] >= 0,
  );
  const tuple = indexes.map((): Value => null);
  let cursors: ColumnCursor[] = [];
  let leftInBlock = 0;
  function next(): Tuple | null {
    if (leftInBlock-- <= 0) return null;
    for (let i = 0; i < used.length; i++) tuple[used[i]] = cursors[i].next();
    return tuple;
  }
  const source = new TupleSource(
    next,
    indexes.map((index) => schema[index] ?? [null, bytearray]),
  );
  let rowsBefore = 0;
  for (const group of metadata.row_groups) {
    const offset = Number(group.columns.at(0)?.meta_data?.data_page_offset ?? 0);
    const rows = Number(group.num_rows);
    if (offset >= start && offset < end && rows > 0) {
      const open = async (index: number) =>
        new ColumnCursor(await pagesOf(group, rowsBefore, index, columns[index]), file.path);
      cursors = await decoding(file, () =>
        Promise.all(used.map((position) => open(indexes[position]))),
      );
      for (let left = rows; left > 0; left -= BLOCK_ROWS) {
        leftInBlock = Math.min(left, BLOCK_ROWS);
        yield source;
      }
    }
    rowsBefore += rows;
  }
}

/** The argument selects columns by name. The compiler has made it into the LOAD's schema. */
export function parquetLoader(requestedSchema?: string): Loader {
  return {
    splittable: true,
    binary: true,
    async *read(_, reading) {
      const { file, schema } = reading;
      const parquet = await openParquet(file, reading.readRange);
      const selects = requestedSchema !== undefined && schema !== null;
      if (!selects) checkSchema(file.path, parquet.schema, schema);
      const indexes = selects
        ? selectByName(file.path, parquet.schema, schema)
        : parquet.schema.map((_, i) => i);
      for (const [name] of schema?.filter((_, i) => indexes[i] < 0) ?? []) {
        if (reading.start > 0) break;
        reading.task.warnings.add(`missing-column ${name} ${reading.statement}`, {
          code: "missing-column",
          message: `${file.path} has no column \`${name}\`, so its values are null`,
          hint: `its columns are ${parquet.schema.map(([name]) => name).join(", ")}`,
          statement: reading.statement,
        });
      }
      yield* readRows(parquet, indexes, reading);
    },
  };
}
