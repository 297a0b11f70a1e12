// One script that grows as statements are entered. Each addition is compiled to a module, and run.
import type { RunOptions } from "../../runtime/index.js";
import { runOnTerminal } from "../../runtime/execute/terminal.js";
import { Analysis } from "../analyze/analysis.js";
import { analyze } from "../analyze/index.js";
import type { Entry } from "../analyze/outline.js";
import { inspect, type PlanOptions, programOf } from "../compile.js";
import { type Diagnostic, Diagnostics } from "../diagnostics/diagnostic.js";
import { importProgram } from "../emit/import-module.js";
import { lastingPartOf } from "../inspect/lasting.js";
import type { Step } from "../plan/nodes.js";
import { Preprocessor } from "../preprocess/index.js";
import { OpenParameters } from "../preprocess/parameters.js";
import { sourceFile } from "../preprocess/read-source.js";

/** What messages call the script. */
const NAME = "grunt";

const changesFolder = (step: Step) => step.kind === "command" && step.callee !== "set";

export class Session {
  private readonly diagnostics = new Diagnostics();
  private readonly preprocessor: Preprocessor;
  private readonly analysis: Analysis;
  private readonly earlier: Step[] = [];

  constructor(private readonly options: PlanOptions) {
    const open = new OpenParameters(new Set(), {});
    this.preprocessor = new Preprocessor(options, open, this.diagnostics);
    this.analysis = new Analysis(options, NAME, open, this.diagnostics, inspect);
  }

  get outline(): readonly Entry[] {
    return this.analysis.outline.entries;
  }

  /** Checks statements that follow some lines. If one has a mistake, there are no steps. */
  async check(
    text: string,
    linesBefore: number,
  ): Promise<{ steps: Step[]; diagnostics: Diagnostic[] }> {
    // A `cd` that failed, or never ran, has led nowhere.
    this.analysis.steps.folderChanges = this.earlier.filter(changesFolder).length;
    let steps: Step[] = [];
    try {
      const script = { ...sourceFile(NAME, text), linesBefore };
      steps = await analyze(this.preprocessor.run(script, false), this.analysis);
    } catch (error) {
      this.diagnostics.record(error);
    }
    return { steps: this.diagnostics.hasErrors ? [] : steps, diagnostics: this.diagnostics.take() };
  }

  /** A SET or a `cd` ends a module, so that it lasts only if it has succeeded. */
  async perform(steps: readonly Step[], runOptions: RunOptions): Promise<void> {
    const { earlier, outline, options } = this;
    const waiting: Step[] = [];
    for (const step of steps) {
      const lasting = lastingPartOf(step);
      waiting.push(step);
      if (lasting.length === 0 && step !== steps.at(-1)) continue;
      const hasBatch = waiting.some(({ kind }) => kind === "batch");
      const program = programOf(NAME, [...earlier, ...waiting.splice(0)], outline, options);
      const { run } = await importProgram(program);
      await runOnTerminal(run, { ...runOptions, stats: runOptions.stats && hasBatch });
      earlier.push(...lasting);
    }
  }
}
