import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { numberedLines, startScript } from "../support/processes.js";
import { pigc, runScript, scratchFolder } from "../support/scripts.js";

test("a job fits in a pipeline", () => {
  const script = "a = LOAD '/dev/stdin'; STORE a INTO '/dev/stdout' USING PigStorage(',');";
  expect(pigc(["run", "-e", script], scratchFolder(), { input: "a\tb\n" }).stdout).toBe("a,b\n");
});

test("rows reach standard output in order from several tasks", async () => {
  const input = numberedLines(100_000);
  const options = { threads: 3, settings: { "pigc.split.bytes": "20000" } };
  const script = "a = LOAD 'in'; STORE a INTO '/dev/stdout'; STORE a INTO 'out';";
  const { stdout, folder } = await runScript(script, { in: input }, options);
  expect(fs.readdirSync(path.join(folder, "out")).length).toBeGreaterThan(3);
  expect(stdout === input).toBe(true);
});

test("named pipes are read and written", async () => {
  const folder = scratchFolder();
  execFileSync("mkfifo", ["in", "out"], { cwd: folder });
  const input = numberedLines(100_000);
  const [output] = await Promise.all([
    fs.promises.readFile(path.join(folder, "out"), "utf8"),
    fs.promises.writeFile(path.join(folder, "in"), input),
    runScript("a = LOAD 'in'; STORE a INTO 'out';", {}, { folder }),
  ]);
  expect(output === input).toBe(true);
});

test("a pipe that is needed twice is an error, not an empty input", () => {
  const script = "a = LOAD '/dev/stdin'; DUMP a; sh true\nDUMP a;";
  const { status, stderr } = pigc(["run", "-e", script], scratchFolder(), { input: "a\n" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("can be read only once")]);
});

test("a reader that stops early ends the run quietly", async () => {
  const folder = scratchFolder({ in: numberedLines(500_000) });
  const { child, ended } = startScript("a = LOAD 'in'; STORE a INTO '/dev/stdout';", folder);
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});
