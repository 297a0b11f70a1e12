// Properties that change what a script means.
import fs from "node:fs";
import { expect, test } from "vitest";
import { pigc, runScript, scratchFolder } from "../support/scripts.js";

const MACRO = "DEFINE first(r) RETURNS o { $o = LIMIT $r 1; };";
const IMPORTING = "IMPORT 'first.pig'; a = LOAD 'in'; b = first(a); DUMP b;";

test("the default loader and storer stand in for a missing USING", async () => {
  const result = await runScript(
    `SET pig.default.load.func 'PigStorage(\\',\\')';
    a = LOAD 'in' AS (n:int, s:chararray); STORE a INTO 'json'; STORE a INTO 'text' USING PigStorage();`,
    { in: "1,x\n" },
    { compile: { settings: { "pig.default.store.func": "org.apache.pig.builtin.JsonStorage" } } },
  );
  expect([result.stored("json"), result.stored("text")]).toEqual(['{"n":1,"s":"x"}\n', "1\tx\n"]);
});

test("without disambiguation, stored names lose their prefixes unless they would clash", async () => {
  const { stored, rows } = await runScript(
    `SET pig.store.schema.disambiguate false;
    a = LOAD 'in' AS (k:int, x:int); b = LOAD 'in' AS (k:int, y:int);
    j = JOIN a BY k, b BY k; STORE j INTO 'flat' USING JsonStorage();
    g = GROUP j BY x; STORE g INTO 'nested' USING JsonStorage();
    again = LOAD 'flat' USING JsonLoader(); DESCRIBE again;`,
    { in: "1\t2\n" },
  );
  const row = '{"a::k":1,"x":2,"b::k":1,"y":2}';
  expect([stored("flat"), stored("nested")]).toEqual([`${row}\n`, `{"group":2,"j":[${row}]}\n`]);
  expect(rows).toEqual(["again: {a::k: int,x: int,b::k: int,y: int}"]);
});

test("IMPORT looks in the folders of pig.import.search.path, from SET, -D or a file", async () => {
  const files = { in: "1\n2\n", "lib/first.pig": MACRO, "job.pig": IMPORTING };
  const script = `SET pig.import.search.path 'none,lib';\n${IMPORTING}`;
  expect((await runScript(script, files)).rows).toEqual(["(1)"]);
  const folder = scratchFolder({ ...files, "pig.properties": "pig.import.search.path = lib\n" });
  expect(pigc(["-Dpig.import.search.path=lib", "job.pig"], folder).stdout).toBe("(1)\n");
  expect(pigc(["compile", "-P", "pig.properties", "job.pig"], folder).stderr).toBe("");
  expect(fs.existsSync(`${folder}/job.ts`)).toBe(true);
});

test.each(["PigStorage()", "TextLoader()", "CSVExcelStorage()"])(
  "a record delimiter other than a line end is refused for %s, and not passed over",
  async (loader) => {
    const run = (delimiter) =>
      runScript(
        `SET textinputformat.record.delimiter '${delimiter}';\na = LOAD 'in' USING ${loader}; DUMP a;`,
        { in: "1|2\n" },
      );
    await expect(run("|")).rejects.toThrow("textinputformat.record.delimiter");
    expect((await run("\\n")).rows).toEqual(["(1|2)"]);
  },
);

test("a bound class answers to the name that udf.import.list leaves, unless a built-in has it", async () => {
  const bindings = { "com.acme.text.Mark": "udfs.ts#mark", "com.acme.UPPER": "udfs.ts#mark" };
  const { rows } = await runScript(
    "a = LOAD 'in'; b = FOREACH a GENERATE Mark($0), text.Mark($0), UPPER($0); DUMP b;",
    { in: "x\n", "udfs.ts": "export const mark = (text: string) => `${text}!`;" },
    { compile: { bindings } },
  );
  expect(rows).toEqual(["(x!,x!,X)"]);
});

test("SET takes an equals sign, and without a value prints one property or all", async () => {
  const { rows } = await runScript(
    "SET b = 'x = y';\nSET a=1;\nSET fs.s3a.secret.key hush;\nSET b;\nSET c\nSET",
  );
  expect(rows).toEqual(["b=x = y", "c is not defined", "a=1", "b=x = y", "fs.s3a.secret.key=***"]);
});
