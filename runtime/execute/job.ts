import type { Step } from "./contracts.js";
import type { Report, RunOptions } from "./options.js";
import { NO_PARAMETERS, type Parameters, type Params } from "./params.js";
import { Run } from "./run.js";
import { ThreadEngine, type WorkerEntry } from "./threads.js";
import { type Recipe, serveDriver, workerRole } from "./worker.js";

/** What workers can load to get a module's stages, or why there is nothing. */
export interface ModuleLocation {
  readonly workerUrl: string | undefined;
  readonly obstacle?: string;
}

/** A compiled script. Its module's exports, or a bundle's command, are made from this. */
export interface Job {
  readonly parameters: Parameters;
  /** Makes the steps anew, for one run. */
  stepsFor(params: Recipe["params"]): Step[];
  perform(steps: readonly Step[], recipe: Recipe, options: RunOptions): Promise<Report>;
}

function findEntry({ workerUrl: url, obstacle }: ModuleLocation, recipe: Recipe): WorkerEntry {
  return url
    ? { url, ...recipe }
    : { obstacle: obstacle ?? "it was built without code for workers" };
}

/** In a worker thread, this starts taking tasks. */
export function job(
  location: ModuleLocation,
  script: (params: Params) => Step[],
  parameters = NO_PARAMETERS,
): Job {
  const stepsFor: Job["stepsFor"] = (values) => script(parameters.withValues(values));
  const role = workerRole();
  if (role && role.rowsOf === undefined) serveDriver(stepsFor(role.params), role.pages);
  return {
    parameters,
    stepsFor,
    perform(steps, recipe, options) {
      const engineFor = (run: Run) =>
        options.engine?.(run, recipe.params) ??
        new ThreadEngine(run, () => findEntry(location, recipe));
      return new Run(steps, options, engineFor).perform();
    },
  };
}
