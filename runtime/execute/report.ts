import { problemOf } from "../errors.js";
import type { Report } from "./options.js";

/** Does `--report`: the file gets the run's report as JSON, or `{ error }` if the run fails. */
export async function reportedTo(file: string | undefined, run: () => Promise<Report>) {
  if (file === undefined) return run();
  const { writeFileSync } = process.getBuiltinModule("node:fs");
  const write = (value: object) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
  // This finds a wrong path before the work is done, and stays if the process is killed.
  write({ error: { code: "unfinished", message: "the run has not ended" } });
  const report = await run().catch((error) => {
    write({ error: problemOf(error) });
    throw error;
  });
  write(report);
  return report;
}
