import type { ByteWriter as Writer, ParquetWriter } from "hyparquet-writer";
import { fail, quote } from "../../errors.js";
import { sumOf } from "../../execute/shares.js";
import type { Settings } from "../../files/file-system.js";
import type { ByteWriter } from "../../values/byte-writer.js";
import type { Tuple } from "../../values/value.js";
import type { Storer } from "../format.js";
import { writePart } from "../part-writer.js";
import { TupleSink } from "../tuple-sink.js";
import { needsSchema } from "../writers.js";
import { Columns, type Leaf } from "./shred.js";

const PAGE_ROWS = 16_384;
const PAGE_BYTES = 2 ** 20;
const GROUP_ROWS = 131_072;
const GROUP_BYTES = 64 * 2 ** 20;

type Codec = "SNAPPY" | "GZIP" | "UNCOMPRESSED";

/** One column's finished pages in the current row group. */
interface Chunk {
  readonly leaf: Leaf;
  readonly pages: Writer;
  values: number;
  uncompressedBytes: number;
}

/** The library's own column writer takes an object for each value, and is several times slower. */
async function loadEncoders() {
  const { ByteWriter: Writer, ParquetWriter } = await import("hyparquet-writer");
  const { writePageHeader } = await import("hyparquet-writer/src/datapage.js");
  const { writeRleBitPackedHybrid } = await import("hyparquet-writer/src/encoding.js");
  const { snappyCompress } = await import("hyparquet-writer/src/snappy.js");
  return { Writer, ParquetWriter, writePageHeader, writeRleBitPackedHybrid, snappyCompress };
}

function packed(booleans: Uint8Array): Uint8Array {
  const bits = new Uint8Array((booleans.length + 7) >> 3);
  for (let i = 0; i < booleans.length; i++) bits[i >> 3] |= booleans[i] << (i & 7);
  return bits;
}

class ParquetFile {
  private readonly out: Writer;
  private readonly page: Writer;
  private readonly file: ParquetWriter;
  private readonly chunks: Chunk[];
  /** In the current row group. */
  private rows = 0;

  constructor(
    private readonly columns: Columns,
    private readonly codec: Codec,
    private readonly encoders: Awaited<ReturnType<typeof loadEncoders>>,
    private readonly passOn: (bytes: Buffer) => void,
  ) {
    this.out = new encoders.Writer();
    this.page = new encoders.Writer();
    this.file = new encoders.ParquetWriter({
      writer: this.out,
      schema: columns.elements,
      createdBy: "pigc",
    });
    this.chunks = columns.leaves.map((leaf) => ({
      leaf,
      pages: new encoders.Writer(),
      values: 0,
      uncompressedBytes: 0,
    }));
  }

  add(tuple: Tuple): void {
    this.columns.add(tuple, 0);
    if (++this.rows % 64 !== 0) return;
    for (const chunk of this.chunks) {
      if (this.rows % PAGE_ROWS === 0 || chunk.leaf.values.length >= PAGE_BYTES)
        this.endPage(chunk);
    }
    if (this.rows === GROUP_ROWS || sumOf(this.chunks, ({ pages }) => pages.index) >= GROUP_BYTES)
      this.endGroup();
  }

  private writeLevels(levels: ByteWriter, highest: number): void {
    const { page } = this;
    const start = page.index;
    page.appendUint32(0);
    const length = this.encoders.writeRleBitPackedHybrid(
      page,
      levels.written(),
      32 - Math.clz32(highest),
    );
    page.view.setUint32(start, length, true);
    levels.length = 0;
  }

  private compress(page: Uint8Array): Uint8Array {
    if (this.codec === "GZIP") return process.getBuiltinModule("node:zlib").gzipSync(page);
    return this.codec === "SNAPPY" ? this.encoders.snappyCompress(page) : page;
  }

  private endPage(chunk: Chunk): void {
    const { page } = this;
    const { leaf, pages } = chunk;
    const count = leaf.definitions.length;
    if (count === 0) return;
    page.index = 0;
    if (leaf.place.repetition > 0) this.writeLevels(leaf.repetitions, leaf.place.repetition);
    this.writeLevels(leaf.definitions, leaf.place.definition);
    page.appendBytes(
      leaf.type === "BOOLEAN" ? packed(leaf.values.written()) : leaf.values.written(),
    );
    leaf.values.length = 0;
    const stored = this.compress(page.getBytes());
    const headerStart = pages.index;
    this.encoders.writePageHeader(pages, {
      type: "DATA_PAGE",
      uncompressed_page_size: page.index,
      compressed_page_size: stored.length,
      data_page_header: {
        num_values: count,
        encoding: "PLAIN",
        definition_level_encoding: "RLE",
        repetition_level_encoding: "RLE",
      },
    });
    chunk.values += count;
    chunk.uncompressedBytes += pages.index - headerStart + page.index;
    pages.appendBytes(stored);
  }

  private endGroup(): void {
    const { out, file, chunks, codec } = this;
    for (const chunk of chunks) this.endPage(chunk);
    const columns = chunks.map(({ leaf, pages, values, uncompressedBytes }) => {
      const offset = BigInt(out.offset);
      out.appendBytes(pages.getBytes());
      this.flush();
      const meta_data = {
        type: leaf.type,
        encodings: ["PLAIN" as const, "RLE" as const],
        path_in_schema: [...leaf.place.path],
        codec,
        num_values: BigInt(values),
        total_uncompressed_size: BigInt(uncompressedBytes),
        total_compressed_size: BigInt(pages.index),
        data_page_offset: offset,
      };
      return { file_offset: offset, meta_data };
    });
    const total_byte_size = BigInt(sumOf(chunks, (chunk) => chunk.uncompressedBytes));
    file.row_groups.push({ columns, total_byte_size, num_rows: BigInt(this.rows) });
    file.num_rows += BigInt(this.rows);
    for (const chunk of chunks) chunk.pages.index = chunk.values = chunk.uncompressedBytes = 0;
    this.rows = 0;
  }

  private flush(): void {
    this.passOn(Buffer.from(this.out.buffer, 0, this.out.index));
    this.out.index = 0;
  }

  finish(): void {
    if (this.rows > 0) this.endGroup();
    // The library gives a promise only if its writer does.
    void this.file.finish();
    this.flush();
  }
}

function codecOf(settings: Settings): Codec {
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
      const columns = new Columns(writing.schema ?? needsSchema("ParquetStorer"));
      const codec = codecOf(writing.task.settings);
      const encoders = await loadEncoders();
      const sinkFor = (passOn: (bytes: Buffer) => void) => {
        const file = new ParquetFile(columns, codec, encoders, passOn);
        return Object.assign(new TupleSink((tuple) => file.add(tuple)), {
          flush: () => file.finish(),
        });
      };
      return writePart(writing, sinkFor, { extension: ".parquet" });
    },
  };
}
