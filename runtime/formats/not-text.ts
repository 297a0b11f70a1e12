import { fail } from "../errors.js";

const AS_UTF8 = "save it as UTF-8";
const AS_CSV = "export it as CSV, or unpack it";
const UNPACK = "unpack it first";

/** How files start, as hexadecimal, what they are, and what to do with one. */
const SIGNATURES: readonly (readonly [RegExp, string, string])[] = [
  [/^(fffe0000|0000feff)/, "UTF-32 text", AS_UTF8],
  [/^(fffe|feff|([2-7].00){4}|(00[2-7].){4})/, "UTF-16 text", AS_UTF8],
  [/^504b0304/, "a spreadsheet (.xlsx, .ods) or a zip archive", AS_CSV],
  [/^d0cf11e0/, "a spreadsheet (.xls) or another Office document", "export it as CSV"],
  [/^.{514}7573746172(00|202000)/, "a tar archive", UNPACK],
  [/^(377abcaf|526172211a|fd377a58)/, "a 7z, RAR or xz archive", UNPACK],
  [/^1f8b08/, "gzip data", "give it a name that ends in .gz"],
  [/^425a683.314159/, "bzip2 data", "give it a name that ends in .bz2"],
  [/^28b52ffd/, "zstd data", "give it a name that ends in .zst"],
  [/^5041523115/, "a Parquet file", "load it USING ParquetLoader()"],
  [/^4f626a01..1[46]6176726f/, "an Avro file", "load it USING AvroStorage()"],
  [/^0102036e/, "a BinStorage file", "load it USING BinStorage()"],
];

/** Fails if a file's first bytes show that reading it as lines would give nonsense. */
export function refuseIfNotText(head: Buffer, file: string): void {
  const hex = head.toString("hex", 0, 265);
  for (const [signature, kind, hint] of SIGNATURES) {
    if (signature.test(hex)) fail("not-text", `${file} is ${kind}, not UTF-8 text`, hint);
  }
}
