import type { Run } from "./run.js";
import type { Stage } from "./stage.js";

export interface Progress {
  /** The name of the running stage's function in the module. */
  readonly stage: string;
  /** It is stage `number` of `stages`, from 1. */
  readonly number: number;
  readonly stages: number;
  /** How much of its input the stage has read on all threads, from 0 to 1. It is 1 only at its end. */
  readonly fraction: number;
}

export interface StageStats {
  readonly stage: string;
  readonly seconds: number;
  readonly spilledBytes: number;
}

export interface StatementStats {
  /** As `file.pig:line`. */
  readonly statement: string;
  /** Its alias and operator, as in `bulk = FILTER`. */
  readonly title: string;
  /** For each relation that it reads by name. */
  readonly rowsIn: readonly number[];
  readonly rowsOut: number;
}

export interface Stats {
  /** Empty unless the module was compiled with `--stats`. */
  readonly statements: readonly StatementStats[];
  readonly stages: readonly StageStats[];
}

/** Runs a stage after its input's preparation, tells of its progress, and notes its time. */
export async function monitored(stage: Stage, run: Run): Promise<void> {
  const { pages, stageStats } = run;
  const { spilledBytes, bytesRead } = pages;
  const { preparation } = stage.input;
  const [name, start, size] = [stage.code.name, Date.now(), stage.input.size() + 1];
  const stages = run.stages.filter(({ input }) => !input.preparation).length;
  const tell = (fraction: number) =>
    run.options.onProgress?.({ stage: name, number: stageStats.length + 1, stages, fraction });
  const tick = () => tell(Math.min(0.99, (pages.bytesRead - bytesRead) / size));
  tell(0);
  const timer = setInterval(tick, 100);
  try {
    if (preparation) await run.execute(preparation);
    await run.execute(stage);
  } finally {
    clearInterval(timer);
    tell(1);
  }
  const seconds = (Date.now() - start) / 1000;
  stageStats.push({ stage: name, seconds, spilledBytes: pages.spilledBytes - spilledBytes });
}
