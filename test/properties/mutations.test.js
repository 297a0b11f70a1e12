// Whatever is done to a script, the compiler gives a diagnostic or a module that type-checks.
import path from "node:path";
import { compile, renderDiagnostic } from "pigc";
import { expect, test } from "vitest";
import { readCases } from "../support/cases.js";
import { randomSource, seeds } from "../support/random.js";
import { scratchFolder } from "../support/scripts.js";
import { typeErrors } from "../support/type-check.js";

const TOKEN = /'(?:[^'\\\n]|\\.)*'|\w+|\s+|[^]/g;
const AWKWARD = [
  "class",
  "constructor",
  "__proto__",
  "pig",
  "null",
  "*",
  "$0",
  "$9",
  "..",
  "{}",
  "[]",
  "()",
  "`",
  "*/",
  "/*",
  "--",
  "'\u2028'",
  "'*/'",
  "'`\\${x}`'",
  "$P",
  "\u2028",
  "@",
  "-",
  "1BD",
  "0.5f",
  "true",
  "(chararray)",
  "(int)",
  "(bag{tuple(int)})",
  "FLATTEN",
];

function mutated(script, { below, pick }) {
  const tokens = script.match(TOKEN);
  const isWord = (token) => /^[\w']/.test(token);
  const words = [...tokens.keys()].filter((i) => isWord(tokens[i]));
  const [at, word] = [below(tokens.length), pick(words)];
  const renamed = pick(AWKWARD.slice(0, 4));
  return pick([
    () => tokens.toSpliced(at, 1),
    () => tokens.toSpliced(at, 0, pick(tokens)),
    () => tokens.toSpliced(at, 0, pick(AWKWARD)),
    () => tokens.with(word, tokens[pick(words)]),
    () => tokens.with(word, pick(AWKWARD)),
    () => tokens.map((token) => (token === tokens[word] ? renamed : token)),
    () =>
      tokens.map((token) =>
        /^(int|long|double|chararray)$/.test(token) && below(3) === 0
          ? pick([
              "int",
              "long",
              "float",
              "bytearray",
              "boolean",
              "bigdecimal",
              "datetime",
              "map[]",
              "bag{}",
              "tuple()",
            ])
          : token,
      ),
  ])().join("");
}

test("a mutated script never crashes the compiler", { timeout: 600_000 }, async () => {
  const folder = scratchFolder();
  const scripts = readCases()
    .filter((one) => !one.fails)
    .map((one) => one.script);
  const [modules, crashes] = [new Map(), []];
  for (const seed of seeds(2000)) {
    const random = randomSource(seed);
    const source = mutated(random.pick(scripts), random);
    try {
      const { code, diagnostics } = await compile("script.pig", {
        source,
        cwd: folder,
        format: false,
      });
      if (code) modules.set(path.join(folder, `seed-${seed}.ts`), code);
      else
        expect(diagnostics.map(renderDiagnostic).join("")).toMatch(
          /^error\[[\w-]+\]: .*\n +--> script\.pig:\d+:\d+$/m,
        );
    } catch (error) {
      crashes.push(`seed ${seed}: ${error.stack.split("\n", 3).join("")}\n${source}`);
    }
  }
  const problems = [...crashes, ...typeErrors(modules)];
  expect(problems, problems.join("\n")).toEqual([]);
  expect(modules.size).toBeGreaterThan(200);
});
