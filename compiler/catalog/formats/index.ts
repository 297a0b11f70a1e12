import type { FormatDeclaration } from "../declaration.js";
import { AVRO_FORMATS } from "./avro.js";
import { PARQUET_FORMATS } from "./parquet.js";
import { PIGGYBANK_FORMATS } from "./piggybank.js";
import { TEXT_FORMATS } from "./text.js";

export const FORMATS: readonly FormatDeclaration[] = [
  ...TEXT_FORMATS,
  {
    name: "BinStorage",
    summary: "Pig's own binary format, which keeps each value's type but no schema.",
    loader: { runtime: "binStorage", parameters: ["[converter]"] },
    storer: { runtime: "binStorage", parameters: ["[converter]"] },
  },
  ...AVRO_FORMATS,
  ...PARQUET_FORMATS,
  ...PIGGYBANK_FORMATS,
  {
    name: "JsonLoader",
    package: "com.twitter.elephantbird.pig.load",
    summary: "One JSON object on each line, as a map.",
    loader: { runtime: "elephantBirdJsonLoader", parameters: ["[options]"] },
  },
];
