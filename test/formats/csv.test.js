import * as fc from "fast-check";
import { expect, test } from "vitest";
import { runScript } from "../support/scripts.js";
import { dumped, objects, summary } from "./helpers.js";

const THREE = "AS (a:chararray, b:chararray, c:chararray)";
const asJson = (loader, contents) =>
  runScript(`a = LOAD 'in' USING ${loader} ${THREE}; STORE a INTO 'out' USING JsonStorage();`, {
    in: contents,
  });
const samples = async (cell, seed) =>
  (await fc.sample(fc.record({ a: cell, b: cell, c: cell }), { numRuns: 20_000, seed })).map(
    (row) => ({ ...row }),
  );
const quoted = (cell, always) =>
  always || /[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
const csv = (rows, lineEnd) =>
  rows
    .map(
      (row, i) =>
        Object.values(row)
          .map((cell) => quoted(cell, i % 3 === 0))
          .join() + lineEnd,
    )
    .join("");
const cells = (...characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 });

test.each(["\n", "\r\n", "\r"])(
  "reads any quoted fields in lines that end in %j",
  async (lineEnd) => {
    const rows = await samples(cells(...'",é x'), 1);
    const result = await asJson("CSVExcelStorage()", csv(rows, lineEnd));
    expect([objects(result), result.warnings]).toEqual([rows, []]);
  },
);

test("reads and writes fields that span lines and blocks", async () => {
  const rows = [
    ...(await samples(cells(...'",\nx'), 2)),
    { a: "first", b: "long\n".repeat(150_000), c: "last" },
  ];
  const storage = "CSVExcelStorage(',', 'YES_MULTILINE')";
  const result = await runScript(
    `a = LOAD 'in' USING ${storage} ${THREE};
     STORE a INTO 'copy' USING ${storage};
     b = LOAD 'copy' USING ${storage} ${THREE};
     STORE b INTO 'out' USING JsonStorage();`,
    { in: csv(rows, "\r\n") },
  );
  expect([objects(result), result.warnings]).toEqual([rows, []]);
});

test("CSVLoader makes only an unquoted empty last field null", async () => {
  const result = await asJson("CSVLoader()", 'x,,\nx,,\nx,,""\n');
  expect(objects(result).map(({ b, c }) => [b, c])).toEqual([
    ["", null],
    ["", null],
    ["", ""],
  ]);
});

test("reads stray quotes as Piggybank does, and names one that swallows a line", async () => {
  const result = await asJson("CSVExcelStorage()", 'a,b,c\n"a"b,c",d""e,f\n5" disk,x,y\n');
  expect(objects(result).slice(1)).toEqual([
    { a: "ab", b: 'c,d"e,f', c: null },
    { a: "5 disk,x,y", b: null, c: null },
  ]);
  expect(summary(result)).toContain("unclosed-quote x2 at 2");
});

test("fails at a quote that is never closed, where Pig drops the rest of the file", async () => {
  await expect(
    dumped("USING CSVExcelStorage(',', 'YES_MULTILINE')", 'a,b\nc,"d\ne,f\n'),
  ).rejects.toMatchObject({ code: "unclosed-quote", input: { line: 2 } });
});

test("gives the same rows and warnings on any number of threads", async () => {
  const part = `id,note\n${'1,"some, ""text"" that fills the line"\n'.repeat(60_000)}x,y\n`;
  const script = `a = LOAD 'in' USING CSVExcelStorage(',', 'NO_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER') AS (id:int, note:chararray);
    b = FOREACH (GROUP a BY note) GENERATE group, SUM(a.id), COUNT_STAR(a);
    DUMP b;`;
  const result = await runScript(script, { in: part.repeat(4) }, { threads: 3 });
  expect(result.rows.sort()).toEqual([
    '(some, "text" that fills the line,240000,240000)',
    "(y,,4)",
  ]);
  expect(summary(result)).toEqual(["bad-value x4 at 60002"]);
});

test("reports a line end that NO_MULTILINE stores unquoted", async () => {
  const result = await runScript(
    `a = LOAD 'in'; b = FOREACH a GENERATE 'x\\ny'; STORE b INTO 'out' USING CSVExcelStorage();`,
    { in: "1\n2\n" },
  );
  expect(summary(result)).toEqual(["separator-in-value x2 at 1"]);
});
