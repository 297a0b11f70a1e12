import type { RunOptions } from "../../runtime/index.js";
import { onSpark } from "../../runtime/spark/index.js";
import { bundleCommand } from "../emit/bundle.js";
import type { Program } from "../emit/module.js";

/** The module in memory drives the job, and a bundle of the same program travels to the executors. */
export async function sparkOptions(
  program: Program,
  options: RunOptions,
  submit: string[],
): Promise<RunOptions> {
  const { code } = await bundleCommand(program, "job.mjs", { linkAll: true, spark: true });
  return onSpark(code, options, submit);
}
