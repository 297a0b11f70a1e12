import type { Step } from "./contracts.js";
import type { Report, RunOptions } from "./options.js";
import { isOwnFile } from "./own-file.js";
import { Run } from "./run.js";
import { ThreadEngine, type WorkerEntry } from "./threads.js";
import { serveDriver, workerRole } from "./worker.js";

/** A module's own URL, or a place that its bundler made for workers to load. */
export type ModuleLocation = string | undefined | { readonly workerUrl: string };

export interface Job {
  /** Does what the script says. It rejects with a `PigError`, and never exits the process. */
  readonly run: (options?: RunOptions) => Promise<Report>;
}

function findEntry(location: ModuleLocation, params: unknown): WorkerEntry {
  if (typeof location === "object") return { url: location.workerUrl, params };
  if (location !== undefined && isOwnFile(location)) return { url: location, params };
  return {
    obstacle: "its module has been bundled with other code, which a worker would run again",
  };
}

/** Makes a script's steps into a module's exports. In a worker thread, it starts taking tasks. */
export function job(location: ModuleLocation, script: () => Step[]): Job {
  const role = workerRole();
  if (role) serveDriver(script(), role.pages);
  return {
    async run(options = {}) {
      const engineFor = (run: Run) => new ThreadEngine(run, () => findEntry(location, {}));
      return new Run(script(), options, engineFor).perform();
    },
  };
}
