import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { node, COMMAND, scratchFolder, writeFiles } from "../support/scripts.js";

const FILES = {
  "job.pig": `
    REGISTER 'udfs.ts' USING typescript AS my;
    r = LOAD 'in.txt' AS (n:int);
    x = FOREACH r GENERATE my.first(n) AS first;
    DESCRIBE x;`,
  "udfs.ts": `
    import type { Result } from "./types";
    export const first = (n: number) => n as unknown as Result;
    export const second = (n: number) => n > 0;`,
  "types/index.ts": "export type Result = string;",
  "watch.cjs": `
    const loaded = () => Object.keys(require.cache).some((file) => /ts-morph.js$/.test(file));
    process.on("exit", () => console.log(loaded() ? "read" : "kept"));`,
};

function project(cache = "cache") {
  const folder = scratchFolder(FILES);
  const env = { ...process.env, PIGC_CACHE: cache };
  const describe = (changes = {}) => {
    writeFiles(folder, changes);
    const { stdout, stderr } = node(["-r", "./watch.cjs", COMMAND, "run", "job.pig"], folder, {
      env,
    });
    return (stdout + stderr).replace(/\s+/g, " ").trim();
  };
  return { folder, describe };
}

test("signatures are kept until anything that they came from changes", () => {
  const { describe } = project();
  expect(describe()).toBe("x: {first: chararray} read");
  expect(describe()).toBe("x: {first: chararray} kept");
  expect(describe({ "types/index.ts": "export type Result = number;" })).toBe(
    "x: {first: double} read",
  );
  // This file wasn't there, and now hides the folder.
  expect(describe({ "types.ts": "export type Result = bigint;" })).toBe("x: {first: long} read");
  const second = FILES["job.pig"].replace("my.first", "my.second");
  expect(describe({ "job.pig": second })).toBe("x: {first: boolean} read");
  expect(describe({ "job.pig": FILES["job.pig"] })).toBe("x: {first: long} kept");
  const changed = FILES["udfs.ts"].replace("as Result", "as symbol");
  expect(describe({ "udfs.ts": changed })).toMatch(/^read .*no type for `symbol`/);
  expect(describe()).toMatch(/^kept .*no type for `symbol`/);
});

test("a cache that is damaged or can't be written does no harm", () => {
  const { folder, describe } = project();
  describe();
  const entry = fs.readdirSync(path.join(folder, "cache")).find((name) => name !== "code");
  expect(describe({ [`cache/${entry}`]: '{"sights": [' })).toBe("x: {first: chararray} read");
  expect(project("job.pig/cache").describe()).toBe("x: {first: chararray} read");
});
