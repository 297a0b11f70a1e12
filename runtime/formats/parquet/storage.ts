import type { AsyncBuffer, FileMetaData } from "hyparquet";
import { fail, messageOf, PigError, quote, systemCode } from "../../errors.js";
import type { FileEntry, Settings } from "../../files/file-system.js";
import { buildText } from "../../values/byte-writer.js";
import type { Schema, Value } from "../../values/value.js";
import { damaged } from "../byte-window.js";
import type { Loader, Reading, Source, Storer } from "../format.js";
import { writePart } from "../part-writer.js";
import type { ReadRange } from "../ranged-input.js";
import { checkSchema, selectByName } from "../schema-check.js";
import { TupleSink } from "../tuple-sink.js";
import { TupleSource } from "../tuple-source.js";
import { needsSchema } from "../writers.js";
import { type Column, columnOf, withoutAnnotation } from "./columns.js";
import { fileSchema, writtenFields } from "./elements.js";

/** The rows that stage code gets at once. */
const BLOCK_ROWS = 8192;
const GROUP_ROWS = 100_000;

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

export async function openParquet(file: FileEntry, readRange: ReadRange): Promise<ParquetFile> {
  if (file.kind === "stream")
    fail("bad-input", `Parquet is read from its end, so it can't come from ${file.path}`);
  const { parquetMetadataAsync, parquetSchema } = await import("hyparquet");
  const bytes: AsyncBuffer = {
    byteLength: file.size,
    slice: async (start, end = file.size) => new Uint8Array(await readRange(start, end)).buffer,
  };
  const metadata = await decoding(file, () => parquetMetadataAsync(bytes, { geoparquet: false }));
  const { children } = parquetSchema(metadata);
  const columns = children.map(columnOf);
  return {
    bytes,
    metadata,
    columns,
    schema: columns.map(({ type }, i) => [children[i].element.name, type]),
  };
}

function textOf(bytes: Uint8Array) {
  const out = buildText();
  out.appendBytes(bytes);
  return out.take();
}

/** Decodes the row groups that start in the task's part, and of those only the columns that are used. */
async function* readGroups(
  { bytes, metadata, columns, schema }: ParquetFile,
  indexes: readonly number[],
  reading: Reading,
): AsyncGenerator<Source> {
  const [{ parquetScan }, { compressors }] = await Promise.all([
    import("hyparquet"),
    import("hyparquet-compressors"),
  ]);
  const scan = await parquetScan({
    file: bytes,
    metadata: { ...metadata, schema: metadata.schema.map(withoutAnnotation) },
    compressors: {
      ...compressors,
      GZIP: (block) => process.getBuiltinModule("node:zlib").gunzipSync(block),
    },
    parsers: { stringFromBytes: textOf },
    useOffsetIndex: false,
  });
  const used = (reading.columns ?? indexes.map((_, i) => i)).filter(
    (position) => indexes[position] >= 0,
  );
  const converters = used.map((position) => columns[indexes[position]].convert);
  const types = indexes.map((index, position) => schema[index] ?? reading.schema?.[position]);
  const tuple = indexes.map((): Value => null);
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    const rows = Number(group.num_rows);
    rowEnd += rows;
    const offset = Number(group.columns.at(0)?.meta_data?.data_page_offset ?? 0);
    if (offset < reading.start || offset >= reading.end) continue;
    const read = (position: number) =>
      scan.readColumn({ column: schema[indexes[position]][0] ?? "", rowStart, rowEnd });
    const values = await decoding(reading.file, () => Promise.all(used.map(read)));
    let [row, blockEnd] = [0, 0];
    const source = new TupleSource(() => {
      if (row === blockEnd) return null;
      for (let i = 0; i < used.length; i++) tuple[used[i]] = converters[i](values[i][row]);
      row++;
      return tuple;
    }, types);
    while (blockEnd < rows) {
      [row, blockEnd] = [blockEnd, Math.min(rows, blockEnd + BLOCK_ROWS)];
      yield source;
    }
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
      yield* readGroups(parquet, indexes, reading);
    },
  };
}

function codecOf(settings: Settings) {
  const name = settings.get("parquet.compression")?.toUpperCase() ?? "SNAPPY";
  if (name === "SNAPPY" || name === "GZIP" || name === "UNCOMPRESSED") return name;
  return fail(
    "unknown-codec",
    `parquet.compression is ${quote(name)}`,
    "use snappy, gzip or uncompressed",
  );
}

export function parquetStorer(): Storer {
  return {
    binary: true,
    async open(writing) {
      const fields = writtenFields(writing.schema ?? needsSchema("ParquetStorer"));
      const { ByteWriter, ParquetWriter } = await import("hyparquet-writer");
      const writer = new ByteWriter();
      const compressors = {
        GZIP: (block: Uint8Array) => process.getBuiltinModule("node:zlib").gzipSync(block),
      };
      const parquet = new ParquetWriter({
        writer,
        schema: fileSchema(fields),
        codec: codecOf(writing.task.settings),
        compressors,
      });
      const columnData = fields.map(({ name }) => ({ name, data: [] as unknown[] }));
      const sinkFor = (passOn: (bytes: Buffer) => void) => {
        function writeGroup(isLast: boolean): void {
          // The library gives promises only if its writer does.
          void parquet.write({ columnData, rowGroupSize: GROUP_ROWS });
          if (isLast) void parquet.finish();
          passOn(Buffer.from(writer.buffer, 0, writer.index));
          writer.index = 0;
          for (const column of columnData) column.data = [];
        }
        const sink = new TupleSink((tuple) => {
          for (let i = 0; i < fields.length; i++)
            columnData[i].data.push(fields[i].convert(tuple[i]));
          if (columnData[0].data.length === GROUP_ROWS) writeGroup(false);
        });
        return Object.assign(sink, { flush: () => writeGroup(true) });
      };
      return writePart(writing, sinkFor, { extension: ".parquet" });
    },
  };
}
