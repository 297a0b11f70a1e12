// Times jobs beside DuckDB, whole process against whole process, and checks that their rows agree.
// npm run bench -- [JOB...] [--scale N] [--seed N] [--runs N] [--via bundle|run|module|rows] [--memory SIZE]
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { COMMAND, digest, here, home, inputFolder, median, textOption, timed } from "./common.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: textOption("1"),
    seed: textOption("1"),
    runs: textOption("3"),
    via: textOption("bundle"),
    memory: textOption(undefined),
  },
});
const data = inputFolder(options);
const [ours, theirs] = [path.join(home, "ours"), path.join(home, "theirs")];

/** The arguments for `node` that run a job, which has been compiled unless that is being timed too. */
function commandFor(script) {
  const parameter = ["-p", `OUT=${ours}`];
  const memory = options.memory ? ["--memory", options.memory] : [];
  if (options.via === "run") return [COMMAND, "run", script, ...parameter, ...memory];
  // A module finds `pigc/runtime` only from within the package.
  const file =
    options.via === "bundle" ? path.join(home, "job.mjs") : here("../../.scratch/job.mjs");
  const form = options.via === "bundle" ? ["--bundle"] : [];
  timed([COMMAND, "compile", script, ...parameter, "-o", file, ...form], { cwd: data });
  if (options.via === "bundle") return [file, ...memory];
  const use =
    options.via === "module"
      ? "await job.run();"
      : "let count = 0; for await (const row of job.rows('result')) count++; console.log(count);";
  fs.writeFileSync(here("../../.scratch/main.mjs"), `import * as job from "./job.mjs";\n${use}\n`);
  return [here("../../.scratch/main.mjs")];
}

function measure(name) {
  const [command, query] = [commandFor(here(`jobs/${name}.pig`)), here(`jobs/${name}.sql`)];
  const pairs = Array.from({ length: Number(options.runs) }, () => [
    timed(command, { cwd: data, output: ours }),
    timed([here("duckdb.js"), query, theirs], { cwd: data, output: theirs }),
  ]);
  const ordered = /ORDER BY [^()]*$/.test(fs.readFileSync(query, "utf8"));
  const expected = digest(theirs, ordered);
  const found =
    options.via === "rows" ? `${pairs[0][0].stdout.trim()} rows` : digest(ours, ordered);
  if (!expected.startsWith(found))
    throw new Error(`wrong result: ${found}, but DuckDB has ${expected}`);
  const [a, b] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].seconds)).toFixed(2));
  const ratio = median(pairs.map(([mine, peer]) => peer.seconds / mine.seconds));
  console.log(`| ${name} | ${a} | ${b} | ${ratio.toFixed(2)} |`);
  return ratio;
}

const all = fs.readdirSync(here("jobs")).flatMap((file) => /(.*)\.pig$/.exec(file)?.[1] ?? []);
console.log("| Job | pigc (s) | DuckDB (s) | Ratio |\n| --- | --- | --- | --- |");
const ratios = (positionals.length > 0 ? positionals : all).flatMap((name) => {
  try {
    return measure(name);
  } catch (error) {
    console.log(`| ${name} | failed: ${error.message} |`);
    process.exitCode = 1;
    return [];
  }
});
const mean = ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length);
console.log(
  `\nGeometric mean ${mean.toFixed(2)}, worst ${Math.min(...ratios).toFixed(2)}, over ${ratios.length} jobs.`,
);
