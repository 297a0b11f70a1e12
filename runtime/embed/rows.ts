import type { Written } from "../execute/contracts.js";
import type { Job } from "../execute/job.js";
import { withBackticksIn } from "../execute/params.js";
import { serveDriver, workerRole } from "../execute/worker.js";
import type { Plain } from "../values/plain.js";
import { decoderFor, encodingPort } from "./blocks.js";
import { withInputs } from "./inputs.js";
import { preparation, select } from "./select.js";
import { itemsOf, sentBy } from "./streams.js";
import { refuseUnknownOptions } from "./known-options.js";
import type { AnyOptions, RowsFunction } from "./types.js";

/** A module's `rows`. In a worker thread that was started for it, it starts taking tasks. */
export function rowsOf<Given, Inputs, Outputs>(job: Job): RowsFunction<Given, Inputs, Outputs> {
  const role = workerRole();
  if (role?.rowsOf !== undefined) {
    const steps = job.stepsFor(role.params);
    const portFor = (output: Written) => encodingPort(output, () => undefined);
    serveDriver([select(steps, role.rowsOf, portFor).batch], role.pages);
  }

  function blocksFor(alias: string, options: AnyOptions): AsyncGenerator<Plain[]> {
    refuseUnknownOptions(options);
    return sentBy<Plain[]>(async (send, signal) => {
      const params = withBackticksIn(options.cwd, () =>
        job.parameters.resolve(options.params, true),
      );
      const script = job.stepsFor(params);
      const { before, batch } = select(script, alias, (output) => {
        const decode = decoderFor(output);
        return encodingPort(output, (block) => send(decode(block)));
      });
      const [wanted] = withInputs([batch], script, options.inputs);
      const steps = [preparation(before, wanted, alias), wanted];
      await job.perform(steps, { params, rowsOf: alias }, { ...options, signal });
    }, options.signal);
  }
  const rows = (alias: string, options: AnyOptions = {}) =>
    itemsOf(() => blocksFor(alias, options), options.signal);
  return rows as RowsFunction<Given, Inputs, Outputs>;
}
