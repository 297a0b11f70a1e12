import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { compile } from "pigc";
import { afterAll, expect, test } from "vitest";
import { canonicalRows, readCases } from "../support/cases.js";
import { needs } from "../support/programs.js";
import { ROOT, runScript, writeFiles } from "../support/scripts.js";
import { decompressedText } from "../support/decompressed.js";
import { typeErrors } from "../support/type-check.js";

const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pigc-cases-")));
const modules = new Map();

afterAll(() => {
  process.chdir(ROOT);
  fs.rmSync(home, { recursive: true });
});

test.for(readCases().map((one) => [one.name, one]))("%s", async ([name, one], context) => {
  if (one.script.includes("`")) needs("bash", context);
  const folder = path.join(home, name);
  writeFiles(folder, { ...one.files, "script.pig": one.script });
  process.chdir(folder);
  const { code } = await compile("script.pig", { ...one.options, format: false });
  if (code) modules.set(path.join(folder, "script.ts"), code);

  const running = runScript(one.script, {}, { folder, compile: one.options });
  if (one.fails) {
    const error = await running.then(
      () => null,
      (failure) => failure,
    );
    expect(error?.diagnostics ?? error?.code).toBeDefined();
    for (const text of one.mentions) expect(`${error.statement} ${error.message}`).toContain(text);
    return;
  }
  const expectSame = (actual, wanted) =>
    expect(canonicalRows(actual, one.compare)).toEqual(canonicalRows(wanted, one.compare));
  expectSame((await running).stdout, one.stdout);
  for (const stored of one.stored)
    expectSame(await decompressedText(path.join(folder, stored.folder)), stored.text);
});

test("every case's module passes tsc --strict without any", { timeout: 180_000 }, () => {
  expect(modules.size).toBeGreaterThan(600);
  const errors = typeErrors(modules);
  expect(errors, errors.join("\n")).toEqual([]);
});
