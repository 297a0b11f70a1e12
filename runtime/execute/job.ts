import type { Step } from "./contracts.js";
import type { Report, RunOptions } from "./options.js";
import { isOwnFile } from "./own-file.js";
import { type GivenParams, type ParameterDeclaration, Params } from "./params.js";
import { Run } from "./run.js";
import { ThreadEngine, type WorkerEntry } from "./threads.js";
import { serveDriver, workerRole } from "./worker.js";

/** A module's own URL, or a place that its bundler made for workers to load. */
export type ModuleLocation = string | undefined | { readonly workerUrl: string };

/** The options may be left out unless a parameter must be given. */
type Arguments<Given> = object extends Given
  ? [options?: RunOptions & { readonly params?: Given }]
  : [options: RunOptions & { readonly params: Given }];

export interface Job<Given = object> {
  /** Does what the script says. It rejects with a `PigError`, and never exits the process. */
  readonly run: (...options: Arguments<Given>) => Promise<Report>;
  readonly parameters: readonly ParameterDeclaration[];
}

function findEntry(location: ModuleLocation, { values }: Params): WorkerEntry {
  if (typeof location === "object") return { url: location.workerUrl, params: values };
  if (location !== undefined && isOwnFile(location)) return { url: location, params: values };
  return {
    obstacle: "its module has been bundled with other code, which a worker would run again",
  };
}

/** Makes a script's steps into a module's exports. In a worker thread, it starts taking tasks. */
export function job<Given = object>(
  location: ModuleLocation,
  script: (params: Params) => Step[],
  parameters: readonly ParameterDeclaration[] = [],
): Job<Given> {
  const role = workerRole();
  if (role) serveDriver(script(new Params(parameters, role.params)), role.pages);
  return {
    parameters,
    async run(...[options]) {
      const params = Params.resolve(parameters, options?.params as GivenParams | undefined);
      const engineFor = (run: Run) => new ThreadEngine(run, () => findEntry(location, params));
      return new Run(script(params), options ?? {}, engineFor).perform();
    },
  };
}
