import fs from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { PassThrough, pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import createBunzip2 from "unbzip2-stream";

const DECODERS = { ".gz": createGunzip, ".bz2": createBunzip2 };

function partBytes(file) {
  const decoder = DECODERS[path.extname(file)]?.();
  if (!decoder) return fs.readFileSync(file);
  // The bzip2 decoder is a stream of the old kind, which can't be iterated.
  return buffer(pipeline(fs.createReadStream(file), decoder, new PassThrough(), () => undefined));
}

/** The text of an output's parts, decompressed by other libraries than those that wrote it. */
export async function decompressedText(folder) {
  const names = fs.readdirSync(folder).filter((name) => name.startsWith("part-"));
  const parts = names.sort().map((name) => partBytes(path.join(folder, name)));
  return Buffer.concat(await Promise.all(parts)).toString();
}
