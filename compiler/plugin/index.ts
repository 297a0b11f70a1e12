// Lets an application import a script: `import { run } from "./etl.pig"`.
import { createUnplugin, type UnpluginMessage } from "unplugin";
import { PigError } from "../../runtime/errors.js";
import { configFor } from "../config.js";
import { plan, type PlanOptions } from "../compile.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { renderDiagnostic } from "../diagnostics/render.js";
import { bundleWorker } from "../emit/bundle.js";
import { declarationFile, declarationsBeside, writeIfChanged } from "../emit/files.js";
import { finishedModule } from "../emit/finish.js";
import type { Program } from "../emit/module.js";

const paths = process.getBuiltinModule("node:path");

type Shared =
  | "params"
  | "paramFiles"
  | "paramTypes"
  | "schemas"
  | "mounts"
  | "settings"
  | "bindings"
  | "strict"
  | "stats";

export interface PluginOptions extends Pick<PlanOptions, Shared> {
  /** False doesn't write `etl.d.pig.ts` beside each `etl.pig`. */
  readonly types?: boolean;
  /** False leaves out the code for worker threads, which is about half of a module's size. */
  readonly threads?: boolean;
}

function messageFor(diagnostics: readonly Diagnostic[]): UnpluginMessage {
  const [{ place }] = diagnostics;
  const message = diagnostics.map(renderDiagnostic).join("\n");
  if (!place) return { message };
  return { message, loc: { file: place.file, line: place.line, column: place.column - 1 } };
}

/** The module's functions may import what only the application's own bundler can find. */
async function workerUrlFor(program: Program, warn: (message: string) => void) {
  try {
    return JSON.stringify(await bundleWorker(program));
  } catch (error) {
    if (!(error instanceof PigError)) throw error;
    warn(`${error.message}. It will run on one thread`);
    return "undefined";
  }
}

const plugin = createUnplugin((options: PluginOptions | undefined = {}, { framework }) => ({
  name: "pigc",
  load: {
    filter: { id: /\.pig$/ },
    async handler(file) {
      const config = configFor(file);
      const { program, diagnostics, dependencies } = await plan(paths.relative("", file), {
        ...options,
        mounts: { ...config.mounts, ...options.mounts },
        bindings: { ...config.bindings, ...options.bindings },
      });
      for (const watched of [file, ...dependencies]) this.addWatchFile(watched);
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      for (const warning of diagnostics)
        if (!errors.includes(warning)) this.warn(messageFor([warning]));
      if (!program) {
        this.error(messageFor(errors));
        // Some bundlers go on after an error, and would read the script as JavaScript.
        return `throw new Error(${JSON.stringify(`${paths.basename(file)} has errors`)});
export let run, rows;`;
      }
      if (options.types !== false)
        writeIfChanged(await declarationFile(program, declarationsBeside(file)));
      const workerUrl =
        options.threads === false
          ? "undefined"
          : await workerUrlFor(program, (text) => this.warn(text));
      const { code, map } = await finishedModule(program, {
        language: "javascript",
        format: false,
        workerUrl,
      });
      if (framework !== "webpack" && framework !== "rspack") return { code, map };
      // These don't look for a map's sources beside its file.
      const sources = map.sources.map((source) => paths.join(program.folder, source));
      return { code, map: { ...map, sources } };
    },
  },
}));

export default plugin;
