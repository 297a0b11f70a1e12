import fs from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { kernelModule, target } from "../../runtime/kernel/build.mjs";
import { dumped } from "./helpers.js";

test("the generated kernel is that of its source", async () => {
  expect(fs.readFileSync(target, "utf8")).toBe(await kernelModule());
});

test.each([
  [
    "JsonLoader('a:int, s:chararray, t:(x:double), ok:boolean')",
    '{"a":-12,"s":"x\\"y\\\\","z":[{"q":"]"}], "t":{"x":1e3},"ok":false}',
    '"{}[],: \\',
  ],
  ["CSVExcelStorage() AS (a:int, s:chararray, t:chararray)", '12,"x,""y""",""', '",'],
  ["CSVLoader() AS (a:int, s:chararray, t:chararray)", '12,"x,y",', '",'],
])("%s reads damaged lines alike with and without the kernel", async (loader, line, marks) => {
  const edit = fc.tuple(fc.nat(line.length), fc.nat(2), fc.constantFrom("", ...marks));
  const edited = (text, [at, length, put]) => text.slice(0, at) + put + text.slice(at + length);
  const lines = (await fc.sample(fc.array(edit, { maxLength: 3 }), { numRuns: 2500, seed: 1 }))
    .map((edits) => `${edits.reduce(edited, line)}\n`)
    .join("");
  // A block that isn't UTF-8 is left to the runtime's own cutters.
  const [fast, slow] = await Promise.all(
    ["x", "\xff"].map((last) => dumped(`USING ${loader}`, Buffer.from(lines + last, "latin1"))),
  );
  expect(fast.rows).toHaveLength(2501);
  expect(fast.rows.slice(0, -1)).toEqual(slow.rows.slice(0, -1));
});
