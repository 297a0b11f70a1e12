// Times jobs beside Spark SQL on the same two executors, and checks that their rows agree. Each run is a
// whole application. It needs test/services/install.sh, and Linux's `perf` to add up all processes' CPU.
// npm run bench:spark -- [JOB...] [--scale N] [--seed N] [--runs N]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { sparkEnvironment, TWO_EXECUTORS } from "../services/spark.js";
import { COMMAND, digest, here, home, inputFolder, median } from "./common.js";

const one = { type: "string", default: "1" };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: one, seed: one, runs: one },
});
const data = inputFolder(options);
const env = { ...process.env, ...sparkEnvironment() };
const inHome = (name) => path.join(home, `spark-${name}`);
const [bundle, ours, theirs, counters] = ["job.mjs", "ours", "theirs", "counters"].map(inHome);

/** Gives the seconds of wall time and of CPU time. */
function timed(command, output) {
  fs.rmSync(output, { recursive: true, force: true });
  const start = performance.now();
  const perf = ["stat", "-x,", "-e", "task-clock", "-o", counters, "--"];
  execFileSync("perf", [...perf, ...command], {
    cwd: data,
    env,
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });
  const [milliseconds] = /^[\d.]+(?=,msec)/m.exec(fs.readFileSync(counters, "utf8"));
  return [(performance.now() - start) / 1000, milliseconds / 1000];
}

function measure(name) {
  const compile = ["compile", here(`jobs/${name}.pig`), "--bundle", "--engine", "spark"];
  execFileSync(process.execPath, [COMMAND, ...compile, "-p", `OUT=${ours}`, "-o", bundle]);
  const submit = path.join(env.SPARK_HOME, "bin/spark-submit");
  const pairs = Array.from({ length: Number(options.runs) }, () => [
    timed([process.execPath, bundle, "--engine", "spark", "--", ...TWO_EXECUTORS], ours),
    timed([submit, ...TWO_EXECUTORS, here("spark-sql.py"), name, data, theirs], theirs),
  ]);
  const [found, expected] = [ours, theirs].map((folder) => digest(folder, name === "order"));
  if (found !== expected) throw new Error(`${name} gave ${found}, but Spark SQL has ${expected}`);
  const cells = [0, 1].flatMap((clock) => {
    const [a, b] = [0, 1].map((side) => median(pairs.map((pair) => pair[side][clock])));
    return [a.toFixed(1), b.toFixed(1), (b / a).toFixed(2)];
  });
  console.log(`| ${[name, ...cells, os.loadavg()[0].toFixed(1)].join(" | ")} |`);
}

console.log(
  "| Job | pigc (s) | Spark SQL (s) | Ratio | pigc CPU (s) | Spark SQL CPU (s) | Ratio | Load |",
);
console.log(`|${" --- |".repeat(8)}`);
const names = positionals.length > 0 ? positionals : ["word-count", "join-large", "order"];
for (const name of names) measure(name);
