import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runScript } from "../support/scripts.js";
import { dumped, objects, summary } from "./helpers.js";

const load = (schema, contents) => dumped(`USING JsonLoader('${schema}')`, contents);

describe("JsonLoader", () => {
  test("takes values by key, whatever is missing, surplus or reordered", async () => {
    const result = await load(
      "id:int, name:chararray",
      '{"name":"a","id":1}\n{"id":2}\n{"x":{"id":9},"name":"c","y":["}"],"id":3}\n{}\n',
    );
    expect(result.rows).toEqual(["(1,a)", "(2,)", "(3,c)", "(,)"]);
    expect(result.warnings).toEqual([]);
  });

  test("gives a field that no key names the value at its position, and says so once", async () => {
    const result = await load(
      "id:int, who:chararray",
      '{"id":1,"name":"a"}\n{"id":2,"name":"b"}\n{"name":"c","id":3}\n',
    );
    expect(result.rows).toEqual(["(1,a)", "(2,b)", "(3,)"]);
    expect(summary(result)).toEqual(["json-by-position x2 at 1"]);
  });

  test("nulls only the value that doesn't convert", async () => {
    const result = await load(
      "n:int, t:(x:int, y:int), s:chararray",
      '{"n":"7","t":{"x":true,"y":2},"s":"kept"}\n{"n":1,"t":5,"s":{"a":1}}\n',
    );
    expect(result.rows).toEqual(["(,(,2),kept)", '(1,,{"a":1})']);
    expect(summary(result)).toEqual(["bad-value x1 at 1", "bad-value x2 at 1"]);
  });

  test("names lines that aren't one object, and keeps what came before the mistake", async () => {
    const result = await load(
      "a:int, b:int",
      '[\n{"a":1,"b":2},\n{"a":3,"b":\n\n{"a":4,"b":"x\n{"a":5}{"a":6}\n',
    );
    expect(result.rows).toEqual(["(,)", "(1,2)", "(3,)", "(,)", "(4,)", "(5,)"]);
    expect(summary(result)).toEqual(["bad-json x4 at 1", "blank-line x1 at 4"]);
  });

  test("refuses no depth of nesting with a crash", async () => {
    const result = await load("a:int", `{"b":${"[".repeat(1e5)}${"]".repeat(1e5)},"a":1}\n`);
    expect(summary(result)).toEqual(["bad-json x1 at 1"]);
  });

  test("agrees with JSON.parse on any spelling, across blocks", async () => {
    const string = fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.stringMatching(/^["\\/\n\t{}[\],:a]*$/),
    );
    const inner = fc.record({ w: string, n: fc.integer() });
    const fields = {
      s: fc.option(string),
      a_name_of_more_than_sixteen_bytes: fc.integer(),
      d: fc.double({ noNaN: true, noDefaultInfinity: true }).map((d) => d + 0),
      ok: fc.boolean(),
      t: inner,
      g: fc.array(inner, { maxLength: 3 }),
    };
    const rows = (
      await fc.sample(
        fc.record({ ...fields, other: fc.jsonValue({ maxDepth: 2 }) }, { requiredKeys: ["ok"] }),
        { numRuns: 3000, seed: 1 },
      )
    ).filter((row) => Object.keys(row).length !== 6);
    const ascii = (json) =>
      json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const spellings = [
      (row) => JSON.stringify(row),
      (row) => ascii(JSON.stringify(Object.fromEntries(Object.entries(row).reverse()))),
      (row) => JSON.stringify(row, null, 1).replaceAll("\n", ""),
      (row) => `${JSON.stringify(row, null, "\t").replaceAll("\n", "")}\r`,
    ];
    const schema =
      "s:chararray, a_name_of_more_than_sixteen_bytes:int, d:double, ok:boolean, t:(w:chararray, n:int), g:{(w:chararray, n:int)}";
    const result = await runScript(
      `a = LOAD 'in' USING JsonLoader('${schema}'); STORE a INTO 'out' USING JsonStorage();`,
      { in: rows.map((row, i) => spellings[i % 4](row)).join("\n") },
    );
    expect(objects(result)).toEqual(
      rows.map((row) =>
        Object.fromEntries(Object.keys(fields).map((key) => [key, row[key] ?? null])),
      ),
    );
    expect(result.warnings).toEqual([]);
  });

  test("takes its keys from an AS clause if it has no other schema", async () => {
    const { rows } = await dumped(
      "USING JsonLoader() AS (b:int, a:chararray)",
      '{"a":"x","b":1}\n',
    );
    expect(rows).toEqual(["(1,x)"]);
  });
});

describe("JsonStorage", () => {
  test("names unnamed fields as Pig does, and loads them back", async () => {
    const result = await runScript(
      `a = LOAD 'in' AS (n:int);
       b = FOREACH a GENERATE n + 1, 0.0 / 1, TOMAP('k', n);
       STORE b INTO 'out' USING JsonStorage();
       c = LOAD 'out' USING JsonLoader();
       DUMP c;`,
      { in: "1\n" },
    );
    expect(result.stored("out")).toBe('{"val_0":2,"val_1":0.0,"map_0":{"k":"1"}}\n');
    expect([result.rows, result.warnings]).toEqual([["(2,0.0,[k#1])"], []]);
  });

  test("refuses a relation without a schema when it is compiled", async () => {
    await expect(
      runScript("a = LOAD 'in'; STORE a INTO 'out' USING JsonStorage();"),
    ).rejects.toThrow("JsonStorage needs the schema");
  });
});

describe("Elephant Bird's JsonLoader", () => {
  const contents = '{"id":1,"price":1.50,"user":{"name":"a"},"tags":["x",null]}\nnot json\n';
  const run = (options, generated) =>
    runScript(
      `a = LOAD 'in' USING com.twitter.elephantbird.pig.load.JsonLoader(${options}) AS (json:map[]);
       b = FOREACH a GENERATE (int)json#'id' + 1, json#'price', ${generated};
       DUMP b;`,
      { in: contents },
    );

  test("leaves nested values as text, and drops bad lines", async () => {
    const result = await run("", "json#'user'");
    expect(result.rows).toEqual(['(2,1.5,{"name":"a"})']);
    expect(summary(result)).toEqual(["bad-json x1 at 2"]);
  });

  test("makes maps and bags with -nestedLoad", async () => {
    const { rows } = await run("'-nestedLoad'", "json#'user'#'name', json#'tags'");
    expect(rows).toEqual(["(2,1.5,a,{(x),()})"]);
  });
});
