// How the blocks of an Avro file are compressed, by the codec's name in its header.
import { fail, quote } from "../../errors.js";
import { joined } from "../../files/bytes.js";
import { decode as decodeBzip2 } from "../../files/codecs/bzip2.js";
import { type Encoder, encoderOf } from "../../files/codecs/codec.js";
import type { Settings } from "../../files/file-system.js";

type BlockDecoder = (block: Buffer) => Uint8Array | Promise<Uint8Array>;

const DEFLATE_LEVEL = "avro.mapred.deflate.level";
const HINT = "use deflate, snappy, bzip2 or zstandard";

const zlib = () => process.getBuiltinModule("node:zlib");
const streamOf = (block: Buffer) => process.getBuiltinModule("node:stream").Readable.from([block]);

export async function decompressor(codec: string, file: string): Promise<BlockDecoder | null> {
  switch (codec) {
    case "null":
      return null;
    case "deflate":
      return (block) => zlib().inflateRawSync(block);
    case "bzip2":
      return (block) => joined(decodeBzip2(streamOf(block)));
    case "zstandard":
      return (block) => zlib().zstdDecompressSync(block);
    case "snappy": {
      const { uncompress } = (await import("snappyjs")).default;
      return (block) => {
        const data = uncompress(block.subarray(0, -4));
        if (zlib().crc32(data) !== block.readUInt32BE(block.length - 4))
          throw new Error("a checksum is wrong");
        return data;
      };
    }
    default:
      return fail("unknown-codec", `${file} has the Avro codec ${quote(codec)}`, HINT);
  }
}

export async function compressor(codec: string, settings: Settings): Promise<Encoder> {
  switch (codec) {
    case "null":
      return (block) => block;
    case "deflate": {
      const level = settings.get(DEFLATE_LEVEL) ?? "1";
      if (!/^(-1|\d)$/.test(level))
        fail("bad-argument", `${DEFLATE_LEVEL} is ${quote(level)}`, "use a level from 0 to 9");
      return (block) => zlib().deflateRawSync(block, { level: Number(level) });
    }
    case "bzip2":
    case "zstandard":
      return encoderOf(codec === "bzip2" ? "bz2" : "zst", "AvroStorage");
    case "snappy": {
      const { compress } = (await import("snappyjs")).default;
      return (block) => {
        const checksum = Buffer.alloc(4);
        checksum.writeUInt32BE(zlib().crc32(block));
        return Buffer.concat([compress(block), checksum]);
      };
    }
    default:
      return fail("unknown-codec", `avro.output.codec is ${quote(codec)}`, HINT);
  }
}
