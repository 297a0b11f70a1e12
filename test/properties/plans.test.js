// The optimizer, threads and spilling never change a result.
import path from "node:path";
import { compile } from "pigc";
import { expect, test } from "vitest";
import { randomFiles, randomScript } from "../support/random-scripts.js";
import { randomSource, seeds } from "../support/random.js";
import { lines, ROOT, runScript } from "../support/scripts.js";
import { typeErrors } from "../support/type-check.js";

const WAYS = {
  optimized: {},
  spilling: { memory: "1m", threads: 1 },
  threads: { threads: 3, settings: { "pigc.split.bytes": "4000" } },
};

test.for(seeds(40))("seed %i gives the same rows in every way", async (seed) => {
  const random = randomSource(seed);
  const files = randomFiles(random);
  const { script, outputs } = randomScript(random);
  // The data's decimals are quarters, so their sums are exact in any order.
  const rowsWith = async (options) => {
    const { stored } = await runScript(script, files, options);
    return outputs.map((output) => lines(stored(output)).sort());
  };
  const plain = await rowsWith({ compile: { optimize: false } });
  for (const [way, options] of Object.entries(WAYS)) {
    if (way !== "threads" || seed % 3 === 0)
      expect(await rowsWith(options), `${way}:\n${script}`).toEqual(plain);
  }
});

test("the modules of random plans pass tsc --strict", async () => {
  const modules = new Map();
  for (const seed of seeds(120)) {
    const { code } = await compile("script.pig", {
      source: randomScript(randomSource(seed)).script,
      format: false,
    });
    modules.set(path.join(ROOT, `seed-${seed}.ts`), code);
  }
  const errors = typeErrors(modules);
  expect(errors, errors.join("\n")).toEqual([]);
});
