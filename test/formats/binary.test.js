import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { finished } from "node:stream/promises";
import { DuckDBInstance } from "@duckdb/node-api";
import avro from "avsc";
import { describe, expect, test } from "vitest";
import { needs } from "../support/programs.js";
import { node, pigc, runScript, scratchFolder } from "../support/scripts.js";
import { dumped, summary } from "./helpers.js";

const SCHEMA =
  "(i:int, l:long, f:float, d:double, c:chararray, b:boolean, r:bytearray, t:(n:int, s:chararray), g:{(n:int, h:{(s:chararray)})}, m:map[long])";
const ROWS = [
  "1\t9223372036854775807\t1.5\t-2.25\tcafé\ttrue\traw\t(3,a)\t{(1,{(x),(y)}),(2,{}),(,{(z)})}\t[k#1,__proto__#]",
  "-2147483648\t-4503599627370497\t\t\t\tfalse\t\t(,b)\t{}\t[]",
  "\t".repeat(9),
];
const PIGGYBANK_AVRO = "org.apache.pig.piggybank.storage.avro.AvroStorage";
const FORMATS = [
  ["BinStorage()", `BinStorage() AS ${SCHEMA}`],
  ["AvroStorage()", "AvroStorage()"],
  ["ParquetStorer()", "ParquetLoader()"],
];
const onlyPart = (folder) =>
  path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.startsWith("part-")),
  );
const stored = (storer, contents, settings) =>
  runScript(
    `a = LOAD 'in' AS ${SCHEMA}; STORE a INTO 'data' USING ${storer};`,
    { in: contents },
    { settings },
  );
const lines = (count) => `${ROWS.join("\n")}\n`.repeat(count);

describe.each(FORMATS)("%s", (storer, loader) => {
  const copy = `a = LOAD 'data' USING ${loader}; STORE a INTO 'out';`;

  test.each([0, 1, 6000])("gives back %i of each row", async (count) => {
    const { folder } = await stored(storer, lines(count));
    expect((await runScript(copy, {}, { folder })).stored("out") === lines(count)).toBe(true);
  });

  test("fails on a file that is cut short", async () => {
    const { folder } = await stored(storer, lines(1));
    const file = onlyPart(path.join(folder, "data"));
    fs.truncateSync(file, fs.statSync(file).size - 5);
    await expect(runScript(copy, {}, { folder })).rejects.toThrow("isn't a whole");
  });

  test("works from a bundle without node_modules", () => {
    const script = `SET mapred.output.compress true; SET avro.output.codec snappy;
      a = LOAD 'in' AS ${SCHEMA}; STORE a INTO 'data' USING ${storer}; ${copy}`;
    const folder = scratchFolder({ in: lines(1), "job.pig": script });
    expect(pigc(["compile", "job.pig", "--bundle"], folder).stderr).toBe("");
    expect(node(["job.mjs"], folder).stderr).toBe("");
    expect(fs.readFileSync(onlyPart(path.join(folder, "out")), "utf8")).toBe(lines(1));
  });
});

test.each(FORMATS.slice(1))("threads share one file of %s", async (storer, loader) => {
  const script = `a = LOAD 'in' AS (n:long, s:chararray); STORE a INTO 'data' USING ${storer};`;
  const contents = Array.from({ length: 300_000 }, (_, n) => `${n}\t${"x".repeat(30)}\n`).join("");
  const { folder } = await runScript(
    script,
    { in: contents },
    { threads: 1, settings: { "parquet.compression": "uncompressed" } },
  );
  const total = `a = LOAD 'data' USING ${loader}; b = FOREACH (GROUP a ALL) GENERATE COUNT(a), SUM(a.n); DUMP b;`;
  expect((await runScript(total, {}, { folder, threads: 3 })).rows).toEqual([
    "(300000,44999850000)",
  ]);
});

test.each(FORMATS.slice(1))("%s keeps fields apart that share a name", async (storer, loader) => {
  const { rows } = await runScript(
    `a = LOAD 'in' AS (k:chararray, k_2:int); b = FOREACH a GENERATE k, (k_2 > 1 ? k : 'z'), k_2;
    STORE b INTO 'data' USING ${storer}; c = LOAD 'data' USING ${loader}; DESCRIBE c; DUMP c;`,
    { in: "a\t1\n" },
  );
  expect(rows).toEqual(["c: {k: chararray,k_3: chararray,k_2: int}", "(a,z,1)"]);
});

test("BinStorage keeps dates, big numbers and long texts", async () => {
  const row = `2021-03-04T05:06:07.089+05:30\t-128\t1.50\t${"x".repeat(700_000)}\n`;
  const schema = "AS (t:datetime, bi:biginteger, bd:bigdecimal, s:chararray)";
  const result = await runScript(
    `a = LOAD 'in' ${schema}; STORE a INTO 'data' USING BinStorage(); b = LOAD 'data' USING BinStorage(); STORE b INTO 'out';`,
    { in: row },
  );
  expect(result.stored("out")).toBe(row);
});

describe("Avro", () => {
  const record = (fields) => ({
    type: "record",
    name: "a.R",
    fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
  });

  async function written(schema, rows, options = { codec: "deflate" }) {
    const encoder = new avro.streams.BlockEncoder(schema, options);
    const chunks = [];
    encoder.on("data", (chunk) => chunks.push(chunk));
    for (const row of rows) encoder.write(row);
    await finished(encoder.end());
    return Buffer.concat(chunks);
  }

  test("reads another library's enums, unions, arrays and recursive records", async () => {
    const schema = record({
      e: { type: "enum", name: "E", symbols: ["X", "Y"] },
      again: "E",
      u: ["null", "int", "string"],
      list: { type: "array", items: "double" },
      next: ["null", "R"],
    });
    const inner = { e: "X", again: "X", u: "s", list: [], next: null };
    const { rows } = await runScript("a = LOAD 'in' USING AvroStorage(); DESCRIBE a; DUMP a;", {
      in: await written(schema, [{ e: "Y", again: "X", u: 7, list: [1, 2], next: inner }]),
    });
    expect(rows).toEqual([
      "a: {e: chararray,again: chararray,u: bytearray,list: {(double)},next: ()}",
      "(Y,X,7,{(1.0),(2.0)},(X,X,s,{},))",
    ]);
  });

  test("selects by name with a schema from a file", async () => {
    const wanted = record({ b: "long" });
    wanted.fields.push({ name: "added", type: "string", default: "none" });
    const files = {
      in: await written(record({ a: "string", b: "int" }), [{ a: "x", b: 1 }]),
      "r.avsc": JSON.stringify(wanted),
    };
    expect(
      (await runScript("a = LOAD 'in' USING AvroStorage('', '-f r.avsc'); DUMP a;", files)).rows,
    ).toEqual(["(1,none)"]);
  });

  test("writes a given schema that another library reads, and refuses a null for a required field", async () => {
    const schema = JSON.stringify(record({ id: "long", tags: { type: "array", items: "string" } }));
    const script = `a = LOAD 'in' AS (n:int, g:{(s:chararray)}); STORE a INTO 'out' USING ${PIGGYBANK_AVRO}('schema', '${schema}');`;
    const { folder } = await runScript(
      script,
      { in: "1\t{(a),(b)}\n" },
      { settings: { "mapred.output.compress": "true" } },
    );
    expect(
      await avro.createFileDecoder(onlyPart(path.join(folder, "out"))).toArray(),
    ).toMatchObject([{ id: 1, tags: ["a", "b"] }]);
    await expect(runScript(script, { in: "\t{}\n" })).rejects.toThrow(
      "`id` doesn't fit the Avro schema",
    );
  });

  test.each(["deflate", "bzip2", "zstandard"])("a bundle writes and reads %s", (codec) => {
    const script = `SET mapred.output.compress true; SET avro.output.codec ${codec};
      a = LOAD 'in.txt' AS ${SCHEMA}; STORE a INTO 'data' USING AvroStorage();
      b = LOAD 'data' USING AvroStorage(); STORE b INTO 'out';`;
    const folder = scratchFolder({ "in.txt": lines(3000), "job.pig": script });
    pigc(["compile", "job.pig", "--bundle"], folder);
    expect(node(["job.mjs"], folder).stderr).toBe("");
    expect(fs.readFileSync(onlyPart(`${folder}/data`)).includes(codec)).toBe(true);
    expect(fs.readFileSync(onlyPart(`${folder}/out`), "utf8") === lines(3000)).toBe(true);
  });

  test("reads blocks that Python compressed, and fails if one is damaged", async (context) => {
    needs("python3", context);
    const code = "import bz2, sys; sys.stdout.buffer.write(bz2.compress(sys.stdin.buffer.read()))";
    const bzip2 = (input, done) => done(null, execFileSync("python3", ["-c", code], { input }));
    const options = { codec: "bzip2", codecs: { bzip2 } };
    const file = await written(record({ s: "string" }), [{ s: "é" }, { s: "b" }], options);
    const script = "a = LOAD 'in' USING AvroStorage(); DUMP a;";
    expect((await runScript(script, { in: file })).rows).toEqual(["(é)", "(b)"]);
    file[file.length - 30] ^= 0xff;
    await expect(runScript(script, { in: file })).rejects.toThrow("isn't a whole");
  });

  test("deflates at the level that is set", async () => {
    const sizeAt = async (level) => {
      const settings = { "mapred.output.compress": "true", "avro.mapred.deflate.level": level };
      const { folder } = await stored("AvroStorage()", lines(500), settings);
      return fs.statSync(onlyPart(`${folder}/data`)).size;
    };
    expect(await sizeAt("9")).toBeLessThan((await sizeAt("0")) / 10);
    await expect(sizeAt("best")).rejects.toThrow('avro.mapred.deflate.level is "best"');
  });

  test.each([
    ["AvroStorage('', '-c com.acme.Sale')", "-c (-schemaclass) takes the schema from a Java class"],
    [`${PIGGYBANK_AVRO}('multiple_schemas')`, "support AvroStorage's option 'multiple_schemas'"],
    [`${PIGGYBANK_AVRO}('{"field0": "int"}')`, "support AvroStorage's option 'field0'"],
  ])("refuses %s by name", async (storer, message) => {
    await expect(stored(storer, "")).rejects.toThrow(message);
  });

  test("says when a file is something else", async () => {
    await expect(dumped("USING AvroStorage() AS (a:int)", "1,2\n")).rejects.toThrow(
      "is not an Avro file",
    );
  });
});

describe("Parquet", () => {
  async function duckDb(sql) {
    const connection = await (
      await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" })
    ).connect();
    return (await connection.runAndReadAll(sql)).getRowsJson();
  }

  test.each(["snappy", "gzip"])("is read by DuckDB when compressed with %s", async (codec) => {
    const { folder } = await stored("ParquetStorer()", lines(1), { "parquet.compression": codec });
    expect(await duckDb(`SELECT COLUMNS(*)::VARCHAR FROM '${folder}/data/*.parquet'`)).toEqual([
      [
        "1",
        "9223372036854775807",
        "1.5",
        "-2.25",
        "café",
        "true",
        "raw",
        "{'n': 3, 's': a}",
        "[{'n': 1, 'h': [{'s': x}, {'s': y}]}, {'n': 2, 'h': []}, {'n': NULL, 'h': [{'s': z}]}]",
        "{k=1, __proto__=NULL}",
      ],
      [
        "-2147483648",
        "-4503599627370497",
        null,
        null,
        null,
        "false",
        null,
        "{'n': NULL, 's': b}",
        "[]",
        "{}",
      ],
      Array(10).fill(null),
    ]);
  });

  test.each(["snappy", "zstd", "gzip, PARQUET_VERSION v2"])(
    "reads DuckDB's types, with %s",
    async (codec) => {
      const folder = scratchFolder();
      await duckDb(`COPY (SELECT n::INTEGER AS n, CASE WHEN n % 2 = 0 THEN 'é' END AS s, 18446744073709551615::UBIGINT AS u, -12345678901234567890.123::DECIMAL(30, 3) AS big, 1.50::DECIMAL(4, 2) AS small,
      DATE '2021-03-04' AS day, TIMESTAMP '1969-12-31 23:59:59.9995' AS time, [n, NULL] AS list, {'a': true} AS struct, MAP {7: 0.5::DOUBLE} AS m
      FROM range(5000) t(n)) TO '${folder}/in' (FORMAT parquet, ROW_GROUP_SIZE 2048, COMPRESSION ${codec})`);
      const { rows } = await runScript(
        "a = LOAD 'in' USING parquet.pig.ParquetLoader(); DESCRIBE a; b = FILTER a BY n >= 4998; DUMP b;",
        {},
        { folder },
      );
      const same =
        "18446744073709551615,-12345678901234567890.123,1.50,2021-03-04T00:00:00.000Z,1969-12-31T23:59:59.999Z";
      expect(rows).toEqual([
        "a: {n: int,s: chararray,u: biginteger,big: bigdecimal,small: bigdecimal,day: datetime,time: datetime,list: {(element: long)},struct: (a: boolean),m: map[double]}",
        `(4998,é,${same},{(4998),()},(true),[7#0.5])`,
        `(4999,,${same},{(4999),()},(true),[7#0.5])`,
      ]);
    },
  );

  test("selects and casts the columns that its argument names", async () => {
    const { folder } = await stored("ParquetStorer()", `${ROWS[0]}\n`);
    const result = await runScript(
      "a = LOAD 'data' USING ParquetLoader('c:chararray, i:double, absent:int'); DUMP a;",
      {},
      { folder },
    );
    expect([result.rows, summary(result)]).toEqual([
      ["(café,1.0,)"],
      ["missing-column x1 at undefined"],
    ]);
  });
});
