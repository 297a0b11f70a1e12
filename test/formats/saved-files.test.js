import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { runScript } from "../support/scripts.js";
import { dumped, summary } from "./helpers.js";

const SCHEMA = "AS (id:int, name:chararray, price:double)";

const LOADERS = [
  [`USING PigStorage(',') ${SCHEMA}`, "1,fig,2.5\n2,plum,3\n"],
  [`USING CSVExcelStorage() ${SCHEMA}`, '1,"fig",2.5\n2,plum,"3"\n'],
  [`USING CSVLoader() ${SCHEMA}`, '1,"fig",2.5\n2,plum,"3"\n'],
  ["USING JsonLoader('id:int, name:chararray')", '{"id":1,"name":"fig"}\n{"id":2,"name":"plum"}\n'],
  ["USING com.twitter.elephantbird.pig.load.JsonLoader()", '{"name":"fig"}\n{"name":"plum"}\n'],
  ["USING FixedWidthLoader('1,2-')", "1fig\n2plum\n"],
  ["USING MyRegExLoader('^(\\\\d) (.*)$')", "1 fig\n2 plum\n"],
  ["USING XMLLoader('a')", "<a>fig</a>\n<a>\nplum</a>\n"],
  ["USING TextLoader()", "fig\nplum\n"],
];

describe.each(LOADERS)("%s", (clause, clean) => {
  test("gives the clean file's rows for other line ends and a byte order mark", async () => {
    const { rows } = await dumped(clause, clean);
    expect(rows).toHaveLength(2);
    for (const saved of [
      clean,
      clean.replaceAll("\n", "\r\n"),
      clean.replaceAll("\n", "\r"),
      `\ufeff${clean.trim()}`,
    ]) {
      expect(await dumped(clause, saved, { strict: true })).toMatchObject({ rows, warnings: [] });
    }
  });

  test("names bytes that aren't UTF-8, and refuses UTF-16", async () => {
    const latin1 = Buffer.from(clean.replace("fig", "café"), "latin1");
    expect(summary(await dumped(clause, latin1))).toEqual(["not-utf8 x1 at 1"]);
    await expect(dumped(clause, Buffer.from(`\ufeff${clean}`, "utf16le"))).rejects.toThrow(
      "is UTF-16 text",
    );
  });
});

test.each([
  ["UTF-16", Buffer.from("id,name\n", "utf16le")],
  ["UTF-16", Buffer.from("id,name\n", "utf16le").swap16()],
  ["a spreadsheet", Buffer.from("PK\x03\x04\x14\0")],
  ["gzip data", gzipSync("1\n")],
  ["a tar archive", Buffer.from(`${"in.csv".padEnd(257, "\0")}ustar\x0000`)],
])("refuses %s by name", async (kind, contents) => {
  await expect(dumped("", contents)).rejects.toMatchObject({
    code: "not-text",
    message: expect.stringContaining(kind),
  });
});

describe.each(["PigStorage(',')", "CSVExcelStorage()"])("%s names each cause once", (loader) => {
  test.each([
    ["another delimiter", "1;fig;2,5\n2;plum;3\n", ["other-delimiter x2 at 1"]],
    ["another delimiter and a header", "id;name;price\n1;fig;2\n", ["other-delimiter x2 at 1"]],
    ["a header with the schema's names", "ID,Name,Price\n1,fig,2\n", ["header-line x1 at 1"]],
    [
      "another delimiter, a header and a comma",
      "id;name;price\n1;a,b;2\n",
      ["other-delimiter x2 at 1"],
    ],
    [
      "a header in another order",
      "name,price,id\nfig,,\n",
      ["header-line x1 at 1", "bad-value x1 at 2"],
    ],
    ["a header with other names", "No.,Fruit,Cost\n1,fig,2\n", ["header-line x1 at 1"]],
    [
      "titles",
      "Stock list\n,,\nid,name,price\n1,fig,2\n",
      ["title-line x2 at 1", "header-line x1 at 3"],
    ],
    ["a title alone", "Stock list,,\n1,fig,2\n", ["title-line x1 at 1"]],
    ["blank lines", "1,fig,2\n\n2,plum,3\n  \n", ["blank-line x2 at 2"]],
    [
      "a short line with another delimiter in it",
      "1,fig,2\n2;3;4\n3,lime,4\n",
      ["short-row x1 at 2", "bad-value x1 at 2"],
    ],
    ["ragged rows", "1,fig,2\n2,plum\n3,lime,4,x\n4\n", ["short-row x2 at 2", "long-row x1 at 3"]],
    ["bad values by column", "1,fig,N/A\nx,plum,-\n", ["bad-value x2 at 1", "bad-value x1 at 2"]],
  ])("%s", async (_, contents, expected) => {
    const clause = `USING ${loader} ${SCHEMA}`;
    const result = await dumped(clause, contents);
    expect(result.rows).toHaveLength(contents.split("\n").length - 1);
    expect(summary(result)).toEqual(expected);
    expect(result.warnings.every(({ hint }) => hint)).toBe(true);
    await expect(dumped(clause, contents, { strict: true })).rejects.toMatchObject({
      code: result.warnings[0].code,
    });
  });
});

test("names quoted fields in PigStorage's input, but not a quote inside a value", async () => {
  const result = await dumped(
    `USING PigStorage(',') ${SCHEMA}`,
    '1,5" disk,2\n2,"Vale, Ida",3\n"3","fig",4\n',
  );
  expect(summary(result)).toEqual(["quoted-field x2 at 2"]);
});

test("takes a quotation on a line of its own for text", async () => {
  expect(summary(await dumped("AS (line:chararray)", '"Good morning."\nShe left.\n'))).toEqual([]);
});

test("names another delimiter without a schema too", async () => {
  expect(summary(await dumped("", "1,fig\n2,plum\n"))).toEqual(["other-delimiter x1 at 1"]);
  expect(summary(await dumped("", "Well, then\nno commas\n"))).toEqual([]);
});

test.each([
  ["double", "1,5", "decimal point"],
  ["boolean", " true", "spaces or quotes"],
  ["int", "N/A", "leave the field empty"],
  ["datetime", "04/03/2021", "ToDate"],
])("says how to load the %s %s", async (type, value, hint) => {
  const { warnings } = await dumped(`AS (x:${type})`, `${value}\n`);
  expect(warnings).toMatchObject([
    { message: expect.stringContaining("`x`"), hint: expect.stringContaining(hint) },
  ]);
});

test("names a skipped header whose columns are in another order, and dates saved as numbers", async () => {
  const clause =
    "USING CSVExcelStorage(',', 'NO_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER') AS (a, b, day:datetime)";
  expect(summary(await dumped(clause, "b,a,day\n1,2,44259\n")).sort()).toEqual([
    "column-order x1 at 1",
    "number-as-date x1 at 2",
  ]);
});

test("--strict converts the columns that the script doesn't use", async () => {
  const script = "a = LOAD 'in' AS (x:int, y:int); b = FOREACH a GENERATE x; DUMP b;";
  expect((await runScript(script, { in: "1\tbad\n" })).warnings).toEqual([]);
  await expect(runScript(script, { in: "1\tbad\n" }, { strict: true })).rejects.toMatchObject({
    code: "bad-value",
  });
});

test("reports stored values that hold the delimiter or a line end", async () => {
  const script =
    "a = LOAD 'in' AS (s:chararray); b = FOREACH a GENERATE REPLACE(s, '/', '\\n'), 1; STORE b INTO 'out' USING PigStorage(',');";
  const result = await runScript(script, { in: `${"plain\n".repeat(10_000)}a,b,c\nplain\nc/d\n` });
  expect(summary(result)).toEqual(["separator-in-value x2 at 10001"]);
  expect(result.warnings[0].input.file).toBe("out/part-m-00000");
});

test("names JSON that is loaded as delimited text", async () => {
  const { warnings } = await dumped("AS (a, b)", '{"a":1,"b":2}\n{"a":3,"b":4}\n');
  expect(warnings).toMatchObject([{ hint: expect.stringContaining("JsonLoader") }]);
});

test("names a JSON key that a field misses by its spelling", async () => {
  const result = await dumped(
    "USING JsonLoader('user_id:int, age:int')",
    '{"userId":1,"a":2,"b":3}\n',
  );
  expect(result.rows).toEqual(["(,)"]);
  expect(summary(result)).toEqual(["json-key-spelling x1 at 1"]);
});
