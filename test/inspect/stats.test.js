import { describe, expect, test } from "vitest";
import { importScript, node, pigc, scratchFolder } from "../support/scripts.js";
import { FILES, RELATIONS } from "./shop.js";

const stdout = { write: (_, done) => done() };

async function run(source, files, options, compileOptions = { stats: true }) {
  const cwd = scratchFolder(files);
  const { module } = await importScript(source, cwd, compileOptions);
  return module.run({ cwd, stdout, stats: true, ...options });
}

async function counts(source, files, options) {
  const { stats } = await run(source, files, options);
  return stats.statements.map((one) => `${one.title}: ${one.rowsIn.join("+")} > ${one.rowsOut}`);
}

const numbers = (count) => ({ n: Array.from({ length: count }, (_, i) => `${i}\n`).join("") });
const LOAD = "a = LOAD 'n' AS (n:int);";

describe("statistics", () => {
  test("count each statement as it was written", async () => {
    expect(await counts(`${RELATIONS}DUMP best;`, FILES)).toEqual([
      "events = LOAD:  > 7",
      "users = LOAD:  > 3",
      "joined = JOIN: 7+3 > 5",
      "bulk = FILTER: 5 > 3",
      "grouped = GROUP: 3 > 2",
      "totals = FOREACH: 2 > 2",
      "sorted = ORDER: 2 > 2",
      "best = LIMIT: 2 > 1",
      "DUMP best: 1 > 1",
    ]);
  });

  test("count the whole input of a LIMIT, on all threads", async () => {
    const options = { threads: 2, settings: { "pigc.split.bytes": "4096" } };
    expect(await counts(`${LOAD} b = LIMIT a 2; DUMP b;`, numbers(100_000), options)).toEqual([
      "a = LOAD:  > 100000",
      "b = LIMIT: 100000 > 2",
      "DUMP b: 2 > 2",
    ]);
  });

  test("count branches, scalars and a relation of two batches once, and leave out what never runs", async () => {
    const script = `${LOAD}
      SPLIT a INTO low IF n < 3, high OTHERWISE;
      unused = DISTINCT a;
      both = UNION low, low, high;
      top = FOREACH (GROUP a ALL) GENERATE MAX(a.n) AS n;
      rest = FILTER both BY n < top.n;
      DUMP low;
      STORE rest INTO 'out';`;
    expect(await counts(script, numbers(10))).toEqual([
      "a = LOAD:  > 10",
      "low = SPLIT: 10 > 3",
      "high = SPLIT: 10 > 7",
      "both = UNION: 3+3+7 > 13",
      "top = FOREACH: 10 > 1",
      "rest = FILTER: 13 > 12",
      "DUMP low: 3 > 3",
      "STORE rest: 12 > 12",
    ]);
  });

  test("give each stage its spilled bytes, also without counters", async () => {
    const script = `${LOAD} b = ORDER a BY n DESC; DUMP b;`;
    const { stats } = await run(script, numbers(200_000), { memory: "1m", threads: 1 }, {});
    expect(stats.statements).toEqual([]);
    expect(stats.stages.map(({ stage }) => stage)).toEqual(["scanA", "dumpB"]);
    expect(stats.stages[0].spilledBytes).toBeGreaterThan(0);
  });

  test("are printed by the command and by a bundle", () => {
    const folder = scratchFolder({ ...FILES, "job.pig": `${RELATIONS}DUMP best;` });
    pigc(["compile", "job.pig", "--bundle", "--stats"], folder);
    for (const result of [
      pigc(["run", "--stats", "job.pig"], folder),
      node(["job.mjs", "--stats"], folder),
    ]) {
      expect(result.stdout).toBe("(Oslo,9)\n");
      expect(result.stderr).toMatch(/^job.pig:3 +joined = JOIN +7 \+ 3 +5$/m);
      expect(result.stderr).toMatch(/^scanEvents +\d+\.\d\d +0$/m);
    }
  });
});

test("progress goes through every stage of every batch", async () => {
  const seen = [];
  const onProgress = (progress) => seen.push(progress);
  await run(`${LOAD} b = ORDER a BY n; DUMP b; DUMP a;`, numbers(10), { onProgress }, {});
  expect(seen.filter(({ fraction }) => fraction === 1)).toEqual([
    { stage: "scanA", number: 1, stages: 3, fraction: 1 },
    { stage: "dumpB", number: 2, stages: 3, fraction: 1 },
    { stage: "scanA2", number: 3, stages: 3, fraction: 1 },
  ]);
});

test("progress grows within a stage, with what has been read", async () => {
  const between = [];
  const waiting = [];
  // Printing waits for a report, until two have differed.
  const stdout = { write: (_, done) => (between.length < 2 ? waiting.push(done) : done()) };
  const onProgress = ({ fraction }) => {
    if (fraction % 1 > 0 && !between.includes(fraction)) between.push(fraction);
    waiting.shift()?.();
  };
  await run(`${LOAD} DUMP a;`, numbers(400_000), { onProgress, stdout, threads: 1 }, {});
  expect(between[1]).toBeGreaterThan(between[0]);
});
