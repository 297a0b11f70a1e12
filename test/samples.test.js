import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { lines, node, pigc, ROOT, scratchFolder } from "./support/scripts.js";
import { typeErrors } from "./support/type-check.js";

const SAMPLES = {
  bindings: ["(/docs,2,1800)", "(/pricing,1,512)", "(/docs/install,1,2048)"],
  "typescript-udf": [
    "(Ada,2.0,{(notes-on-the-engine),(why-loops-matter)})",
    "(Émile,4.0,{(cafe-au-lait-a-history)})",
  ],
  indexof: [
    "((1,Birch),2)",
    "((2,Cedar),4)",
    "((3,Larch),2)",
    "((4,Oak),-1)",
    "((5,Spruce),2)",
    "((6,Willow),-1)",
  ],
  replace: [
    "((1,Harbour Street),Harbour St)",
    "((2,Market Square),Market Square)",
    "((3,Mill Street),Mill St)",
    "((4,Station Road),Station Road)",
    "((5,Street of Bells),St of Bells)",
  ],
  size: ["(Danube,6)", "(Elbe,4)", "(Po,2)", "(Rhône,5)", "(Vistula,7)"],
  "word-count": ["(a,3)", "(an,1)", "(is,2)", "(pig,1)", "(plan,1)", "(animal,1)", "(script,1)"],
};

const fileOf = (name, extension) => path.join(ROOT, "samples", name, name + extension);

test.for(Object.keys(SAMPLES))("%s prints its rows", (name) => {
  const { stdout, stderr } = pigc(["run", `${name}.pig`], path.join(ROOT, "samples", name));
  expect({ rows: lines(stdout), stderr }).toEqual({ rows: SAMPLES[name], stderr: "" });
});

test("the samples' modules are current", () => {
  const folders = Object.keys(SAMPLES).map((name) => fileOf(name, ".pig"));
  for (const script of folders)
    expect(pigc(["compile", script, "--check"], ROOT)).toMatchObject({ status: 0, stderr: "" });
});

test("the samples' modules pass tsc --strict without any", () => {
  const files = Object.keys(SAMPLES).map((name) => fileOf(name, ".ts"));
  expect(typeErrors(new Map(files.map((file) => [file, fs.readFileSync(file, "utf8")])))).toEqual(
    [],
  );
});

test("the word count's bundle is under 120 KB, and runs without node_modules", () => {
  const folder = scratchFolder();
  pigc(["compile", fileOf("word-count", ".pig"), "--bundle", "-o", "job.mjs"], folder);
  fs.copyFileSync(path.join(ROOT, "samples/word-count/lines.txt"), path.join(folder, "lines.txt"));
  expect(lines(node(["job.mjs"], folder).stdout)).toEqual(SAMPLES["word-count"]);
  expect(fs.statSync(path.join(folder, "job.mjs")).size).toBeLessThan(120_000);
});
