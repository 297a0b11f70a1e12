// Runs one job's SQL on the inputs in the working folder: node duckdb.js JOB.sql OUTPUT_FOLDER
import fs from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { viewsFor } from "./inputs.js";

const [job, output] = process.argv.slice(2);
const query = fs.readFileSync(job, "utf8");
const connection = await (await DuckDBInstance.create()).connect();
fs.mkdirSync(output, { recursive: true });
await connection.run(viewsFor(query));
await connection.run(
  `COPY (${query}) TO '${output}/part-0' (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '')`,
);
