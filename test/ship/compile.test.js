import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { compile } from "pigc";
import { check } from "prettier";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { COMMAND, pigc, ROOT, scratchFolder, writeFiles } from "../support/scripts.js";

const MACROS = "DEFINE large(r) RETURNS out {\n  $out = FILTER $r BY n > 100;\n};\n";
const MAIN = `IMPORT 'lib/macros.pig';
a = LOAD 'in.txt' AS (n:int, s:chararray);
b = large(a);
c = FOREACH b
  GENERATE n * 7 AS m, UPPER(s) AS s;
DUMP c;
rmf gone;
DUMP c;
`;
const PROJECT = {
  "pig/main.pig": MAIN,
  "pig/lib/macros.pig": MACROS,
  "pig/daily/copy.pig": "a = LOAD 'in.txt'; IMPORT 'ending.pig';",
  "pig/daily/ending.pig": "STORE a INTO 'out';",
};

const read = (...names) => fs.readFileSync(path.join(...names), "utf8");
const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.includes("."))
    .sort();

/** As `file:line`, where each line of code with some text in it comes from. */
function placesOf(text, code, map) {
  const trace = new TraceMap(map);
  return code.split("\n").flatMap((line, i) => {
    if (!line.includes(text)) return [];
    const place = originalPositionFor(trace, { line: i + 1, column: line.indexOf(text) });
    return place.source && `${place.source}:${place.line}`;
  });
}

describe("compile()", () => {
  test.each([true, false])("maps code to its statement, with format: %s", async (format) => {
    const cwd = scratchFolder({
      ...PROJECT,
      ".prettierrc": '{ "printWidth": 30, "useTabs": true }',
    });
    const { code, map, dependencies } = await compile("pig/main.pig", { cwd, format });
    expect(placesOf("<= 100", code, map)).toEqual(["lib/macros.pig:2", "lib/macros.pig:2"]);
    expect(placesOf("Math.imul", code, map)).toEqual(["main.pig:4", "main.pig:4"]);
    expect(placesOf("endRow", code, map)).toEqual(["main.pig:6", "main.pig:8"]);
    expect(placesOf("fileCommand", code, map)).toEqual(["main.pig:7"]);
    expect(placesOf("pig.job", code, map)).toEqual([null]);
    expect(map.sourcesContent).toEqual([MAIN, MACROS]);
    expect(dependencies).toEqual([path.join(cwd, "pig/lib/macros.pig")]);
  });

  test("gives diagnostics and no code for a wrong script", async () => {
    expect(await compile("x.pig", { source: "DUMP a;" })).toMatchObject({
      code: null,
      map: null,
      diagnostics: [{ code: "unknown-relation", place: { file: "x.pig", line: 1, column: 6 } }],
    });
  });
});

describe("pigc compile", () => {
  test("mirrors a folder in the user's style, and --check finds what is stale", async () => {
    const style = { semi: false, singleQuote: true };
    const cwd = scratchFolder({ ...PROJECT, ".prettierrc": JSON.stringify(style) });
    const args = ["compile", "pig", "-o", "gen"];
    expect(pigc(args, cwd)).toMatchObject({ status: 0, stderr: "" });
    expect(filesIn(`${cwd}/gen`)).toEqual([path.join("daily", "copy.ts"), "main.ts"]);
    const code = read(cwd, "gen/main.ts");
    expect(await check(code, { ...style, parser: "typescript" })).toBe(true);

    writeFiles(cwd, {
      "gen/daily/copy.ts": read(cwd, "gen/daily/copy.ts").replaceAll("\n", "\r\n"),
    });
    expect(pigc([...args, "--check"], cwd).status).toBe(0);
    writeFiles(cwd, { "pig/lib/macros.pig": MACROS.replace("100", "200") });
    const { status, stderr } = pigc([...args, "--check"], cwd);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^gen.main.ts is out of date.*\n$/),
    ]);
    expect(read(cwd, "gen/main.ts")).toBe(code);
  });

  test.each([
    [[], "copy.ts"],
    [["--extension", "mjs"], "copy.mjs"],
    [["--types"], "copy.d.pig.ts"],
    [["--bundle"], "copy.mjs"],
  ])("--check with %j finds the output of a deleted script, and no other file", (flags, name) => {
    const cwd = scratchFolder({ ...PROJECT, "gen/mine.ts": "mine", "gen/mine.mjs": "mine" });
    const args = ["compile", "pig", "-o", "gen", ...flags];
    pigc(args, cwd);
    fs.rmSync(`${cwd}/pig/daily`, { recursive: true });
    expect(pigc([...args, "--check"], cwd)).toMatchObject({
      status: 1,
      stderr: `gen/daily/${name} is left over from a script that pig no longer has: remove it\n`,
    });
  });

  test("check counts the same files as scripts, and reports those that import each other", () => {
    const cwd = scratchFolder({ ...PROJECT, "loop/a.pig": "run b.pig", "loop/b.pig": "run a.pig" });
    const check = (path) => pigc(["check", path], cwd);
    expect(check("pig")).toMatchObject({ status: 0, stdout: "2 of 2 scripts compile\n" });
    expect(check("pig/lib/macros.pig").stdout).toBe("1 of 1 scripts compile\n");
    expect(check("loop")).toMatchObject({ status: 3, stdout: "0 of 2 scripts compile\n" });
  });

  test("compiles the other scripts when one is wrong, and keeps files that aren't its own", () => {
    const cwd = scratchFolder({ ...PROJECT, "pig/bad.pig": "DUMP x;", "mine/main.ts": "mine" });
    expect(pigc(["compile", "pig", "--extension", "mjs"], cwd).status).toBe(3);
    expect(filesIn(`${cwd}/pig`)).toEqual(expect.arrayContaining(["main.mjs", "main.d.mts"]));
    const { status, stderr } = pigc(["compile", "pig/main.pig", "-o", "mine"], cwd);
    expect([status, stderr]).toEqual([2, expect.stringContaining("pigc didn't write it")]);
    expect(read(cwd, "mine/main.ts")).toBe("mine");
  });

  test("makes the same bundle and map in any folder, and the map leads to the script", () => {
    const files = { ...PROJECT, "pig/main.pig": MAIN.replace("in.txt", "in.bz2") };
    const [one, two] = ["", "deeper/still"].map((below) => {
      const cwd = path.join(scratchFolder(), below);
      writeFiles(cwd, files);
      pigc(["compile", "pig/main.pig", "--bundle", "--source-map", "-o", "out/job.mjs"], cwd);
      return [read(cwd, "out/job.mjs"), read(cwd, "out/job.mjs.map")];
    });
    expect(one[0] === two[0] && one[1] === two[1]).toBe(true);
    expect(one.join().includes(`${path.basename(ROOT)}/`)).toBe(false);
    expect(placesOf("<= 100", ...one)).toContain("../pig/lib/macros.pig:2");
  });

  test("--watch follows imports and new scripts, and outlives a mistake", async () => {
    const cwd = scratchFolder(PROJECT);
    const child = spawn(process.execPath, [COMMAND, "compile", "pig", "-o", "gen", "--watch"], {
      cwd,
    });
    onTestFinished(() => child.kill());
    let stderr = "";
    child.stderr.on("data", (text) => (stderr += text));
    const until = (look, text) => vi.waitFor(() => expect(look()).toContain(text), 30_000);
    await until(() => read(cwd, "gen/main.ts"), "<= 100");
    writeFiles(cwd, { "pig/lib/macros.pig": MACROS.replace("n >", "missing >") });
    await until(() => stderr, "error[unknown-field]");
    writeFiles(cwd, { "pig/lib/macros.pig": MACROS.replace("100", "2000") });
    await until(() => read(cwd, "gen/main.ts"), "<= 2000");
    writeFiles(cwd, { "pig/new.pig": "fresh = LOAD 'x'; DUMP fresh;" });
    await until(() => read(cwd, "gen/new.ts"), "FreshRow");
  });
});
