// Avro's object container files: a header, and then blocks of rows, each followed by the same marker.
import { fail, messageOf } from "../../errors.js";
import type { Settings } from "../../files/file-system.js";
import { ByteWriter, text } from "../../values/byte-writer.js";
import { type Text, textFromBytes } from "../../values/text.js";
import { type ByteWindow, damaged } from "../byte-window.js";
import { compressor, decompressor } from "./codecs.js";
import { AvroReader } from "./decode.js";
import { writeLong, writeText } from "./encode.js";

const MAGIC = 0x4f626a01;
const MARKER_BYTES = 16;
const LONGEST_NUMBER = 10;

export interface Header {
  readonly schema: string;
  readonly codec: string;
  readonly marker: Buffer;
}

async function readCount(window: ByteWindow): Promise<number> {
  await window.fill(LONGEST_NUMBER);
  if (window.available === 0) damaged(window.file, "Avro", "it stops short");
  const reader = new AvroReader(window.take(window.available), window.file);
  const count = reader.count();
  window.at = reader.at;
  return count;
}

async function readBytes(window: ByteWindow, count: number): Promise<Text> {
  return count >= 0 && (await window.fill(count))
    ? window.take(count)
    : damaged(window.file, "Avro", "it stops short");
}

/** Leaves the window at the header's marker. */
export async function readHeader(window: ByteWindow): Promise<Header> {
  if (!(await window.fill(4)) || window.view.getInt32(window.take(4).start) !== MAGIC) {
    fail(
      "not-avro",
      `${window.file} is not an Avro file`,
      "check the path, or choose another loader",
    );
  }
  const readString = async () => (await readBytes(window, await readCount(window))).toString();
  const entries = new Map<string, string>();
  for (let run = await readCount(window); run !== 0; run = await readCount(window)) {
    if (run < 0) await readCount(window);
    for (let left = Math.abs(run); left > 0; left--)
      entries.set(await readString(), await readString());
  }
  const marker = Buffer.from((await readBytes(window, MARKER_BYTES)).toBytes());
  window.at -= MARKER_BYTES;
  const schema = entries.get("avro.schema") ?? damaged(window.file, "Avro", "it has no schema");
  return { schema, codec: entries.get("avro.codec") ?? "null", marker };
}

async function skipToMarker(window: ByteWindow, marker: Buffer): Promise<boolean> {
  while (await window.fill(MARKER_BYTES)) {
    const found = window.bytes.subarray(0, window.end).indexOf(marker, window.at);
    window.at = found >= 0 ? found : window.end - MARKER_BYTES + 1;
    if (found >= 0) return true;
  }
  return false;
}

/** The blocks that follow a marker which starts before the offset `end`. */
export async function* readBlocks(
  window: ByteWindow,
  { codec, marker }: Header,
  end: number,
): AsyncGenerator<{ rows: number; data: Text }> {
  const decompress = await decompressor(codec, window.file);
  if (!(await skipToMarker(window, marker))) return;
  while (window.offset < end) {
    window.at += MARKER_BYTES;
    if (!(await window.fill(1))) return;
    const rows = await readCount(window);
    const size = await readCount(window);
    let data = await readBytes(window, size + MARKER_BYTES);
    window.at = data.end -= MARKER_BYTES;
    if (size < 0 || marker.compare(window.bytes, window.at, window.at + MARKER_BYTES) !== 0)
      damaged(window.file, "Avro", "a block's marker is wrong");
    try {
      if (decompress) data = textFromBytes(await decompress(data.toBytes()));
    } catch (error) {
      damaged(window.file, "Avro", messageOf(error));
    }
    yield { rows, data };
  }
}

/** Gives a file's header, and what frames each of its blocks. */
export async function framing(schema: string, settings: Settings) {
  const compressed = ["mapred.output.compress", "mapreduce.output.fileoutputformat.compress"].some(
    (name) => settings.get(name) === "true",
  );
  const codec = compressed ? (settings.get("avro.output.codec") ?? "deflate") : "null";
  const compress = await compressor(codec, settings);
  const marker = process.getBuiltinModule("node:crypto").randomBytes(MARKER_BYTES);
  const header = new ByteWriter();
  header.word(MAGIC);
  writeLong(header, 2);
  for (const part of ["avro.schema", schema, "avro.codec", codec]) writeText(header, text(part));
  writeLong(header, 0);
  header.appendBytes(marker);
  return {
    header: header.written(),
    block(rows: number, data: Buffer): Buffer {
      const stored = compress(data);
      const counts = new ByteWriter();
      writeLong(counts, rows);
      writeLong(counts, stored.length);
      return Buffer.concat([counts.written(), stored, marker]);
    },
  };
}
