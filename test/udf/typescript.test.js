import fs from "node:fs";
import path from "node:path";
import { compile } from "pigc";
import { describe, expect, test } from "vitest";
import { lines, node, pigc, ROOT, runScript, scratchFolder } from "../support/scripts.js";
import { typeErrors } from "../support/type-check.js";

const FILES = {
  "in.txt": "1\tfig\t30\n2\tplum\t\n3\tlime\t20\n4\t\t5\n",
  "udfs.ts": `import type { Aggregate, Int, Plain } from "pigc/runtime";
export function picky(name: string): string {
  if (name === "plum") throw new RangeError("no plums");
  return name;
}
export const shout = (word: string, times?: Int) => word.toUpperCase() + "!".repeat(times ?? 1);
export const orElse = (word: string | null, ...others: string[]) => word ?? others.join("+");
export const twice = (n: bigint) => n * 2n;
export const half = (n: Int): Int => n / 2;
export const isLong = (word: string) => word.length > 3;
export const ends = (word: string) => ({ first: word[0], size: word.length as Int, seen: { at: new Date(0) } });
export function* letters(word: string) { yield* word.slice(0, 2); }
export const counts = (word: string): Record<string, Int> => ({ [word]: word.length });
export const total = (values: Iterable<number>) => [...values].reduce((a, b) => a + b, 0);
export const names = (rows: { name: string | null; id: Int }[]) => rows.map((row) => row.name + ":" + row.id).sort().join();
export const strict = (rows: { name: string }[]) => rows.length;
export const kinds = (row: Plain[], map: Map<string, Int>) => row.map((v) => typeof v).join() + map.get("k");
export const cut = (limit: number, suffix = "") => (word: string) => word.slice(0, limit) + suffix;
export const spread: Aggregate<Int, [Int, Int], Int> = {
  start: (n) => [n, n],
  combine: (a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])],
  finish: ([least, most]) => most - least,
};
export const upper = (word: string) => word.toUpperCase();
export const last: Aggregate<string, string, string> = {
  start: (word) => word.toUpperCase(),
  combine: (a, b) => (a > b ? a : b),
  finish: (word) => word,
};
export const four = (a: Int, b: string, c: Int, d: string) => picky(d) + a + b + c;
export const later = async (word: string) => word;
export const loose = (word: string) => JSON.parse(word);
`,
};
const START = `REGISTER 'udfs.ts' USING typescript AS my;
a = LOAD 'in.txt' AS (id:int, name:chararray, n:int);
`;
const EVERY_FORM = `${START}DEFINE short my.cut('2', '.');
b = FOREACH a GENERATE my.shout(name), my.shout(name, n / 10), my.orElse(name, 'x', 'y'), my.twice(n), short(name);
c = FILTER a BY my.isLong(name) AND id < 3;
c = FOREACH c GENERATE my.ends(name), FLATTEN(my.letters(name)), my.counts(name), my.kinds((id, name), ['k'#7]);
g = GROUP a ALL;
d = FOREACH g GENERATE my.total(a.n), my.names(a), my.spread(a.n);
DUMP b; DESCRIBE c; DUMP c; DUMP d;`;

describe("functions", () => {
  test("take and give plain values, by their signatures", async () => {
    const { rows } = await runScript(EVERY_FORM, FILES, {
      settings: { "pig.datetime.default.tz": "UTC" },
    });
    expect(rows).toEqual([
      "(FIG!,FIG!!!,fig,60,fi.)",
      "(PLUM!,PLUM!,plum,,pl.)",
      "(LIME!,LIME!!,lime,40,li.)",
      "(,,x+y,10,)",
      "c: {(first: chararray,size: int,seen: (at: datetime)),chararray,map[int],chararray}",
      "((p,4,(1970-01-01T00:00:00.000Z)),p,[plum#4],number,string7)",
      "((p,4,(1970-01-01T00:00:00.000Z)),l,[plum#4],number,string7)",
      "(55.0,fig:1,lime:3,null:4,plum:2,25)",
    ]);
  });

  test("give texts that last as long as a built-in's", async () => {
    const words = Array.from(
      { length: 3000 },
      (_, i) => `${"aé"[i % 2].repeat(i % 150)}w${i % 700}`,
    );
    const files = {
      ...FILES,
      "in.txt": words.map((word, i) => `${i % 7}\t${word}\t${i}\n`).join(""),
    };
    const rowsWith = async (upper, last) => {
      const script = `${START}
      b = FOREACH a GENERATE id, n, ${upper}(name) AS one, ${upper}(CONCAT('x', name)) AS other;
      f = FOREACH b GENERATE FLATTEN({one, other}), (one, other), [one, other];
      g = GROUP a BY id;
      nested = FOREACH g { u = FOREACH a GENERATE ${upper}(name); d = DISTINCT u; GENERATE u, d; };
      byName = GROUP b BY one;
      most = FOREACH byName GENERATE ${upper}(group), MAX(b.other), b.other;
      sorted = ORDER b BY other, n; top = LIMIT sorted 5; first = LIMIT sorted 1;
      joined = JOIN a BY ${upper}(name), b BY one;
      withFirst = FOREACH top GENERATE one, first.other;
      lasts = FOREACH (GROUP b BY id) GENERATE ${last}(b.one);
      DUMP f; DUMP nested; DUMP most; DUMP sorted; DUMP joined; DUMP withFirst; DUMP lasts;`;
      return (await runScript(script, files)).rows;
    };
    const expected = await rowsWith("UPPER", "MAX");
    expect(expected.length).toBeGreaterThan(12_000);
    expect(await rowsWith("my.upper", "my.last")).toEqual(expected);
  });

  test("that throw are shown with all their arguments", async () => {
    await expect(
      runScript(`${START}b = FOREACH a GENERATE my.four(id, 'x', 7, name); DUMP b;`, FILES),
    ).rejects.toThrow("my.four(2, 'x', 7, 'plum') failed");
  });

  test("make a module that passes tsc --strict", async () => {
    const folder = scratchFolder(FILES);
    const { code, dependencies } = await compile("job.pig", {
      source: EVERY_FORM,
      cwd: folder,
      format: false,
    });
    expect(code).toContain('from "./udfs.js"');
    expect(dependencies).toEqual([path.join(folder, "udfs.ts")]);
    expect(typeErrors(new Map([[path.join(folder, "job.ts"), code]]))).toEqual([]);
  });

  test("that don't fit their calls are compile errors", async () => {
    const calls = [
      "my.shout(id)",
      "my.shout()",
      "my.later(name)",
      "my.loose(name)",
      "my.cut(name)",
      "my.spread(n)",
      "my.shuot(name)",
      "bad(name)",
    ];
    const source = `${START}DEFINE bad my.cut('two');\n${calls.map((call) => `b = FOREACH a GENERATE ${call};`).join("\n")}`;
    const { diagnostics } = await compile("job.pig", { source, cwd: scratchFolder(FILES) });
    expect(diagnostics.map(({ message }) => message.replace(/.*can't be used: /, ""))).toEqual([
      "the argument `word` of my.shout must be chararray, not int",
      "it takes the arguments (word, [times]), but gets 0",
      "Pig has no type for `Promise<string>`",
      "Pig has no type for `any`",
      "it takes the options (limit, [suffix]), but gets 0",
      "the argument of my.spread must be {(int)}, not int",
      "there is no function named `my.shuot`",
      "its option `limit` is a double, which 'two' isn't",
    ]);
  });

  test("fail on a value that their types don't allow", async () => {
    await expect(
      runScript(`${START}b = FOREACH a GENERATE my.half(id); DUMP b;`, FILES),
    ).rejects.toThrow(/my.half\(1\).*0.5 doesn't fit the type int/);
    await expect(
      runScript(`${START}g = GROUP a ALL; b = FOREACH g GENERATE my.strict(a); DUMP b;`, FILES),
    ).rejects.toThrow("`name` is null");
  });

  test("that throw name the statement, their own line and the arguments, and leave no output", () => {
    const folder = scratchFolder({
      ...FILES,
      "job.pig": `${START}b = FOREACH a GENERATE my.picky(name);\nSTORE b INTO 'out';`,
    });
    const { status, stderr } = pigc(["run", "job.pig"], folder);
    expect(stderr).toMatch(
      /my.picky\('plum'\) failed at udfs.ts:3: RangeError: no plums\n --> job.pig:3\n.*in.txt:2\n$/,
    );
    expect([status, fs.existsSync(path.join(folder, "out"))]).toEqual([1, false]);
  });

  test("import packages, and run on every thread from memory, a module and a bundle", () => {
    const folder = scratchFolder({
      "in.txt": Array.from({ length: 4000 }, (_, i) => `${i}\n`).join(""),
      "node_modules/triple/index.js": "module.exports = (n) => require('node:os') && n * 3;",
      "udfs.ts": `import triple from "triple";
        export const sum = { start: (n: number): number => triple(n), combine: (a: number, b: number) => a + b, finish: (n: number) => BigInt(n) };`,
      "job.pig": `SET pigc.split.bytes 1000; REGISTER 'udfs.ts' USING typescript AS my;
        a = LOAD 'in.txt' AS (n:int); g = GROUP a ALL; b = FOREACH g GENERATE my.sum(a); DUMP b;`,
      "main.mjs": 'import { run } from "./built/job.mjs"; await run({ threads: 2 });',
    });
    fs.symlinkSync(ROOT, path.join(folder, "node_modules/pigc"));
    const right = { stdout: "(23994000)\n", stderr: "" };
    expect(pigc(["run", "job.pig", "--threads", "2"], folder)).toMatchObject(right);
    pigc(["compile", "job.pig", "-o", "built/job.mjs"], folder);
    expect(node(["main.mjs"], folder)).toMatchObject(right);
    expect(fs.readFileSync(path.join(folder, "built/job.mjs"), "utf8")).toContain(
      "pig.aggregation(",
    );
    pigc(["compile", "job.pig", "--bundle", "-o", "bundle.mjs"], folder);
    fs.rmSync(path.join(folder, "node_modules"), { recursive: true });
    expect(node(["bundle.mjs", "--threads", "2"], folder)).toMatchObject(right);
  });
});

describe("bindings", () => {
  const FORMATS = `import { appendFileSync } from "node:fs";
import type { FileLoader, FileStorer, Int, LineStorer, LocationLoader, LocationStorer, Plain } from "pigc/runtime";
export const split = (separator: string) => ({ parseLine: (line: string) => (line ? line.split(separator) : null) });
export const whole: FileLoader<{ size: Int }> = {
  async *readFile({ chunks }) { for await (const chunk of chunks) yield { size: chunk.length }; },
};
export const table: LocationLoader<[string, Int]> = { readLocation: (location) => [[location, 1]] };
export const pairs: LineStorer<{ n: bigint | null; word: string }> = { formatLine: ({ word, n }) => word + "=" + n };
export const counted: FileStorer<Plain[]> = {
  openFile(file) { let n = 0; return { write(rows) { n += rows.length; }, close: () => file.write(n + " rows") }; },
};
export const sent = (log: string): LocationStorer<unknown> => ({
  openLocation: async (location) => ({ write: async (rows) => appendFileSync(log, location + JSON.stringify(rows)) }),
});
export const broken = { parseLine(line: string): string[] { throw new Error("no"); } };
`;
  const bindings = Object.fromEntries(
    ["split", "whole", "table", "pairs", "counted", "sent", "broken"].map((name) => [
      `acme.${name}`,
      `formats.ts#${name}`,
    ]),
  );

  test("stand for loaders and storers", async () => {
    const folder = scratchFolder({ "formats.ts": FORMATS, "in.txt": "a|1\n\nb|2\n" });
    const source = `a = LOAD 'in.txt' USING acme.split('|') AS (word:chararray, n:int);
      b = LOAD 'in.txt' USING acme.whole(); c = LOAD 'hbase://users' USING acme.table() AS (name, n);
      DESCRIBE b; DUMP b; DUMP c;
      STORE a INTO 'pairs' USING acme.pairs(); STORE a INTO 'counted' USING acme.counted();
      STORE a INTO 'db://rows' USING acme.sent('${folder}/log');`;
    const { rows, stored } = await runScript(source, {}, { folder, compile: { bindings } });
    expect(rows).toEqual(["b: {size: int}", "(9)", "(hbase://users,1)"]);
    expect([stored("pairs"), stored("counted")]).toEqual(["a=1\nb=2\n", "2 rows"]);
    expect(fs.readFileSync(`${folder}/log`, "utf8")).toBe(
      'db://rows[{"word":"a","n":1},{"word":"b","n":2}]',
    );
    const { code } = await compile("job.pig", { source, cwd: folder, bindings, format: false });
    expect(typeErrors(new Map([[path.join(folder, "job.ts"), code]]))).toEqual([]);
  });

  test("name the line that a loader fails on", async () => {
    const failed = runScript(
      "a = LOAD 'in.txt' USING acme.broken; DUMP a;",
      { "formats.ts": FORMATS, "in.txt": "x\n" },
      { compile: { bindings } },
    );
    await expect(failed).rejects.toMatchObject({
      message: expect.stringContaining("acme.broken('x') failed"),
      statement: "script.pig:1",
      input: { line: 1 },
    });
  });

  test("are listed by check, written by stubs, and then make the scripts compile", () => {
    const folder = scratchFolder({
      "pigc.config.json": '{ "mounts": { "/data": "data" } }',
      "udfs/clean.ts": "// mine",
      "jobs/one.pig": `DEFINE Clean com.acme.Clean('x');
        a = LOAD 'in' USING com.acme.Logs() AS (url:chararray, n:int);
        b = FILTER a BY com.acme.IsBot(url, n);
        c = FOREACH b GENERATE Clean(url) AS page:chararray, FLATTEN(com.acme.Words(url)) AS (word:chararray, at:int);
        STORE c INTO 'out' USING com.acme.Logs();`,
      "jobs/two.pig":
        "a = LOAD 'in'; SPLIT a INTO b IF com.acme.IsBot($0, $1), c IF com.acme.IsOld($0); DUMP b;",
      "jobs/three.pig": "a = LOAD 'in'; DUMP a;",
    });
    const before = pigc(["check", "jobs"], folder);
    expect(before.stderr).toContain("--bind com.acme.Logs=./udfs.ts#NAME");
    expect(lines(before.stdout).filter((line) => /\d/.test(line))).toEqual([
      "1 of 3 scripts compile",
      "    2  com.acme.IsBot",
      "    1  com.acme.Clean",
      "    1  com.acme.IsOld",
      "    1  com.acme.Logs",
      "    1  com.acme.Words",
    ]);
    expect(pigc(["stubs", "jobs"], folder)).toMatchObject({ status: 0, stderr: "" });
    const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
    expect(read("udfs/clean.ts")).toBe("// mine");
    expect(read("udfs/isBot.ts")).toContain(
      "isBot(url: string | null, n: Int | null): boolean | null",
    );
    expect(read("udfs/isOld.ts")).toContain("): boolean | null");
    expect(JSON.parse(read("pigc.config.json"))).toMatchObject({
      mounts: { "/data": "data" },
      bindings: { "com.acme.Clean": "./udfs/clean2.ts#clean" },
    });
    expect(pigc(["check", "jobs"], folder)).toMatchObject({
      stdout: "3 of 3 scripts compile\n",
      stderr: "",
    });
  });

  test.for([
    ["bindings", "(/docs,2,1800)"],
    ["typescript-udf", "(Ada,2.0,"],
  ])("the sample %s runs as a bundle", ([name, row]) => {
    const [sample, folder] = [path.join(ROOT, "samples", name), scratchFolder()];
    pigc(["compile", `${name}.pig`, "--bundle", "-o", `${folder}/job.mjs`], sample);
    expect(node([`${folder}/job.mjs`], sample).stdout).toContain(row);
  });
});
