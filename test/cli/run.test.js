import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { needs } from "../support/programs.js";
import { COMMAND, pigc, scratchFolder } from "../support/scripts.js";

const TUTORIAL = `grunt> emp = LOAD 'hdfs://localhost:9000/pig_data/emp.txt' USING PigStorage(',')
   as (id:int, name:chararray, age:int, city:chararray);
grunt> indexof_data = FOREACH emp GENERATE (id,name), INDEXOF(name, 'r',0);
grunt> Dump indexof_data;
`;
const DATA = { "data/pig_data/emp.txt": "001,Birch,25,North\n" };
const ECHO = {
  "in.txt": "x\n",
  "echo.pig": "a = LOAD 'in.txt'; b = FOREACH a GENERATE '$word'; DUMP b;",
};

test("a tutorial runs as it is printed, with --mount", () => {
  const folder = scratchFolder({ ...DATA, "job.pig": TUTORIAL });
  const result = pigc(["run", "job.pig", "--mount", "hdfs://localhost:9000=data"], folder);
  expect(result).toMatchObject({ status: 0, stdout: "((1,Birch),2)\n", stderr: "" });
});

test("mounts come from the nearest pigc.config.json, and start at its folder", () => {
  const config = JSON.stringify({ mounts: { "hdfs://localhost:9000": "data" } });
  const folder = scratchFolder({
    ...DATA,
    "pigc.config.json": config,
    "jobs/daily/job.pig": TUTORIAL,
  });
  expect(pigc(["run", "daily/job.pig"], path.join(folder, "jobs")).stdout).toBe("((1,Birch),2)\n");
});

test("a path with a stray space gets the nearest name", () => {
  const folder = scratchFolder({ ...DATA, "job.pig": TUTORIAL.replace("/emp.txt", "/ emp.txt") });
  const { status, stderr } = pigc(
    ["run", "job.pig", "--mount", "hdfs://localhost:9000=data"],
    folder,
  );
  expect(status).toBe(1);
  expect(stderr).toContain("pig_data/emp.txt");
});

test.for([
  ["a wrong option", ["run", "echo.pig", "--wrong"], 2],
  ["a script that isn't there", ["run", "absent.pig"], 2],
  ["a wrong number of threads", ["run", "echo.pig", "-p", "word=a", "--threads", "none"], 2],
  ["a wrong script", ["run", "echo.pig"], 3],
  ["a failed run", ["run", "-e", "a = LOAD 'absent'; DUMP a;"], 1],
])("%s has its own exit code, and no stack trace", ([, args, status]) => {
  const result = pigc(args, scratchFolder(ECHO));
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(/^error/) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test("a mistake stops a script before it touches anything", () => {
  const folder = scratchFolder({ "keep.txt": "", "job.pig": "rm keep.txt\nDUMP nothing;" });
  expect(pigc(["run", "job.pig"], folder).stderr).toContain("job.pig:2:6");
  expect(fs.existsSync(path.join(folder, "keep.txt"))).toBe(true);
});

test.for([
  [["-x", "local", "-param", "word=hi", "-f", "echo.pig"]],
  [["-Dmapreduce.job.queuename=etl", "-p", "word=hi", "echo.pig"]],
  [["-x", "local", "-e", "a = LOAD 'in.txt'; b = FOREACH a GENERATE 'hi'; DUMP b;"]],
])("Pig's command line works: %j", ([args]) => {
  expect(pigc(args, scratchFolder(ECHO))).toMatchObject({ status: 0, stdout: "(hi)\n" });
});

test("-dryrun writes the substituted script, and -check runs nothing", () => {
  const folder = scratchFolder(ECHO);
  expect(pigc(["-dryrun", "-param", "word=hi", "echo.pig"], folder).stdout).toBe("");
  expect(fs.readFileSync(path.join(folder, "echo.pig.substituted"), "utf8")).toContain(
    "GENERATE 'hi'",
  );
  const { status, stdout } = pigc(["-x", "local", "-check", "echo.pig"], folder);
  expect([status, stdout.includes("(hi)")]).toEqual([0, false]);
});

test("check and compile run no backtick, sh or file command", () => {
  const script =
    "%declare v `touch by-backtick`\nsh touch by-sh\nrm in.txt\na = LOAD '$v'; DUMP a;";
  const folder = scratchFolder({ "in.txt": "", "job.pig": script });
  expect(pigc(["check", "job.pig"], folder).status).toBe(0);
  expect(pigc(["compile", "job.pig"], folder).status).toBe(0);
  expect(fs.readdirSync(folder).filter((name) => !name.startsWith("job."))).toEqual(["in.txt"]);
});

test("check reports as JSON", () => {
  const folder = scratchFolder({ "jobs/good.pig": "a = LOAD 'x';", "jobs/bad.pig": "DUMP a;" });
  const { status, stdout } = pigc(["check", "jobs", "--format", "json"], folder);
  expect(status).toBe(3);
  expect(JSON.parse(stdout).scripts).toMatchObject([
    { ok: false, diagnostics: [{ code: "unknown-relation", place: { line: 1, column: 6 } }] },
    { ok: true, diagnostics: [] },
  ]);
});

test.for([
  ["quietly", "", 0, /^$/],
  ["with an error if a STORE is left undone", "STORE a INTO 'out';", 1, /STOREs didn't all finish/],
])("a reader that stops early ends the run %s", ([, rest, status, message], context) => {
  needs("bash", context);
  const folder = scratchFolder({ "in.txt": "line\n".repeat(500_000) });
  const command = `set -o pipefail; "$0" "$1" -e "a = LOAD 'in.txt'; DUMP a; ${rest}" | head -1`;
  const result = spawnSync("bash", ["-c", command, process.execPath, COMMAND], {
    cwd: folder,
    encoding: "utf8",
  });
  expect(result).toMatchObject({
    status,
    stdout: "(line)\n",
    stderr: expect.stringMatching(message),
  });
});

test.each([
  [["rnu", "job.pig"], "did you mean `run`?"],
  [["run", "job.pig", "DAY=1"], "a parameter is -p NAME=VALUE"],
  [["run", "job.pig"], "has no STORE or DUMP"],
])("pigc %j says what is amiss", (args, message) => {
  expect(pigc(args, scratchFolder({ "job.pig": "a = LOAD 'in';" })).stderr).toContain(message);
});

test("a script that is named without its extension is suggested", () => {
  expect(pigc(["run", "echo"], scratchFolder(ECHO)).stderr).toContain("did you mean `echo.pig`?");
});
