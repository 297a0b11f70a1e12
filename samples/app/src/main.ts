import { PigError } from "pigc/runtime";
import { run } from "./top-pages.pig";

const [INPUT = "visits.tsv", OUTPUT = "out", top = "3"] = process.argv.slice(2);
console.log(`Ranking the pages in ${INPUT}`);
try {
  const { outputs } = await run({ params: { INPUT, OUTPUT, TOP: Number(top) }, threads: 2 });
  for (const { rows, path } of outputs) console.log(`Wrote ${rows} rows to ${path}`);
} catch (error) {
  if (!(error instanceof PigError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
