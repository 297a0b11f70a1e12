// Counting, explaining and illustrating must work on any plan, and change no result.
import path from "node:path";
import { compile } from "pigc";
import { expect, test } from "vitest";
import { canonicalRows, readCases } from "../support/cases.js";
import { runScript, scratchFolder } from "../support/scripts.js";
import { typeErrors } from "../support/type-check.js";

const cases = readCases().filter(({ name, fails }) => /^(programs|scalars)\//.test(name) && !fails);
const inspected = ({ script }) => `${script}\nsh echo END\nEXPLAIN\nILLUSTRATE\n`;

test.for(cases.map((one) => [one.name, one]))("%s", async ([, one]) => {
  const options = { compile: { ...one.options, stats: true } };
  const { stdout } = await runScript(inspected(one), one.files, options);
  const [result, inspection] = stdout.split(/^END\n/m);
  expect(canonicalRows(result, one.compare)).toEqual(canonicalRows(one.stdout, one.compare));
  expect(inspection).toMatch(/^Stage 1: [^]*^\w+ = LOAD/m);
});

test("modules with counters and samplers pass tsc --strict", async () => {
  const modules = new Map();
  for (const one of cases.slice(0, 5)) {
    const cwd = scratchFolder(one.files);
    const options = { ...one.options, source: inspected(one), cwd, stats: true, format: false };
    modules.set(path.join(cwd, "script.ts"), (await compile("script.pig", options)).code);
  }
  expect(typeErrors(modules)).toEqual([]);
});
