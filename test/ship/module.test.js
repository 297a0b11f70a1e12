import fs from "node:fs";
import path from "node:path";
import { PigError } from "pigc/runtime";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { numberedLines } from "../support/processes.js";
import { needs } from "../support/programs.js";
import {
  importScript,
  linkPigc,
  node,
  pigc,
  runScript,
  scratchFolder,
} from "../support/scripts.js";
import { typeErrors } from "../support/type-check.js";

const COPY = "a = LOAD '$IN' AS (n:int); b = FILTER a BY n >= $MIN; STORE b INTO '$OUT';";
const INT_MIN = { paramTypes: { MIN: "int" } };

describe("run", () => {
  test("refuses a misspelled option", async () => {
    const { module } = await importScript("a = LOAD 'in'; DUMP a;", scratchFolder());
    await expect(module.run({ mount: {} })).rejects.toThrow(/no option named .mount./);
    await expect(module.rows("a", { input: {} }).next()).rejects.toThrow(/no option named .input./);
  });

  test("runs side by side, each call with its own parameters and report", async () => {
    const cwd = scratchFolder({ in: `${numberedLines(100_000)}x\n` });
    const { module } = await importScript(COPY, cwd, INT_MIN);
    const run = (OUT, MIN) => module.run({ cwd, params: { IN: "in", OUT, MIN }, onWarning() {} });
    const reports = await Promise.all([run("one", 10), run("two", 99_000)]);
    expect(reports.flatMap(({ outputs }) => outputs)).toEqual([
      { alias: "b", path: path.join(cwd, "one"), rows: 99_990 },
      { alias: "b", path: path.join(cwd, "two"), rows: 1000 },
    ]);
    for (const { warnings } of reports)
      expect(warnings).toMatchObject([{ count: 1, input: { line: 100_001 } }]);
  });

  test("an aborted run leaves nothing behind, and doesn't stop its neighbour", async () => {
    const cwd = scratchFolder({ in: numberedLines(1000) });
    const { module } = await importScript(COPY, cwd, INT_MIN);
    const controller = new AbortController();
    function* aborting() {
      for (let n = 0; ; n++) yield n === 5000 ? (controller.abort(), {}) : { n };
    }
    const params = { IN: "in", MIN: 0 };
    const [stopped, other] = await Promise.allSettled([
      module.run({
        cwd,
        params: { ...params, OUT: "one" },
        inputs: { a: aborting() },
        signal: controller.signal,
      }),
      module.run({ cwd, params: { ...params, OUT: "two" } }),
    ]);
    expect(stopped.reason).toBeInstanceOf(PigError);
    expect([stopped.reason.code, other.status]).toEqual(["aborted", "fulfilled"]);
    expect(fs.readdirSync(cwd).filter((name) => !name.endsWith(".mjs"))).toEqual(["in", "two"]);
  });

  test.each([
    [{}, "missing-parameter", "no value was given for IN, MIN, OUT"],
    [{ params: { IN: "in", OUT: "out", MIN: 1, MAX: 2 } }, "unknown-parameter", "MAX"],
    [{ params: { IN: "in", OUT: "out", MIN: 1.5 } }, "bad-parameter", "compiled as an int"],
    [{ params: { IN: null, OUT: "out", MIN: 1 } }, "bad-parameter", "IN must be"],
    [{ params: { IN: "in", OUT: "out", MIN: 1 }, threads: 0 }, "bad-option", "threads"],
    [{ params: { IN: "in", OUT: "out", MIN: 1 } }, "missing-input", "'in' doesn't exist"],
  ])("rejects %j with a PigError", async (options, code, message) => {
    const cwd = scratchFolder();
    const { module } = await importScript(COPY, cwd, INT_MIN);
    const error = await module.run({ cwd, ...options }).catch((error) => error);
    expect(error).toBeInstanceOf(PigError);
    expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
  });

  test("a module of another version says to recompile, before it uses the runtime", async () => {
    const cwd = scratchFolder();
    await importScript("a = LOAD 'in'; DUMP a;", cwd);
    const [file] = fs.readdirSync(cwd);
    const code = fs.readFileSync(path.join(cwd, file), "utf8");
    const { version } = JSON.parse(fs.readFileSync(new URL("../../package.json", import.meta.url)));
    const check = `pig.requireVersion("${version.replace(/\.\d+$/, "")}");`;
    expect(code).toContain(check);
    const old = code.replace(check, 'pig.requireVersion("0.0"); pig.gone();');
    fs.writeFileSync(path.join(cwd, "old.mjs"), old);
    expect(node(["old.mjs"], cwd).stderr).toMatch(/compiled by pigc 0\.0.*recompile/);
  });
});

describe("parameters", () => {
  test("a value is data: its quotes change neither the script nor a command", async (context) => {
    needs("bash", context);
    const value = `it's"; $(touch pwned) \`touch pwned\` $x`;
    const { rows, folder } = await runScript(
      `%declare ECHOED \`printf %s '$V'\`
      a = LOAD 'in' AS (s:chararray); b = FILTER a BY s == '$V';
      c = FOREACH b GENERATE '$ECHOED'; DUMP c;
      sh echo $V`,
      { in: `other\n${value}\n` },
      { params: { V: value } },
    );
    expect(rows).toEqual([`(${value})`, value]);
    expect(fs.existsSync(path.join(folder, "pwned"))).toBe(false);
  });

  test("defaults and declarations are worked out for each run", async (context) => {
    needs("bash", context);
    const cwd = scratchFolder({ in: "x", stamp: "first" });
    const { module } = await importScript(
      `%default A 'a'
      %default B '$A-b'
      %declare STAMP \`cat '$FOLDER/stamp'\`
      %declare ALL '$B-$STAMP'
      x = LOAD 'in'; y = FOREACH x GENERATE '$ALL' AS s; DUMP y;`,
      cwd,
    );
    const first = async (params) =>
      (await module.rows("y", { cwd, params: { FOLDER: cwd, ...params } }).next()).value.s;
    expect(await first({})).toBe("a-b-first");
    fs.writeFileSync(path.join(cwd, "stamp"), "second");
    expect([await first({ A: "z" }), await first({ B: "y" })]).toEqual(["z-b-second", "y-second"]);
    await expect(first({ ALL: "x" })).rejects.toMatchObject({ code: "unknown-parameter" });
    await expect(first({ FOLDER: undefined })).rejects.toThrow("no value was given for FOLDER");
  });

  test.for([false, true])(
    "backticks run in cwd, with resolveParams: %s",
    async (resolveParams, context) => {
      needs("bash", context);
      const { rows } = await runScript(
        "%declare X `cat stamp`\na = LOAD 'stamp'; b = FOREACH a GENERATE '$X'; DUMP b;",
        { stamp: "here" },
        { compile: { resolveParams } },
      );
      expect(rows).toEqual(["(here)"]);
    },
  );

  test("they work as numbers, patterns, delimiters, keys and limits", async () => {
    const { rows } = await runScript(
      `%default BIG 1L
      %default RATE 0.5
      %default N 10
      %default NEGATIVE -1
      a = LOAD 'in' USING PigStorage('$SEP') AS (s:chararray, n:long, m:map[]);
      b = FILTER a BY s MATCHES '$PATTERN' AND n > $NEGATIVE;
      c = FOREACH b GENERATE REPLACE(s, '$PATTERN', '$WITH'), n + $BIG, n * $RATE, m#'$KEY', SUBSTRING(s, 0, $N);
      d = LIMIT c $N; DUMP d;
      g = GROUP a ALL; e = FOREACH g { o = ORDER a BY n DESC; l = LIMIT o $N; GENERATE l.n; }; DUMP e;`,
      { in: "b\t1\t[k#no]\naa\t2\t[k#yes]\na\t3\t[k#late]\n" },
      {
        params: {
          SEP: "\\t",
          PATTERN: "a+",
          WITH: "é",
          BIG: 2n ** 60n,
          RATE: 2,
          N: 1,
          KEY: "k",
          NEGATIVE: -5,
        },
      },
    );
    expect(rows).toEqual([`(é,${2n ** 60n + 2n},4.0,yes,a)`, "({(3)})"]);
  });

  test("on Windows, the backslashes in a path are separators", async () => {
    const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
    onTestFinished(() => platform.mockRestore());
    const params = { IN: "temp\\new" };
    const { rows } = await runScript("a = LOAD '$IN'; DUMP a;", { "temp/new": "x" }, { params });
    expect(rows).toEqual(["(x)"]);
  });

  test("one that stands for syntax needs its value when compiled, or takes its default", async () => {
    const script = "a = LOAD 'in' AS (x, y); b = FOREACH a GENERATE $FIELD; DUMP b;";
    await expect(runScript(script)).rejects.toThrow(/`FIELD` stands for syntax[^]*-p FIELD=/);
    const defaulted = (params) =>
      runScript(`%default FIELD y\n${script}`, { in: "1\t2" }, { params });
    expect((await defaulted()).rows).toEqual(["(2)"]);
    await expect(defaulted({ FIELD: "x" })).rejects.toMatchObject({
      hint: expect.stringContaining("fixed when it was compiled"),
    });
  });
});

test("callers' parameters, inputs and rows are typed", () => {
  const cwd = scratchFolder({
    "job.pig": `%default N 1
      a = LOAD '$IN' AS (n:long, at:datetime, tags:{(tag:chararray)}, raw); b = LIMIT a $N; DUMP b;
      loose = LOAD 'x'; DUMP loose;`,
  });
  pigc(["compile", "job.pig", "-o", "job.mjs"], cwd);
  const caller = `import { run, rows } from "./job.mjs";
    await run({ params: { IN: "x" }, inputs: { a: [{ n: 1, at: "2020", tags: [{ tag: "x" }], raw: 1 }], loose: [["x", 1]] } });
    for await (const row of rows("b")) row.n satisfies bigint | null;
    ${[
      "await run()",
      'await run({ params: { IN: "x", N: "1" } })',
      'rows("a")',
      'rows("b", { inputs: { a: [{ n: "1" }] } })',
      'rows("b", { inputs: { b: [] } })',
      'for await (const row of rows("b")) row.absent',
    ]
      .map((wrong) => `// @ts-expect-error\n${wrong};`)
      .join("\n")}`;
  expect(typeErrors(new Map([[path.join(cwd, "caller.mts"), caller]]))).toEqual([]);
});

test("a failure's cause has a stack that leads to the script", () => {
  const cwd = scratchFolder({
    "job.pig": "a = LOAD 'in' AS (n:int);\n\nASSERT a BY n > 1;\nDUMP a;",
    in: "1",
  });
  linkPigc(cwd);
  pigc(["compile", "job.pig", "-o", "gen/job.mjs", "--source-map"], cwd);
  const main = 'import("./gen/job.mjs").then(({ run }) => run())';
  const { stderr } = node(["--enable-source-maps", "-e", main], cwd);
  expect(stderr).toContain(`scanA (${path.join(cwd, "job.pig")}:3:1)`);
});

test("a bundle is a command", () => {
  const cwd = scratchFolder({
    "job.pig": `%default MIN 2\n${COPY.replace("$IN", "hdfs://nn/$IN")}`,
    "data/in": "1\n2\nx\n",
  });
  pigc(["compile", "job.pig", "--bundle"], cwd);
  const job = (...args) => node(["job.mjs", ...args], cwd);
  expect(job("--help").stdout).toMatch(/^ {2}MIN +int, optional\n {2}IN +text\n {2}OUT +text\n/m);
  expect(job()).toMatchObject({ status: 2, stderr: expect.stringContaining("for IN, OUT") });

  const args = ["-p", "IN=in", "-p", "OUT=out", "--mount", "hdfs://nn=data", "--report", "r.json"];
  const report = () => JSON.parse(fs.readFileSync(path.join(cwd, "r.json")));
  expect(job(...args, "--threads", "2", "--memory", "64m").status).toBe(0);
  expect(report()).toMatchObject({ outputs: [{ alias: "b", rows: 1 }], warnings: [{ count: 1 }] });
  expect(job(...args).status).toBe(1);
  expect(report()).toMatchObject({ error: { code: "output-exists" } });
});
