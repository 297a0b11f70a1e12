// Times each function, and each trivial TypeScript function beside the same expression inline.
// npm run bench:functions -- [PATTERN] [--rows N] [--seed N] [--runs N]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { COMMAND, digest, here, home, textOption, timed } from "../common.js";
import { DEFINITIONS, FAMILIES, USER_FUNCTIONS } from "./calls.js";
import { inputFor } from "./columns.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: textOption("1000000"), seed: textOption("1"), runs: textOption("3") },
});
const isWanted = (name) => new RegExp(positionals[0] ?? "").test(name);

function bundle(name, expression, load) {
  const [script, file, output] = [".pig", ".mjs", ""].map((end) => path.join(home, name + end));
  fs.writeFileSync(
    script,
    `REGISTER '${here("functions/udfs.ts")}' USING typescript AS my;${DEFINITIONS}
    rows = ${load};
    result = FOREACH rows GENERATE ${expression};
    STORE result INTO '${output}';`,
  );
  timed([COMMAND, "compile", script, "--bundle", "-o", file]);
  return { output, run: () => timed([file, "--threads", "1"], { output }).seconds };
}

/** The least nanoseconds a row of each of two jobs, which are run in turns. */
function compare(call, other) {
  const { names, load } = inputFor(call, options);
  const jobs = [bundle("call", call, load), bundle("other", other ?? names.join(), load)];
  const runs = Array.from({ length: Number(options.runs) }, () => jobs.map(({ run }) => run()));
  if (other && digest(jobs[0].output, true) !== digest(jobs[1].output, true))
    throw new Error(`${call} and ${other} differ`);
  const least = (side) => Math.min(...runs.map((pair) => pair[side]));
  return [0, 1].map((side) => Math.round((least(side) * 1e9) / Number(options.rows)));
}

function table(title, otherTitle, pairs) {
  if (pairs.length === 0) return;
  console.log(`\n| ${title} | ns a row | ${otherTitle} | More |\n| --- | --- | --- | --- |`);
  for (const [call, other] of pairs) {
    const [a, b] = compare(call, other);
    console.log(`| \`${call}\` | ${a} | ${b} | ${a - b} |`);
  }
}

for (const [family, calls] of Object.entries(FAMILIES)) {
  const wanted = calls.filter((call) => isWanted(family) || isWanted(call));
  table(
    family,
    "Storing its arguments",
    wanted.map((call) => [call]),
  );
}
table(
  "TypeScript",
  "Inline",
  USER_FUNCTIONS.filter(([call]) => isWanted("TypeScript") || isWanted(call)),
);
