import fs from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { needs } from "../support/programs.js";
import { runScript } from "../support/scripts.js";

const ROWS = 200_000;
const LARGE = { "in.txt": Array.from({ length: ROWS }, (_, i) => `${i}\tsome text\n`).join("") };
const THREADS = { threads: 2, settings: { "pigc.split.bytes": "100000" } };
const through = (command, rest = "DUMP b;") =>
  `a = LOAD 'in.txt'; b = STREAM a THROUGH \`${command}\`; ${rest}`;

beforeEach((context) => needs("bash", context));

test("far more than a pipe holds goes through in order", async () => {
  const { stored } = await runScript(through("cat", "STORE b INTO 'out';"), LARGE, THREADS);
  expect(stored("out") === LARGE["in.txt"]).toBe(true);
});

test("one STREAM is one process, unless a setting asks for more", async () => {
  expect((await runScript(through("wc -l"), LARGE, THREADS)).rows).toEqual([`(${ROWS})`]);
  const { rows } = await runScript(
    `SET pigc.stream.processes 3;\n${through("wc -l")}`,
    LARGE,
    THREADS,
  );
  expect([rows.length, rows.reduce((sum, row) => sum + Number(row.slice(1, -1)), 0)]).toEqual([
    3,
    ROWS,
  ]);
});

test("either side may stop early", async () => {
  expect((await runScript(through("head -1"), LARGE)).rows).toEqual(["(0,some text)"]);
  expect((await runScript(through("yes", "c = LIMIT b 2; DUMP c;"), LARGE)).rows).toEqual([
    "(y)",
    "(y)",
  ]);
});

test("an abort ends a command that hangs", async () => {
  const stopped = runScript(
    through("sleep 60"),
    { "in.txt": "1\n" },
    { signal: AbortSignal.timeout(500) },
  );
  await expect(stopped).rejects.toMatchObject({ code: "aborted" });
});

test("a parameter's value stays data", async () => {
  const { rows } = await runScript(
    through("echo $WORD"),
    { "in.txt": "1\n" },
    { params: { WORD: "a; echo b" } },
  );
  expect(rows).toEqual(["(a; echo b)"]);
});

test("shipped files are found by their names, and named files touch none of the user's", async () => {
  const source = `DEFINE c \`sh tool.sh words other.txt\` input('rows') output('in.txt') ship('bin/tool.sh') cache('data/list#words');
    a = LOAD 'in.txt'; b = STREAM a THROUGH c; DUMP b;`;
  const files = {
    "in.txt": "1\n",
    "bin/tool.sh": 'cat rows "$@" > in.txt',
    "data/list": "2\n",
    "other.txt": "3\n",
  };
  const { rows, folder } = await runScript(source, files);
  expect(rows).toEqual(["(1)", "(2)", "(3)"]);
  expect([fs.readFileSync(`${folder}/in.txt`, "utf8"), fs.existsSync(`${folder}/rows`)]).toEqual([
    "1\n",
    false,
  ]);
});
