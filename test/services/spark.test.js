// All jobs but the last few share one Spark application with two executor processes.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { Cluster, onSpark } from "../../dist/bundled/spark.js";
import { canonicalRows, readCases } from "../support/cases.js";
import {
  COMMAND,
  lines,
  node,
  pigc,
  runScript,
  scratchFolder,
  storedText,
  writeFiles,
} from "../support/scripts.js";
import { startHdfs, startS3 } from "./servers.js";
import { QUICK_START, sparkEnvironment, TWO_EXECUTORS } from "./spark.js";

Object.assign(process.env, sparkEnvironment());
const logFolder = fs.mkdtempSync(path.join(os.tmpdir(), "pigc-spark-log-"));
const logFile = path.join(logFolder, "log");
const cluster = new Cluster([...TWO_EXECUTORS, ...QUICK_START], logFile);

afterAll(async () => {
  await cluster.close();
  fs.rmSync(logFolder, { recursive: true });
});

function compileBundle(folder) {
  const { stderr, status } = pigc(
    ["compile", "--bundle", "--engine", "spark", "script.pig"],
    folder,
  );
  expect(status, stderr).toBe(0);
  return path.join(folder, "script.mjs");
}

/** Like `runScript`, and also gives what Spark logged meanwhile. */
async function runOnSpark(script, files, { folder = scratchFolder(), ...options } = {}) {
  writeFiles(folder, { ...files, "script.pig": script });
  const bundle = fs.readFileSync(compileBundle(folder), "utf8");
  const logStart = fs.existsSync(logFile) ? fs.statSync(logFile).size : 0;
  const all = { folder, ...options, ...onSpark(bundle, options, cluster) };
  const result = await runScript(script, {}, all);
  return { ...result, log: fs.readFileSync(logFile).toString("utf8", logStart) };
}

const splitsOf = (bytes) => ({ "pigc.split.bytes": String(bytes) });
const table = (count, row) =>
  Array.from({ length: count }, (_, i) => `${row(i).join("\t")}\n`).join("");
const sorted = (text) => lines(text).sort();
const partsIn = (folder) => fs.readdirSync(folder).filter((name) => name.startsWith("part-"));

const CASES = [
  "join/full-outer",
  "join/three-way",
  "group/everyday-aggregates",
  "group/cogroup-three-inputs",
  "order/each-key-has-its-own-direction",
  "order/limit-after-order",
  "rank-cube/rank-by-leaves-gaps",
  "rank-cube/rank-after-order",
  "rank-cube/cube-and-rollup-together",
  "scalars/share-of-total",
  "scalars/store-then-load",
  "set-operators/distinct-whole-rows",
  "set-operators/cross-three-with-duplicates",
  "set-operators/split-and-store-each-branch",
  "set-operators/split-then-union",
  "set-operators/sample-none-and-all",
  "set-operators/assert-holds",
  "stream-udf/stream-awk-changes-the-number-of-rows",
  "stream-udf/js-takes-a-bag",
  "programs/top-earners-per-department",
];

describe("conformance cases, cut into small tasks", () => {
  const cases = readCases();
  test.for(CASES)("%s", async (name) => {
    const { script, files, compare, stdout, stored } = cases.find((one) => one.name === name);
    const loaded = Object.keys(files).filter((file) => script.includes(`LOAD '${file}'`));
    const largest = Math.max(...loaded.map((file) => files[file].length));
    const settings = { ...splitsOf(Math.ceil(largest / 2.5)), default_parallel: "2" };
    const result = await runOnSpark(script, files, { settings });
    const expectSame = (actual, wanted) =>
      expect(canonicalRows(actual, compare)).toEqual(canonicalRows(wanted, compare));
    expectSame(result.stdout, stdout);
    for (const { folder, text } of stored) expectSame(result.stored(folder), text);
    expect(result.log).toMatch(/Finished task [1-9]/);
  });
});

test("large shuffles and several STOREs give the rows, counts and warnings of a local run", async () => {
  const files = {
    left: table(40_000, (i) => [i % 997 === 5 ? "oops" : (i * 7919) % 30_011, `name${i % 5}`]),
    right: table(30_000, (i) => [i * 2, i % 13]),
  };
  const script = `
    l = LOAD 'left' AS (id:int, name:chararray);
    r = LOAD 'right' AS (id:int, n:int);
    j = JOIN l BY id LEFT OUTER, r BY id PARALLEL 2;
    o = ORDER j BY l::id DESC, name PARALLEL 3;
    STORE o INTO 'ordered';
    c = FOREACH (GROUP l BY id) GENERATE group, COUNT_STAR(l);
    STORE c INTO 'counts';
    STORE l INTO 'named' USING org.apache.pig.piggybank.storage.MultiStorage('named', '1');`;
  const settings = { ...splitsOf(250_000), default_parallel: "4" };
  // So little memory that neither side of the join is broadcast, and that tasks spill.
  const spark = await runOnSpark(script, files, { settings, memory: "2m" });
  const local = await runScript(script, files);

  expect(spark.stored("ordered")).toBe(local.stored("ordered"));
  expect(sorted(spark.stored("counts"))).toEqual(sorted(local.stored("counts")));
  expect(partsIn(path.join(spark.folder, "ordered"))).toHaveLength(3);
  expect(partsIn(path.join(spark.folder, "counts"))).toHaveLength(4);
  const named = path.join(spark.folder, "named/name3");
  const texts = fs.readdirSync(named).map((name) => fs.readFileSync(path.join(named, name)));
  expect(lines(texts.join(""))).toHaveLength(8000);
  const summary = ({ outputs, warnings }) => [
    outputs.map(({ alias, rows }) => [alias, rows]),
    warnings.map(({ code, count, input }) => [code, count, input.line]),
  ];
  expect(summary(spark)).toEqual(summary(local));
  expect(spark.warnings[0].count).toBe(41);
});

test("functions in TypeScript and Python travel with the job", async () => {
  const files = {
    numbers: table(1000, (i) => [i]),
    "own.ts": "export const twice = (n: number): number => 2 * n;",
    "own.py": '@outputSchema("n:int")\ndef after(n):\n    return n + 1\n',
  };
  const script = `
    REGISTER 'own.ts' USING typescript AS ts;
    REGISTER 'own.py' USING jython AS py;
    a = LOAD 'numbers' AS (n:int);
    b = FOREACH a GENERATE (int) ts.twice(py.after(n));
    DUMP b;`;
  const { rows } = await runOnSpark(script, files, { settings: splitsOf(2000) });
  expect(rows).toEqual(lines(table(1000, (i) => [`(${2 * i + 2})`])));
});

describe("when things go wrong", () => {
  const numbers = table(20_000, (i) => [i]);
  const settings = { ...splitsOf(40_000), default_parallel: "2" };
  /** Sets $executor to the nearest Java process above the shell. */
  const FIND_EXECUTOR = `executor=$$
    until [ "$(ps -o comm= -p $executor)" = java ]; do executor=$(($(ps -o ppid= -p $executor))); done`;

  test("an attempt that fails after writing rows leaves none of them", async () => {
    const script = "a = LOAD 'numbers'; b = STREAM a THROUGH `bash once.sh`; STORE b INTO 'out';";
    const files = { numbers: numbers.repeat(4), "once.sh": "cat; ! mkdir failed" };
    const { stored, folder } = await runOnSpark(script, files);
    expect(stored("out")).toBe(files.numbers);
    expect(fs.readdirSync(folder)).toContain("failed");
    expect(fs.readdirSync(folder).filter((name) => name.startsWith(".pigc-"))).toEqual([]);
  });

  test("an error names its line and its row, and no output of the batch appears", async () => {
    const folder = scratchFolder();
    const script = `a = LOAD 'numbers' AS (n:int);
      STORE a INTO 'all';
      ASSERT a BY n != 15000, 'an unlucky number';
      STORE a INTO 'checked';`;
    await expect(runOnSpark(script, { numbers }, { folder, settings })).rejects.toMatchObject({
      message: expect.stringMatching(/^[^\n]*an unlucky number$/),
      statement: "script.pig:3",
      input: { file: path.join(folder, "numbers"), line: 15001 },
    });
    expect(fs.readdirSync(folder).filter((name) => /^(all|checked)$/.test(name))).toEqual([]);
  });

  test.for([
    ["'numbers'", { "pigc.spark.node": "/no/such/node" }, "node-not-found"],
    ["'numbers'", { "pigc.spark.node": "false" }, "task-died"],
    ["'/dev/stdin'", {}, "unshared-input"],
  ])("LOAD %s with %o is reported as %s", async ([input, settings, code]) => {
    const running = runOnSpark(`a = LOAD ${input}; DUMP a;`, { numbers }, { settings });
    await expect(running).rejects.toMatchObject({ code });
  });

  test("killing an executor changes no row, also of SAMPLE and RANDOM", async () => {
    const script = `
      a = LOAD 'numbers' AS (n:int);
      drawn = FOREACH (SAMPLE a 0.5) GENERATE n, RANDOM() AS x;
      STORE drawn INTO 'before';
      o = ORDER drawn BY x;
      passed = STREAM o THROUGH \`bash kill.sh\`;
      STORE passed INTO 'after';`;
    const kill = `${FIND_EXECUTOR}\nif mkdir killed; then kill -9 $executor; exit 1; fi; cat`;
    const { stored, log } = await runOnSpark(script, { numbers, "kill.sh": kill }, { settings });

    expect(log).toMatch(/Lost executor/);
    const before = lines(stored("before"));
    const field = (row, i) => Number(row.split("\t")[i]);
    expect(Math.abs(before.length - 10_000)).toBeLessThan(500);
    expect(new Set(before.map((row) => field(row, 0))).size).toBe(before.length);
    expect(lines(stored("after"))).toEqual(before.sort((a, b) => field(a, 1) - field(b, 1)));
  });

  test("a task that gives other rows when it is run again fails the job", async () => {
    const script = `
      a = LOAD 'numbers';
      stamped = STREAM a THROUGH \`bash stamp.sh\`;
      passed = STREAM stamped THROUGH \`bash kill.sh\`;
      DUMP passed;`;
    // Each executor runs one of the first two commands, and then both are killed.
    const stamp = `${FIND_EXECUTOR}; echo $executor >>executors
      until [ $(sort -u executors | wc -l) -ge 2 ]; do sleep 0.1; done; cat; echo $$`;
    const kill = "if mkdir killed; then kill -9 $(cat executors); exit 1; fi; cat";
    const files = { numbers, "stamp.sh": stamp, "kill.sh": kill };
    const options = { settings: { ...settings, "pigc.stream.processes": "2" } };
    await expect(runOnSpark(script, files, options)).rejects.toMatchObject({
      code: "unrepeatable-task",
    });
  });
});

test.for([
  ["S3", startS3],
  ["HDFS", startHdfs],
])("tasks read and write %s themselves", async ([, start]) => {
  const { root, args, env = {}, put, get, names, stop } = await start();
  onTestFinished(stop);
  const numbers = table(5000, (i) => [i]);
  await put("numbers", numbers);
  const settings = {
    ...splitsOf(15_000),
    ...Object.fromEntries(args.slice(1).map((property) => property.split("="))),
    "fs.s3a.endpoint": env.AWS_ENDPOINT_URL,
    "fs.s3a.access.key": env.AWS_ACCESS_KEY_ID,
    "fs.s3a.secret.key": env.AWS_SECRET_ACCESS_KEY,
  };
  await runOnSpark(`a = LOAD '${root}/numbers'; STORE a INTO '${root}/out';`, {}, { settings });
  expect(await names("out")).toEqual(["_SUCCESS", "part-m-00000", "part-m-00001"]);
  expect((await get("out/part-m-00000")) + (await get("out/part-m-00001"))).toBe(numbers);
});

describe("as an application of its own", () => {
  const SUBMIT = ["--engine", "spark", "--master", "local[1]", "--", ...QUICK_START];

  test("pigc run passes further options on to spark-submit", () => {
    const script = "a = LOAD 'in'; b = STREAM a THROUGH `cat; printenv GREETING`; DUMP b;";
    const folder = scratchFolder({ "script.pig": script, in: "1\n" });
    const greeting = ["--conf", "spark.executorEnv.GREETING=hello"];
    const result = pigc(["run", "script.pig", ...SUBMIT, ...greeting], folder);
    expect(result).toMatchObject({ status: 0, stdout: "(1)\n(hello)\n", stderr: "" });
  });

  test("a bundle takes the same options, and its tasks get its parameters", () => {
    const script = `%default LEAST 0
      a = LOAD 'in' AS (n:int); b = FILTER a BY n >= $LEAST; STORE b INTO 'out';`;
    const folder = scratchFolder({ "script.pig": script, in: "1\n2\n3\n" });
    const result = node([compileBundle(folder), "-p", "LEAST=2", ...SUBMIT], folder);
    expect(result).toMatchObject({ status: 0, stderr: "" });
    expect(storedText(path.join(folder, "out"))).toBe("2\n3\n");
  });

  test("Ctrl-C ends the running task, and leaves no files", async () => {
    const folder = scratchFolder({ in: "1\n", "wait.sh": "echo $$ >pid; exec sleep 100" });
    const script = "a = LOAD 'in'; b = STREAM a THROUGH `bash wait.sh`; STORE b INTO 'out';";
    const args = ["run", "-e", script, ...SUBMIT];
    const env = { ...process.env, TMPDIR: folder };
    const child = spawn(process.execPath, [COMMAND, ...args], {
      cwd: folder,
      env,
      stdio: "ignore",
    });
    onTestFinished(() => child.kill());
    const pid = () => fs.readFileSync(path.join(folder, "pid"), "utf8").trim();
    await expect.poll(pid, { timeout: 100_000 }).toMatch(/\d/);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect(fs.readdirSync(folder).sort()).toEqual(["in", "pid", "wait.sh"]);
    const state = () => spawnSync("ps", ["-o", "stat=", "-p", pid()]).stdout.toString();
    await expect.poll(state, { timeout: 10_000 }).toMatch(/^$|Z/);
  });

  test("Spark's reason for not starting is given without its trace", () => {
    const folder = scratchFolder({ in: "1\n" });
    const args = [
      "run",
      "-e",
      "a = LOAD 'in'; DUMP a;",
      "--engine",
      "spark",
      "--master",
      "nowhere",
    ];
    const { status, stderr } = pigc([...args, "-D", "pigc.spark.log=log"], folder);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^error\[spark-failed]: Spark didn't start: Master must .*\n.* log\n$/);
  });
});
