import { once } from "node:events";
import os from "node:os";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { feed, numberedLines, startScript } from "../support/processes.js";
import { lines, scratchFolder } from "../support/scripts.js";
import { startHdfs, startS3 } from "./servers.js";

/** More than one part of an S3 upload, more than one HDFS block, and more than sockets hold. */
const LARGE = numberedLines(300_000, "line ".repeat(20));
const OVERWRITE = "USING PigStorage('\\t', '-overwrite true')";

describe.each([
  ["S3", startS3],
  ["HDFS", startHdfs],
])("%s", (kind, startServer) => {
  let server;
  beforeAll(async () => void (server = await startServer()));
  afterAll(() => server?.stop());

  /** `@` in a script stands for the server's root. */
  const start = (script, { cwd = os.tmpdir(), args = [], env } = {}) =>
    startScript(script.replaceAll("@", server.root), cwd, {
      args: [...server.args, ...args],
      env: { ...server.env, ...env },
    });

  async function run(script, options) {
    const { child, ended } = start(script, options);
    child.stdin.end();
    const [stdout, result] = await Promise.all([text(child.stdout), ended]);
    return { stdout, ...result };
  }

  async function succeed(script, options) {
    const { stdout, status, stderr } = await run(script, options);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  async function stored(folder) {
    const parts = (await server.names(folder)).filter((name) => name.startsWith("part-"));
    return (await Promise.all(parts.map((name) => server.get(`${folder}/${name}`)))).join("");
  }

  // S3 lists 1,000 objects at a time. WebHDFS has no pages, and is slow to create files.
  const count = kind === "S3" ? 1020 : 100;

  test(`counts the words of ${count} files`, async () => {
    for (let i = 0; i < count; i += 20) {
      const puts = Array.from({ length: 20 }, (_, j) =>
        server.put(`words/${i + j}`, `all w${j % 2}\n`),
      );
      await Promise.all(puts);
    }
    await succeed(`lines = LOAD '@/words' AS (line:chararray);
      words = FOREACH lines GENERATE FLATTEN(TOKENIZE(line)) AS word;
      counts = FOREACH (GROUP words BY word) GENERATE group, COUNT(words);
      STORE counts INTO '@/counted/out';`);
    expect(lines(await stored("counted/out")).sort()).toEqual([
      `all\t${count}`,
      `w0\t${count / 2}`,
      `w1\t${count / 2}`,
    ]);
    expect(await server.names("counted")).toEqual(["out"]);
    expect(await server.names("counted/out")).toContain("_SUCCESS");
  });

  test("writes a large file, and reads it by ranges on several threads", async () => {
    const cwd = scratchFolder({ in: LARGE });
    await succeed("a = LOAD 'in'; STORE a INTO '@/large';", { cwd, args: ["--threads", "1"] });
    expect((await stored("large")) === LARGE).toBe(true);
    await succeed("a = LOAD '@/large'; STORE a INTO '@/split';", { args: ["--threads", "3"] });
    expect((await server.names("split")).length).toBeGreaterThan(3);
    expect((await stored("split")) === LARGE).toBe(true);
  });

  test("has globs, codecs, stored schemas, Parquet and the file commands", async () => {
    await server.put("odd/day=1/a b+é", "1\n");
    const cwd = scratchFolder({ local: "2\n" });
    await succeed(
      `cd @/odd
      copyFromLocal local day=2/c
      a = LOAD 'day=*' AS (n:int);
      STORE a INTO 'one.gz' USING PigStorage(',', '-schema');
      STORE a INTO 'two' USING ParquetStorer();
      cp one.gz copy
      mv copy moved
      rm one.gz day=1 day=2`,
      { cwd },
    );
    const sum = (load) => `a = LOAD ${load}; b = FOREACH (GROUP a ALL) GENERATE SUM(a.n); DUMP b;`;
    const script = sum("'@/odd/moved'") + sum("'@/odd/two' USING ParquetLoader()");
    expect(await succeed(script)).toBe("(3)\n(3)\n");
    expect(await server.names("odd")).toEqual(["moved", "two"]);
  });

  test("keeps an existing output, unless told to overwrite it", async () => {
    await server.put("kept/in", "new\n");
    await server.put("kept/out/part-old", "old\n");
    const script = "a = LOAD '@/kept/in'; STORE a INTO '@/kept/out'";
    expect((await run(`${script};`)).stderr).toContain("already exists");
    expect(
      (await run(`${script} ${OVERWRITE};`.replace("STORE", "ASSERT a BY $0 == 'x'; STORE")))
        .status,
    ).toBe(1);
    expect(await stored("kept/out")).toBe("old\n");
    await succeed(`${script} ${OVERWRITE};`);
    expect(await stored("kept/out")).toBe("new\n");
    expect(await server.names("kept")).toEqual(["in", "out"]);
  });

  test("lets one of two racing runs win, and clears up after a killed one", async () => {
    const inputs = ["a", "b", "c"].map((prefix) => numberedLines(30_000, prefix.repeat(40)));
    const runs = inputs.map(() => start("a = LOAD '/dev/stdin'; STORE a INTO '@/race/out';"));
    await Promise.all(runs.map((each, i) => feed(each, inputs[i])));
    runs[2].child.kill("SIGKILL");
    for (const { child } of runs) child.stdin.end();
    const statuses = (await Promise.all(runs.map(({ ended }) => ended))).map((end) => end.status);
    expect(statuses.toSorted()).toEqual([0, 1, null]);
    expect((await stored("race/out")) === inputs[statuses.indexOf(0)]).toBe(true);
    await succeed("a = LOAD '/dev/stdin'; STORE a INTO '@/race/next';");
    expect(await server.names("race")).toEqual(["next", "out"]);
  });

  test.runIf(kind === "S3")("finishes publishing for a run that was killed at it", async () => {
    const content = "cut/.pigc-elsewhere-1-1000000000000-abc/new";
    await server.put(`${content}/part-m-00000`, "new\n");
    await server.put(`${content}.target`, `${server.root}/cut/out`);
    await server.put(`${content}.approved`, "yes");
    await server.put("cut/out/_PUBLISHING", `${server.root}/${content}`);
    await server.put("cut/out/part-old", "old\n");
    expect((await run("a = LOAD '@/cut/out'; DUMP a;")).stderr).toContain("is incomplete");
    await succeed("a = LOAD '/dev/stdin'; STORE a INTO '@/cut/next';");
    expect(await server.names("cut/out")).toEqual(["part-m-00000"]);
  });

  test.runIf(kind === "S3")("doesn't show credentials that are refused", async () => {
    const env = { AWS_ACCESS_KEY_ID: "hunter1", AWS_SECRET_ACCESS_KEY: "hunter2" };
    const { stderr } = await run("a = LOAD '@/words'; DUMP a;", { env });
    expect(stderr).toContain("HTTP 403");
    expect(stderr).not.toContain("hunter");
  });

  test("fails clearly when the server goes away in the middle of a job", async () => {
    const reader = start("a = LOAD '@/large'; DUMP a;", { args: ["--threads", "1"] });
    const writer = start("a = LOAD '/dev/stdin'; STORE a INTO '@/never';");
    await Promise.all([once(reader.child.stdout, "readable"), feed(writer, LARGE)]);
    await server.stop();
    reader.child.stdout.resume();
    writer.child.stdin.end(LARGE);
    const late = await run("a = LOAD '@/large'; DUMP a;");
    for (const { status, stderr } of [await reader.ended, await writer.ended, late]) {
      expect(status).toBe(1);
      expect(stderr).toMatch(/error\[unreachable\].*127\.0\.0\.1:\d+/);
      expect(stderr).not.toMatch(/^\s+at /m);
    }
    expect(late.stderr).toContain(`--mount ${server.root}=FOLDER`);
  });
});
