import type { Step } from "./contracts.js";
import type { Report, RunOptions } from "./options.js";
import { isOwnFile } from "./own-file.js";
import { type ParameterDeclaration, Params } from "./params.js";
import { Run } from "./run.js";
import { ThreadEngine, type WorkerEntry } from "./threads.js";
import { type Recipe, serveDriver, workerRole } from "./worker.js";

/** A module's own URL, or a place that its bundler made for workers to load. */
export type ModuleLocation = string | undefined | { readonly workerUrl: string | undefined };

/** A compiled script. Its module's exports, or a bundle's command, are made from this. */
export interface Job {
  readonly parameters: readonly ParameterDeclaration[];
  readonly script: (params: Params) => Step[];
  perform(steps: readonly Step[], recipe: Recipe, options: RunOptions): Promise<Report>;
}

function findEntry(location: ModuleLocation, recipe: Recipe): WorkerEntry {
  if (typeof location === "object") {
    const url = location.workerUrl;
    return url ? { url, ...recipe } : { obstacle: "it was built without the code for workers" };
  }
  if (location !== undefined && isOwnFile(location)) return { url: location, ...recipe };
  return {
    obstacle: "its module has been bundled with other code, which a worker would run again",
  };
}

/** In a worker thread, this starts taking tasks. */
export function job(
  location: ModuleLocation,
  script: Job["script"],
  parameters: Job["parameters"] = [],
): Job {
  const role = workerRole();
  if (role && role.rowsOf === undefined)
    serveDriver(script(new Params(parameters, role.params)), role.pages);
  return {
    parameters,
    script,
    perform(steps, recipe, options) {
      const engineFor = (run: Run) =>
        options.engine?.(run, recipe.params) ??
        new ThreadEngine(run, () => findEntry(location, recipe));
      return new Run(steps, options, engineFor).perform();
    },
  };
}
