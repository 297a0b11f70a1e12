import type { Job } from "../execute/job.js";
import type { Report } from "../execute/options.js";
import { withBackticksIn } from "../execute/params.js";
import { withInputs } from "./inputs.js";
import { refuseUnknownOptions } from "./known-options.js";
import type { AnyOptions, RunFunction } from "./types.js";

/** A module's `run`. */
export function runOf<Given, Inputs>(job: Job): RunFunction<Given, Inputs> {
  async function run(options: AnyOptions = {}): Promise<Report> {
    refuseUnknownOptions(options);
    const params = withBackticksIn(options.cwd, () => job.parameters.resolve(options.params));
    const steps = job.stepsFor(params);
    return job.perform(withInputs(steps, steps, options.inputs), { params }, options);
  }
  return run as RunFunction<Given, Inputs>;
}
