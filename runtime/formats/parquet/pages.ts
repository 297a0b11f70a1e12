import type { AsyncBuffer, ColumnMetaData, FileMetaData, RowGroup, SchemaTree } from "hyparquet";
import { messageOf } from "../../errors.js";
import { type Text, textFromBytes } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import { damaged } from "../byte-window.js";
import { type Column, withoutAnnotation } from "./columns.js";

interface Page {
  readonly values: ArrayLike<unknown>;
  readonly convert: Column["convert"];
}

/** One column's values in a row group, in order. */
export class ColumnCursor {
  private page: Page = { values: [], convert: () => null };
  private at = 0;

  constructor(
    private readonly pages: Iterator<Page, void>,
    private readonly file: string,
  ) {}

  next(): Value {
    while (this.at === this.page.values.length) this.turnPage();
    return this.page.convert(this.page.values[this.at++]);
  }

  private turnPage(): void {
    try {
      const { value: page } = this.pages.next();
      if (!page) throw new Error("a column has too few values");
      this.page = page;
      this.at = 0;
    } catch (error) {
      damaged(this.file, "Parquet", messageOf(error));
    }
  }
}

const converted = (value: unknown) => (value ?? null) as Value;

/**
 * Gives what decodes a column of a row group. A flat column is decoded a page at a time, since a
 * group can have millions of rows. The library assembles a nested one whole.
 */
export async function pageDecoder(bytes: AsyncBuffer, annotated: FileMetaData, file: string) {
  const { parquetScan, parquetSchema } = await import("hyparquet");
  const { parquetHeader, readPage } = await import("hyparquet/src/column.js");
  const { decompressPage } = await import("hyparquet/src/datapage.js");
  const { readRleBitPackedHybrid } = await import("hyparquet/src/encoding.js");
  const { convert, DEFAULT_PARSERS: parsers } = await import("hyparquet/src/convert.js");
  const gunzip = (block: Uint8Array) => process.getBuiltinModule("node:zlib").gunzipSync(block);
  const compressors = { ...(await import("hyparquet-compressors")).compressors, GZIP: gunzip };
  const metadata = { ...annotated, schema: annotated.schema.map(withoutAnnotation) };
  const root = parquetSchema(metadata);
  const scan = await parquetScan({ file: bytes, metadata, compressors, utf8: false });

  /** The library would make an array for each value, which costs more than all the rest. */
  function plainTexts(page: Text, count: number, node: SchemaTree, column: Column): Page {
    const reader = { view: page.view, offset: 0 };
    const present = new Uint8Array(count).fill(1);
    if (node.element.repetition_type !== "REQUIRED") readRleBitPackedHybrid(reader, 1, present);
    let end = reader.offset;
    const next = () => {
      const start = end + 4;
      end = start > page.end ? Infinity : start + page.view.getUint32(end, true);
      return end <= page.end
        ? page.slice(start, end)
        : damaged(file, "Parquet", "a value is longer than its page");
    };
    return { values: present, convert: (isPresent) => (isPresent ? column.convert(next()) : null) };
  }

  function* flatPages(
    stored: ArrayBuffer,
    chunk: ColumnMetaData,
    node: SchemaTree,
    column: Column,
  ): Generator<Page, void> {
    const decoder = {
      ...chunk,
      pathInSchema: node.path,
      element: node.element,
      schemaPath: [root, node],
      parsers,
      compressors,
      utf8: false,
    };
    const reader = { view: new DataView(stored), offset: 0 };
    let dictionary: Value[] | undefined;
    while (reader.offset < stored.byteLength) {
      const header = parquetHeader(reader);
      const { data_page_header: data, compressed_page_size: size } = header;
      if (
        data?.encoding === "PLAIN" &&
        chunk.type === "BYTE_ARRAY" &&
        column.type.kind.endsWith("array")
      ) {
        const compressed = new Uint8Array(stored, reader.offset, size);
        const page = decompressPage(
          compressed,
          header.uncompressed_page_size,
          chunk.codec,
          compressors,
        );
        reader.offset += size;
        yield plainTexts(textFromBytes(page), data.num_values, node, column);
        continue;
      }
      const { data: values = [] } = readPage(reader, header, decoder, dictionary, 0);
      const encoding = (data ?? header.data_page_header_v2)?.encoding;
      if (!encoding)
        dictionary = Array.from<unknown, Value>(convert(values, decoder), column.convert);
      else yield { values, convert: encoding.endsWith("DICTIONARY") ? converted : column.convert };
    }
  }

  return async (
    group: RowGroup,
    rowStart: number,
    index: number,
    column: Column,
  ): Promise<Iterator<Page, void>> => {
    const node = root.children[index];
    const { name } = node.element;
    const chunk = group.columns.find(
      ({ meta_data }) => meta_data?.path_in_schema[0] === name,
    )?.meta_data;
    if (!chunk || column.type.fields || column.type.element) {
      const values = await scan.readColumn({
        column: name,
        rowStart,
        rowEnd: rowStart + Number(group.num_rows),
      });
      return [{ values, convert: column.convert }].values();
    }
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    return flatPages(
      await bytes.slice(start, start + Number(chunk.total_compressed_size)),
      chunk,
      node,
      column,
    );
  };
}
