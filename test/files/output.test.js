import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { feed, numberedLines, startScript } from "../support/processes.js";
import { COMMAND, runScript, scratchFolder, storedText, writeFiles } from "../support/scripts.js";

const MANY_LINES = numberedLines(200_000);
const OVERWRITE = "USING PigStorage(',', '-overwrite true')";
const copy = (from, to, using = "") => `a = LOAD '${from}'; STORE a INTO '${to}' ${using};`;
const namesIn = (...steps) =>
  fs
    .readdirSync(path.join(...steps))
    .filter((name) => !name.endsWith(".mjs"))
    .sort();

test("a finished output has parts and _SUCCESS, and nothing is left beside it", async () => {
  const { folder } = await runScript(copy("in", "a/b/out"), { in: "x\n" });
  expect(namesIn(folder, "a/b/out")).toEqual(["_SUCCESS", "part-m-00000"]);
  expect(namesIn(folder)).toEqual(["a", "in"]);
});

test("one STORE may be inside another's folder, in either order", async () => {
  const script = "a = LOAD 'in'; STORE a INTO 'out/inner'; STORE a INTO 'out';";
  const { stored } = await runScript(script, { in: "x\n" });
  expect([stored("out"), stored("out/inner")]).toEqual(["x\n", "x\n"]);
});

test("two STOREs into one folder fail before either is written", async () => {
  const folder = scratchFolder({ in: "x\n" });
  const script = "a = LOAD 'in'; STORE a INTO 'out'; STORE a INTO './out/';";
  await expect(runScript(script, {}, { folder })).rejects.toThrow("another STORE writes to");
  expect(namesIn(folder)).toEqual(["in"]);
});

test("-overwrite replaces its own input, but not the working folder", async () => {
  const { stored, folder } = await runScript(copy("t", "t", OVERWRITE), { "t/old": "a\tb\n" });
  expect(stored("t")).toBe("a,b\n");
  expect(namesIn(folder, "t")).not.toContain("old");
  const refused = runScript(copy("t", ".", OVERWRITE), {}, { folder });
  await expect(refused).rejects.toMatchObject({ code: "protected-path" });
});

describe.each([
  ["a new output", copy("/dev/stdin", "new/out"), []],
  ["an output that is being replaced", copy("/dev/stdin", "out", OVERWRITE), ["out"]],
])("%s is as it was after", (_, script, before) => {
  function setUp() {
    const folder = scratchFolder(before.length > 0 ? { "out/part-old": "old\n" } : {});
    const expectUntouched = () => {
      expect(namesIn(folder).filter((name) => !name.startsWith("."))).toEqual(before);
      for (const name of before) expect(storedText(path.join(folder, name))).toBe("old\n");
    };
    return { folder, expectUntouched };
  }

  test("an error", async () => {
    const { folder, expectUntouched } = setUp();
    const run = startScript(script.replace("STORE", "ASSERT a BY $0 != 'bad'; STORE"), folder);
    run.child.stdin.end(`${MANY_LINES}bad\n`);
    expect((await run.ended).status).toBe(1);
    expectUntouched();
    expect(namesIn(folder)).toEqual(before);
  });

  test("a write that the disk refuses", () => {
    const { folder, expectUntouched } = setUp();
    const args = ["-c", 'ulimit -f 100; exec "$@"', "sh", process.execPath, COMMAND, "run", "-e"];
    const { status, stderr } = spawnSync("sh", [...args, script], {
      cwd: folder,
      input: MANY_LINES,
    });
    expect([status, stderr.toString()]).toEqual([1, expect.stringContaining("file too large")]);
    expectUntouched();
    expect(namesIn(folder)).toEqual(before);
  });

  test("Ctrl-C", async () => {
    const { folder, expectUntouched } = setUp();
    const run = startScript(script, folder);
    await feed(run, MANY_LINES);
    run.child.kill("SIGINT");
    expect((await run.ended).signal).toBe("SIGINT");
    expectUntouched();
    expect(namesIn(folder)).toEqual(before);
  });

  test("kill -9, and a rerun clears up", async () => {
    const { folder, expectUntouched } = setUp();
    const run = startScript(script, folder);
    await feed(run, MANY_LINES);
    run.child.kill("SIGKILL");
    await run.ended;
    expectUntouched();
    expect(namesIn(folder)[0]).toMatch(/^\.pigc-/);
    const { outputs } = await runScript(
      script.replace("/dev/stdin", "z"),
      { z: "x\n" },
      { folder },
    );
    expect(storedText(outputs[0].path)).toBe("x\n");
    expect(namesIn(folder)).toEqual([before[0] ?? "new", "z"]);
  });
});

test("old data that a killed run had moved aside is put back", async () => {
  const folder = scratchFolder({ in: "x\n" });
  const staging = ".pigc-elsewhere-1-1000000000000-abc";
  writeFiles(folder, { [`${staging}/old/out/part-old`]: "old\n", [`${staging}/new/part`]: "" });
  await expect(runScript(copy("in", "out"), {}, { folder })).rejects.toThrow("already exists");
  expect(storedText(path.join(folder, "out"))).toBe("old\n");
  expect(namesIn(folder)).toEqual(["in", "out"]);
});

test("of two runs that race for one output, one wins and the other says so", async () => {
  const folder = scratchFolder();
  const inputs = ["a", "b"].map((prefix) => numberedLines(200_000, prefix));
  const runs = inputs.map(() => startScript(copy("/dev/stdin", "out"), folder));
  await Promise.all(runs.map((run, i) => feed(run, inputs[i])));
  for (const { child } of runs) child.stdin.end();
  const results = await Promise.all(runs.map(({ ended }) => ended));
  const winner = results.findIndex(({ status }) => status === 0);
  expect(results[1 - winner].stderr).toContain("something else made the output");
  expect(storedText(path.join(folder, "out")) === inputs[winner]).toBe(true);
  expect(namesIn(folder)).toEqual(["out"]);
});

const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

test.runIf(canMount)("a full disk is named as the cause, and keeps its old data", () => {
  const folder = scratchFolder({ in: MANY_LINES });
  const steps = `mkdir disk && mount -t tmpfs -o size=256k none disk && cd disk &&
    mkdir out && echo old > out/part-old && "$@"; ls -A; cat out/*`;
  const command = [process.execPath, COMMAND, "run", "-e", copy("../in", "out", OVERWRITE)];
  const options = { cwd: folder, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(
    "unshare",
    ["-rm", "sh", "-c", steps, "sh", ...command],
    options,
  );
  expect(stderr).toMatch(/error\[disk-full\].*\n.*command-line.pig:1/);
  expect(stdout).toBe("out\nold\n");
});
