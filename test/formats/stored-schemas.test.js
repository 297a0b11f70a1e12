import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { pigc, runScript, scratchFolder } from "../support/scripts.js";

const FILES = { in: "1\tfig\n" };
const store = (storer, schema = "id:int, name:chararray") =>
  `a = LOAD 'in' AS (${schema}); STORE a INTO 'out' USING ${storer};`;
const KNOWN = ["b: {id: int,name: chararray}", "(1,fig)"];

describe.each([
  ["PigStorage('\\t', '-schema')", "PigStorage('\\t', '-schema')"],
  ["JsonStorage()", "JsonLoader()"],
  ["AvroStorage()", "AvroStorage()"],
  ["ParquetStorer()", "ParquetLoader()"],
])("%s", (storer, loader) => {
  const load = (from, as = "") => `b = LOAD '${from}' USING ${loader} ${as}; DESCRIBE b; DUMP b;`;

  test.each([
    ["", "./out/"],
    ["", "out/part-*"],
    ["\nmv out moved\n", "moved"],
    ["\nmkdir box\nfs -cp out box\ncd box\n", "out"],
  ])("is tracked through %j to %s", async (commands, from) => {
    expect((await runScript(store(storer) + commands + load(from), FILES)).rows).toEqual(KNOWN);
  });

  test("is read from the data, and renamed and cast by AS", async () => {
    const { folder } = await runScript(store(storer), FILES);
    expect((await runScript(load("out"), {}, { folder })).rows).toEqual(KNOWN);
    expect((await runScript(load("out", "AS (x:double, y)"), {}, { folder })).rows).toEqual([
      "b: {x: double,y: chararray}",
      "(1.0,fig)",
    ]);
  });

  test("is asked for if there is no data yet", async () => {
    await expect(runScript(load("out"))).rejects.toThrow("--schema 'b=");
  });

  test("can be given, and is then checked against the data", async () => {
    const { folder } = await runScript(store(storer), FILES);
    const given = (b) =>
      runScript(load("out"), {}, { folder, compile: { cwd: scratchFolder(), schemas: { b } } });
    expect((await given("id:int, name:chararray")).rows).toEqual(KNOWN);
    await expect(given("id:long, name:chararray")).rejects.toMatchObject({
      code: "schema-mismatch",
      message: expect.stringContaining(
        "(id:int, name:chararray), but the script was compiled for (id:long, name:chararray)",
      ),
    });
  });
});

test("an AS clause stands in for an Avro schema that isn't there yet", async () => {
  const { folder } = await runScript(store("AvroStorage()"), FILES);
  const { rows } = await runScript(
    "b = LOAD 'out' USING AvroStorage() AS (x:double, y:chararray); DUMP b;",
    {},
    { folder, compile: { cwd: scratchFolder() } },
  );
  expect(rows).toEqual(["(1.0,fig)"]);
});

describe(".pig_schema", () => {
  const STORE = store("PigStorage('\\t', '-schema')");

  test("has Pig's form, and comes with a header", async () => {
    const { folder } = await runScript(STORE, FILES);
    const read = (name) => fs.readFileSync(path.join(folder, "out", name), "utf8");
    expect(JSON.parse(read(".pig_schema")).fields).toMatchObject([
      { name: "id", type: 10 },
      { name: "name", type: 55 },
    ]);
    expect(read(".pig_header")).toBe("id\tname\n");
  });

  test("doesn't follow a part file, or outlive its folder", async () => {
    const { folder, rows } = await runScript(
      `${STORE}\ncp out/part-m-00000 one\nb = LOAD 'one'; DESCRIBE b;`,
      FILES,
    );
    const replaced = await runScript(
      `rmf out\n${store("PigStorage()")} b = LOAD 'out'; DESCRIBE b;`,
      {},
      { folder },
    );
    expect([...rows, ...replaced.rows]).toEqual(["Schema for b unknown.", "Schema for b unknown."]);
  });

  test("that appears after compiling stops the run", async () => {
    const { folder } = await runScript(STORE, FILES);
    await expect(
      runScript("b = LOAD 'out'; DUMP b;", {}, { folder, compile: { cwd: scratchFolder() } }),
    ).rejects.toMatchObject({ code: "schema-mismatch" });
  });

  test("is looked for under a parameter's default, and gets a field for -tagPath", async () => {
    const { folder } = await runScript(STORE, FILES);
    const { rows } = await runScript(
      "%default IN out\nb = LOAD '$IN' USING PigStorage('\\t', '-tagPath'); DESCRIBE b; DUMP b;",
      {},
      { folder },
    );
    expect(rows).toEqual([
      "b: {INPUT_FILE_PATH: chararray,id: int,name: chararray}",
      `(file:${folder}/out/part-m-00000,1,fig)`,
    ]);
  });
});

test("the command takes --schema, and says when it names no such LOAD", () => {
  const folder = scratchFolder({
    "job.pig": "b = LOAD 'out' USING AvroStorage(); c = FILTER b BY id > 1; DUMP c;",
  });
  const { status, stderr } = pigc(
    ["check", "job.pig", "--schema", "b=id:int", "--schema", "z=id:int"],
    folder,
  );
  expect([status, stderr]).toEqual([0, expect.stringContaining("--schema names `z`")]);
});

test("a written .pig_schema keeps the names of bags' tuples", async () => {
  const store =
    "a = LOAD 'in' AS (b:{pair:(x:int)}); STORE a INTO 'out' USING PigStorage('\\t', '-schema');";
  const { folder } = await runScript(store, { in: "{(1)}\n" });
  const { rows } = await runScript("a = LOAD 'out'; DESCRIBE a;", {}, { folder });
  expect(rows).toEqual(["a: {b: {pair: (x: int)}}"]);
});
