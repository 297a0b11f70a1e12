import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { PigError } from "pigc/runtime";
import { describe, expect, test, vi } from "vitest";
import { numberedLines } from "../support/processes.js";
import { importScript, scratchFolder, storedText } from "../support/scripts.js";

const WORD_COUNT = `
  lines = LOAD '$INPUT' USING TextLoader() AS (line:chararray);
  words = FOREACH lines GENERATE FLATTEN(TOKENIZE(line)) AS word;
  grouped = GROUP words BY word;
  counts = FOREACH grouped GENERATE group AS word, COUNT(words) AS n;
  rmf $OUTPUT;
  STORE counts INTO '$OUTPUT';
  STORE words INTO '$OUTPUT-words';`;
const NUMBERS = "a = LOAD 'in' AS (n:int); DUMP a;";

async function collect(rows) {
  const all = [];
  for await (const row of rows) all.push(row);
  return all;
}

async function moduleOf(source, files) {
  const cwd = scratchFolder(files);
  const { module } = await importScript(source, cwd);
  const rows = (alias, options) => module.rows(alias, { cwd, ...options });
  return {
    cwd,
    rows,
    run: (options) => module.run({ cwd, ...options }),
    all: (alias, options) => collect(rows(alias, options)),
    files: () => fs.readdirSync(cwd).filter((name) => !name.endsWith(".mjs")),
  };
}

describe("rows", () => {
  test("needs no parameter that only names what it doesn't read, and touches no output", async () => {
    const job = await moduleOf(WORD_COUNT, { "out/kept": "x" });
    const inputs = { lines: [{ line: "a b a" }] };
    expect(await job.all("counts", { inputs })).toEqual([
      { word: "a", n: 2n },
      { word: "b", n: 1n },
    ]);
    expect(await job.all("words", { inputs, params: { OUTPUT: "out" } })).toHaveLength(3);
    expect(job.files()).toEqual(["out"]);
    await expect(job.all("counts")).rejects.toThrow(/^no value was given for INPUT$/);
  });

  test("fails for a missing parameter that decides rows", async () => {
    const job = await moduleOf("a = LOAD 'in' AS (s); b = FILTER a BY s == '$S'; DUMP b;");
    await expect(job.all("b", { inputs: { a: [{}] } })).rejects.toMatchObject({
      code: "missing-parameter",
    });
  });

  test("gives every type as a plain value, and takes it back", async () => {
    const job = await moduleOf(`a = LOAD 'in' AS (i:int, l:long, f:float, yes:boolean, s:chararray,
      raw, at:datetime, big:biginteger, d:bigdecimal, t:(x:int), b:{(y:double)}, m:map[long]);
      DUMP a;`);
    const row = {
      ...{ i: 1, l: 2n ** 62n, f: 0.5, yes: true, s: "tab\té😀", raw: Buffer.from([255, 0]) },
      ...{ at: new Date(86400123), big: 10n ** 30n, d: "1.10" },
      ...{ t: { x: null }, b: [{ y: 1.5 }], m: { k: 3n } },
    };
    const nulls = Object.fromEntries(Object.keys(row).map((name) => [name, null]));
    expect(await job.all("a", { inputs: { a: [row, {}] } })).toEqual([row, nulls]);
  });

  test("gives arrays for a relation without a schema", async () => {
    const job = await moduleOf("a = LOAD 'in'; b = FILTER a BY $1 > 1; DUMP b;", {
      in: "x\t2\ny\t1",
    });
    expect(await job.all("b")).toEqual([[Buffer.from("x"), Buffer.from("2")]]);
    expect(await job.all("b", { inputs: { a: [["z", 3, true]] } })).toEqual([
      [Buffer.from("z"), 3, true],
    ]);
  });

  test("takes the last output of an alias, also within one batch", async () => {
    const job = await moduleOf(
      `x = LOAD 'in' AS (n:int); a = ORDER x BY n; STORE a INTO 'one';
      a = FOREACH x GENERATE n + 1 AS m; STORE a INTO 'two';
      b = FOREACH x GENERATE n; STORE b INTO 'three'; b = ORDER x BY n DESC; STORE b INTO 'four';`,
      { in: "1\n2\n" },
    );
    expect(await job.all("a")).toEqual([{ m: 2 }, { m: 3 }]);
    expect(await job.all("b")).toEqual([{ n: 2 }, { n: 1 }]);
    await expect(job.all("x")).rejects.toMatchObject({
      code: "unknown-alias",
      hint: expect.stringMatching(/prints or stores (a, b|b, a)/),
    });
  });

  test("leaves out the joins, groups and LOADs of the batch's other outputs", async () => {
    const job = await moduleOf(`
      a = LOAD 'in' AS (k:chararray, d:bigdecimal, big:biginteger, at:datetime, m:map[], raw, b:{(x:int)});
      absent = LOAD 'absent' AS (k:chararray);
      j = JOIN a BY k LEFT, absent BY k; STORE j INTO 'j';
      g = GROUP a BY (d, at); STORE g INTO 'g';
      o = ORDER a BY big DESC, raw; top = LIMIT o 1; STORE top INTO 'top';
      whole = GROUP a ALL; total = FOREACH whole GENERATE COUNT(a) AS n;
      keys = FOREACH a GENERATE k, total.n; STORE keys INTO 'keys';`);
    const row = {
      k: "x".repeat(200),
      d: "1.5",
      big: 7n,
      at: new Date(0),
      m: { a: 1 },
      raw: 2,
      b: [{ x: 1 }],
    };
    expect(await job.all("keys", { inputs: { a: [row] } })).toEqual([{ k: row.k, n: 1n }]);
    expect(job.files()).toEqual([]);
  });

  test.each([
    ["x = LOAD 'x'; STORE x INTO 'dir/in';", "the STORE at script.pig:1 changes"],
    ["cp x dir;", "the command `cp` at script.pig:1 changes"],
    ["cd dir; fs -rm i*; cd ..;", "the command `fs -rm` at script.pig:1 changes"],
    ["sh true;", "the command `sh` at script.pig:1 may change"],
  ])("says that it would depend on %s", async (first, cause) => {
    const job = await moduleOf(`${first}\na = LOAD 'dir/i?' AS (n:int); DUMP a;`, {
      "dir/in": "1",
    });
    await expect(job.all("a")).rejects.toThrow(cause);
    expect(await job.all("a", { inputs: { a: [{ n: 2 }] } })).toEqual([{ n: 2 }]);
  });

  test("follows cd and SET, and passes over what changes other files", async () => {
    const job = await moduleOf(
      `SET pig.datetime.default.tz '+02:00'; cd dir; cp in copy; ls; x = LOAD 'in'; DUMP x;
      STORE x INTO 'other'; a = LOAD 'in' AS (at:datetime); DESCRIBE a; DUMP a;`,
      { "dir/in": "1970-01-01T02:00:00" },
    );
    const stdout = { write: () => expect.unreachable() };
    expect(await job.all("a", { stdout })).toEqual([{ at: new Date(0) }]);
    expect(fs.readdirSync(`${job.cwd}/dir`)).toEqual(["in"]);
  });

  test("keeps the order on several threads, whose workers wait for the loop", async () => {
    const job = await moduleOf(NUMBERS, { in: numberedLines(400_000) });
    const options = { threads: 2, settings: { "pigc.split.bytes": "65536" } };
    let [next, tasksDone] = [0, 0];
    process.once("worker", (worker) =>
      worker.on("message", ({ outcome }) => outcome && tasksDone++),
    );
    for await (const { n } of job.rows("a", options)) {
      if (n === next) next++;
      if (n > 0) continue;
      await vi.waitFor(() => expect(tasksDone).toBeGreaterThanOrEqual(3), 30_000);
      await sleep(200);
      expect(tasksDone).toBe(3);
    }
    expect(next).toBe(400_000);
  });

  test("reads only a little ahead, and closes its source when the loop is left", async () => {
    const job = await moduleOf(NUMBERS);
    let [given, closed] = [0, false];
    async function* endless() {
      try {
        for (;;) yield { n: given++ };
      } finally {
        closed = true;
      }
    }
    for await (const row of job.rows("a", { inputs: { a: endless() } })) {
      expect(row).toEqual({ n: 0 });
      await sleep(100);
      break;
    }
    await sleep(0);
    expect(given).toBeLessThan(10_000);
    expect(closed).toBe(true);
  });

  test("passes on a stalled source's rows, and can be aborted while it waits", async () => {
    const job = await moduleOf(NUMBERS);
    async function* stalling() {
      yield { n: 1 };
      await new Promise(() => {});
    }
    const controller = new AbortController();
    const rows = job.rows("a", { inputs: { a: stalling() }, signal: controller.signal });
    expect((await rows.next()).value).toEqual({ n: 1 });
    setTimeout(() => controller.abort("enough"), 10);
    await expect(rows.next()).rejects.toMatchObject({ code: "aborted", cause: "enough" });
  });

  test("streams side by side from one module", async () => {
    const job = await moduleOf("a = LOAD '$IN' AS (s:chararray); DUMP a;", {
      one: numberedLines(90_000),
      two: numberedLines(90_000).replaceAll("\n", "x\n"),
    });
    const [one, two] = await Promise.all(
      ["one", "two"].map((IN) => job.all("a", { params: { IN } })),
    );
    expect(one.findIndex(({ s }, i) => s !== `${i}` || two[i].s !== `${i}x`)).toBe(-1);
    expect([one.length, two.length]).toEqual([90_000, 90_000]);
  });
});

describe("inputs", () => {
  test("feed every batch of a run, even from an iterable that can be read only once", async () => {
    const job = await moduleOf(
      "a = LOAD 'in' AS (n:long); STORE a INTO 'x'; exec; STORE a INTO 'y';",
    );
    async function* source() {
      for (let n = 0; n < 3000; n++) yield { n };
    }
    await job.run({ inputs: { a: source() } });
    expect(storedText(`${job.cwd}/x`)).toBe(numberedLines(3000));
    expect(storedText(`${job.cwd}/y`)).toBe(numberedLines(3000));
  });

  test("join with files, and keep a map's values whole", async () => {
    const job = await moduleOf(
      `a = LOAD 'a' AS (k:int, m:map[]); b = LOAD 'b' AS (k:int, s:chararray);
      j = JOIN a BY k, b BY k; c = FOREACH j GENERATE s, (chararray)m#'v' AS v; DUMP c;`,
      { b: "1\tone\n" },
    );
    const inputs = { a: new Set([{ k: 1, m: { v: "x,y#]" } }]) };
    expect(await job.all("c", { inputs })).toEqual([{ s: "one", v: "x,y#]" }]);
  });

  test.each([
    [{ b: [] }, { code: "unknown-alias", hint: "its LOADs are a" }],
    [{ a: "text" }, { code: "bad-option" }],
    [{ a: [{ n: 1 }, { n: 1.5 }] }, { code: "bad-value", input: { file: "inputs.a", line: 2 } }],
  ])("refuses %j", async (inputs, problem) => {
    const job = await moduleOf(NUMBERS);
    const error = await job.all("a", { inputs }).catch((error) => error);
    expect(error).toBeInstanceOf(PigError);
    expect(error).toMatchObject(problem);
  });

  test("refuse a misspelled field in any row and at any depth, but not a spare property", async () => {
    const job = await moduleOf("a = LOAD 'in' AS (id:int, b:{(x:int)}, m:map[(y:int)]); DUMP a;");
    const all = (...a) => job.all("a", { inputs: { a } });
    await expect(all({ id: 1 }, { Id: 2, b: [], m: {} })).rejects.toMatchObject({
      code: "bad-value",
      message: 'the row has "Id", which is no field, and lacks id',
      input: { line: 2 },
    });
    await expect(all({ b: [{ x: 1 }, { z: 1 }] })).rejects.toThrow('"z", which is no field');
    await expect(all([1, [], { k: { why: 1 } }])).rejects.toThrow("and lacks y");
    expect(await all({ id: 1, b: undefined, m: null, spare: 1 })).toEqual([
      { id: 1, b: null, m: null },
    ]);
  });

  test("refuse an alias that names two of the LOADs that run", async () => {
    const job = await moduleOf("a = LOAD 'x'; b = LIMIT a 1; DUMP b;\na = LOAD 'y'; DUMP a;");
    await expect(job.run({ inputs: { a: [] } })).rejects.toMatchObject({ code: "ambiguous-alias" });
    expect(await job.all("b", { inputs: { a: [[1], [2]] } })).toEqual([[1]]);
  });

  test("fail the run when their source fails, and leave no output", async () => {
    const job = await moduleOf("a = LOAD 'in' AS (n:int); STORE a INTO 'out';");
    const gone = new Error("the queue is gone");
    async function* failing() {
      yield { n: 1 };
      await sleep(5);
      throw gone;
    }
    await expect(job.run({ inputs: { a: failing() } })).rejects.toMatchObject({
      message: gone.message,
      cause: gone,
    });
    expect(job.files()).toEqual([]);
  });
});
