import { columnsOf, openParquet } from "../../../runtime/formats/parquet/loader.js";
import { Columns } from "../../../runtime/formats/parquet/shred.js";
import { needsSchema } from "../../../runtime/formats/writers.js";
import type { FormatDeclaration, SchemaCarrier } from "../declaration.js";
import { fromRuntime, toRuntime } from "./runtime-schemas.js";

const parquetFooter: SchemaCarrier = {
  isSideFile: false,
  async read(input) {
    const file = input.files.find(({ kind }) => kind === "file");
    return file
      ? (await openParquet(file, (start, end) => input.readRange(file, start, end))).schema
      : null;
  },
};

export const PARQUET_FORMATS: readonly FormatDeclaration[] = [
  {
    name: "ParquetLoader",
    package: "org.apache.parquet.pig",
    aliases: ["parquet.pig.ParquetLoader"],
    summary: "Parquet files, which hold their own schema. Only the columns in use are read.",
    loader: {
      runtime: "parquetLoader",
      parameters: ["[schema]"],
      selectsColumns: true,
      async resolve(site) {
        const requested = site.known(0);
        return {
          schema:
            requested === undefined
              ? await site.requiredSchema(parquetFooter)
              : site.parseSchema(requested),
        };
      },
    },
  },
  {
    name: "ParquetStorer",
    package: "org.apache.parquet.pig",
    aliases: ["parquet.pig.ParquetStorer"],
    summary: "Parquet files.",
    storer: {
      runtime: "parquetStorer",
      parameters: [],
      async resolve({ schema }) {
        const { elements } = new Columns(toRuntime(schema ?? needsSchema("ParquetStorer")));
        return { schema: fromRuntime((await columnsOf(elements)).schema), carrier: parquetFooter };
      },
    },
  },
];
