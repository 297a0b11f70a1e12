import { abortedBy, locate, PigError, type Problem, problemOf, renderProblem } from "../errors.js";
import { countLinesBefore } from "../files/line-numbers.js";
import { Locations } from "../files/locations.js";
import { releaseHeap } from "../kernel/heap.js";
import { PageStore } from "./page-store.js";
import { type Warning, Warnings } from "../warnings.js";
import type { Engine, Port, Step, Task } from "./contracts.js";
import type { StageStats, StatementStats } from "./monitor.js";
import {
  memoryBudget,
  type OutputReport,
  type Printer,
  type Report,
  type RunOptions,
} from "./options.js";
import { threadCount } from "./options.js";
import type { Stage } from "./stage.js";
import { spaceOfStage } from "./task.js";

/** Larger tables gain nothing, and a fixed size keeps results the same from machine to machine. */
const MOST_TASK_MEMORY = 256 * 2 ** 20;

/** The stages of a script, in the order by which task orders name them. */
export function stagesOf(steps: readonly Step[]): Stage[] {
  return steps.flatMap((step) => step.stages ?? []);
}

/** The driver of one run of a script. */
export class Run {
  readonly stages: readonly Stage[];
  readonly threads: number;
  readonly pages: PageStore;
  readonly taskMemory: number;
  readonly locations: Locations;
  readonly settings: Map<string, string>;
  readonly warnings: Warnings;
  readonly outputs: OutputReport[] = [];
  /** By their place in the script, with gaps for those that haven't run. */
  readonly statementStats: StatementStats[] = [];
  readonly stageStats: StageStats[] = [];
  readonly signal?: AbortSignal;
  readonly engine: Engine;
  private readonly seed: number;
  private readonly startTime = Date.now();
  private readonly writers = new Map<object, number>();
  private tasksMade = 0;

  constructor(
    private readonly steps: readonly Step[],
    readonly options: RunOptions,
    makeEngine: (run: Run) => Engine,
  ) {
    const memory = memoryBudget(options.memory);
    this.stages = stagesOf(steps);
    this.threads = threadCount(options.threads);
    this.taskMemory = Math.min(MOST_TASK_MEMORY, memory / 8 / this.threads);
    this.settings = new Map(Object.entries(options.settings ?? {}));
    this.locations = new Locations(options.cwd ?? ".", options.mounts ?? {}, this.settings);
    this.warnings = new Warnings(options.strict ?? false);
    this.signal = options.signal;
    this.seed = options.seed ?? Math.floor(Math.random() * 2 ** 53);
    this.pages = PageStore.create(memory / 2);
    this.engine = makeEngine(this);
  }

  async perform(): Promise<Report> {
    const warnings: Warning[] = [];
    try {
      for (const step of this.steps) {
        this.signal?.throwIfAborted();
        await step.perform(this);
        // The next step may move or remove the files whose lines are to be counted.
        await this.collectWarnings(warnings);
      }
      const stats = { statements: this.statementStats.flat(), stages: this.stageStats };
      return { outputs: this.outputs, warnings, ...(this.options.stats && { stats }) };
    } catch (error) {
      if (this.signal?.aborted) throw abortedBy(this.signal);
      const { cause } = locate(error);
      throw new PigError(await withLineNumber(problemOf(error), this), { cause });
    } finally {
      await this.engine.close();
      this.pages.close();
      spaceOfStage(this.pages, null);
      await this.collectWarnings(warnings);
      releaseHeap();
      for (const warning of warnings) (this.options.onWarning ?? printWarning)(warning);
    }
  }

  private async collectWarnings(into: Warning[]): Promise<void> {
    for (const warning of this.warnings.byKey.values()) {
      const placed = await withLineNumber(warning, this);
      // Two batches that read one file find the same faults in it.
      if (!into.some((known) => JSON.stringify(known) === JSON.stringify(placed)))
        into.push(placed);
    }
    this.warnings.byKey.clear();
  }

  /** Resolves when the bytes have been written, so that they can be reused. */
  print(bytes: Uint8Array, other?: Printer): Promise<void> {
    const printer = other ?? this.options.stdout ?? process.stdout;
    return new Promise((resolve, reject) => {
      printer.write(bytes, (error) => {
        if (!error) return resolve();
        // Standard output also emits the error, which would end the process.
        if (!other) process.stdout.once("error", () => undefined);
        const closed = !other && (error as NodeJS.ErrnoException).code === "EPIPE";
        const hint = this.hasFilesToStore() ? "the script's STOREs didn't all finish" : undefined;
        const code = closed && !hint ? "output-closed" : "file-error";
        reject(
          new PigError({ code, message: `can't print: ${error.message}`, hint }, { cause: error }),
        );
      });
    });
  }

  private hasFilesToStore(): boolean {
    return this.stages.some(({ ports }) => ports.some((port) => port.isUnpublished?.()));
  }

  countWriters(port: Port, change: number): void {
    for (const target of new Set([port, port.feeds ?? port])) {
      this.writers.set(target, (this.writers.get(target) ?? 0) + change);
    }
  }

  /** Whether every stage that writes to an input or a port has finished. */
  isComplete(target: object): boolean {
    return !this.writers.get(target);
  }

  /** Whether the scalars that a stage uses are known. */
  canRun(stage: Stage): boolean {
    return stage.ports.every((port) => !port.needs || this.isComplete(port.needs));
  }

  /** A task without input, for a port that must write something even if no rows reach it. */
  idleTask(): Task {
    const { seed, startTime, settings, pages, warnings, taskMemory: memory } = this;
    const space = spaceOfStage(pages, null);
    const own = { pages, space, stageSpace: space, warnings, run: this };
    return { id: 0, seed, startTime, settings, memory, ...own };
  }

  async execute(stage: Stage): Promise<void> {
    const shares = this.engine.shares(stage.input.size(), stage.prefersFewTasks(this), stage);
    const index = this.stages.indexOf(stage);
    const orders = stage.input
      .split(shares, this)
      .map((split) => ({ id: this.tasksMade++, stage: index, split, setups: stage.setUp(this) }));
    const { seed, startTime, settings, taskMemory: memory } = this;
    const conditions = { seed, startTime, settings, memory, strict: this.options.strict ?? false };
    await this.engine.execute(orders, conditions, async ({ results, warnings }) => {
      for (const [key, warning] of warnings) this.warnings.add(key, warning, warning.count);
      await stage.accept(results, this);
    });
  }
}

async function withLineNumber<P extends Problem>(problem: P, { locations }: Run): Promise<P> {
  if (!problem.input) return problem;
  const { file, line } = problem.input;
  // If the file can't be read any more, the problem is still worth telling.
  const before = await countLinesBefore(problem.input, locations).catch(() => undefined);
  return { ...problem, input: before === undefined ? undefined : { file, line: line + before } };
}

export function printWarning(warning: Warning): void {
  process.stderr.write(renderProblem("warning", warning, warning.count));
}
