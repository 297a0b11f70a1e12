// The compiler's driver: from a script's text to a module's code.
import { type AnalyzeOptions, Analysis } from "./analyze/analysis.js";
import { analyze } from "./analyze/index.js";
import type { Entry } from "./analyze/outline.js";
import { type Diagnostic, Diagnostics } from "./diagnostics/diagnostic.js";
import type { SourceFile } from "./diagnostics/span.js";
import { finishedModule, type FinishOptions } from "./emit/finish.js";
import type { Program } from "./emit/module.js";
import type { SourceMap } from "./emit/source-map.js";
import { withCounters } from "./inspect/probes.js";
import { optimize } from "./optimize/index.js";
import type { Step } from "./plan/nodes.js";
import { type PreprocessOptions, Preprocessor } from "./preprocess/index.js";
import { type NumberKind, OpenParameters } from "./preprocess/parameters.js";
import { readSource, sourceFile } from "./preprocess/read-source.js";
import type { MissingUse } from "./udf/missing-classes.js";

const paths = process.getBuiltinModule("node:path");

export interface PlanOptions extends PreprocessOptions, AnalyzeOptions {
  /** The script's text. By default it is read from its path. */
  readonly source?: string;
  /** The types of parameters that stand for numbers and have no `%default`. */
  readonly paramTypes?: Readonly<Record<string, NumberKind>>;
  /**
   * Gives every parameter its value now, as Pig does: commands in backticks are run, and a parameter
   * without a value is an error. By default both are left to the module.
   */
  readonly resolveParams?: boolean;
  /** False leaves the plan as the script wrote it. The results are the same. */
  readonly optimize?: boolean;
  /** Makes the module count the rows of each statement, for a run with `stats`. */
  readonly stats?: boolean;
}

export interface Planned {
  /** Null if the script has errors. */
  readonly program: Program | null;
  readonly outline: readonly Entry[];
  /** Gives the statements with parameters and macros expanded. Null if that failed. */
  readonly expandedText: (() => string) | null;
  readonly diagnostics: readonly Diagnostic[];
  /** The absolute paths of the files that the result depends on, apart from the script. */
  readonly dependencies: readonly string[];
  /** Empty unless the options ask for them. */
  readonly missing: readonly MissingUse[];
}

/** Makes analyzed steps ready to be emitted. */
export function programOf(
  path: string,
  steps: readonly Step[],
  outline: readonly Entry[],
  options: PlanOptions,
): Program {
  const finished = (written: Step): Step => {
    const step = options.stats ? withCounters(written, outline) : written;
    return step.kind === "batch" && options.optimize !== false
      ? { ...step, outputs: optimize(step.outputs) }
      : step;
  };
  return {
    name: paths.basename(path),
    folder: paths.resolve(options.cwd ?? "", path, ".."),
    text: "",
    steps: steps.map(finished),
    parameters: [],
  };
}

export const inspect: Analysis["inspect"] = async (command, analysis) =>
  (await import("./inspect/commands.js")).analyzeInspection(command, analysis, plan);

/** Checks a script and makes its plan. Nothing is run, unless `resolveParams` says so. */
export async function plan(path: string, options: PlanOptions = {}): Promise<Planned> {
  const fixed = new Set<string>();
  let script: SourceFile | undefined;
  // A pass that finds a parameter standing for syntax starts again with that parameter's default.
  for (;;) {
    const diagnostics = new Diagnostics();
    const open = new OpenParameters(fixed, options.paramTypes ?? {});
    const preprocessor = new Preprocessor(options, open, diagnostics);
    const fixedBefore = fixed.size;
    const analysis = new Analysis(options, path, open, diagnostics, inspect);
    const outline = analysis.outline.entries;
    let steps: Step[] = [];
    let expandedText: Planned["expandedText"] = null;
    try {
      script ??=
        options.source === undefined
          ? readSource(path, paths.resolve(options.cwd ?? "", path), null)
          : sourceFile(path, options.source);
      const statements = preprocessor.run(script, !options.resolveParams);
      preprocessor.warnOfMisspelledParameters();
      expandedText = () =>
        statements.map(({ source, start, end }) => `${source.text.slice(start, end)}\n`).join("");
      steps = await analyze(statements, analysis);
      const isIdle = steps.length === 0 && outline.length > 0 && !diagnostics.hasErrors;
      if (options.resolveParams && isIdle) diagnostics.warn("nothing-to-run", null);
      for (const alias of analysis.unusedSchemas) diagnostics.warn("unused-schema", null, alias);
    } catch (error) {
      diagnostics.record(error);
    }
    if (fixed.size > fixedBefore) continue;
    const program = diagnostics.hasErrors
      ? null
      : {
          ...programOf(path, steps, outline, options),
          text: script?.text ?? "",
          parameters: [...open.byName.values()],
        };
    return {
      program,
      outline,
      expandedText,
      diagnostics: diagnostics.all,
      dependencies: [...preprocessor.filesRead, ...analysis.userCode.filesRead],
      missing: analysis.userCode.missing.uses,
    };
  }
}

export interface CompileOptions extends PlanOptions, FinishOptions {}

export interface Compiled extends Pick<Planned, "diagnostics" | "dependencies"> {
  /** Null if the script has errors. */
  readonly code: string | null;
  /** Leads from the code's lines to the script's statements. */
  readonly map: SourceMap | null;
}

/** Compiles a script to a module. */
export async function compile(path: string, options: CompileOptions = {}): Promise<Compiled> {
  const { program, diagnostics, dependencies } = await plan(path, options);
  const module = program ? await finishedModule(program, options) : { code: null, map: null };
  return { ...module, diagnostics, dependencies };
}
