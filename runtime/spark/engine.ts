import { fail, quote } from "../errors.js";
import type { Engine, Finished, TaskConditions, TaskOrder } from "../execute/contracts.js";
import { memoryBudget } from "../execute/options.js";
import type { Run } from "../execute/run.js";
import type { Stage } from "../execute/stage.js";
import { inParallel } from "../files/remote/s3-bucket.js";
import { moveContents } from "./attempts.js";
import type { Cluster, StageRequest } from "./cluster.js";
import { type Assignment, blocksIn, type Delivery, stageThatMade } from "./messages.js";

const SPLIT_BYTES = 64 * 2 ** 20;
/** The driver keeps track of every task's blocks, so beyond this the tasks grow instead. */
const MOST_TASKS = 20_000;

function stagesThatMade(names: readonly string[]): number[] {
  return [...new Set(names.map(stageThatMade))];
}

/** A split's blocks are shuffled to its task. Those in setups are small and common, and broadcast. */
function routesOf(orders: readonly TaskOrder[]): Pick<StageRequest, "shuffled" | "shared"> {
  const readers: Record<string, number[]> = {};
  const common = new Set<string>();
  for (const [task, { split, setups }] of orders.entries()) {
    for (const { name } of blocksIn(split)) (readers[name] ??= []).push(task);
    for (const { name } of blocksIn(setups)) common.add(name);
  }
  return {
    shuffled: { readers, stages: stagesThatMade(Object.keys(readers)) },
    shared: { names: [...common], stages: stagesThatMade([...common]) },
  };
}

/** Runs each stage as a Spark job. The driver sees the blocks' names and sizes, and not their bytes. */
export class SparkEngine implements Engine {
  private readonly bundle: string;

  constructor(
    private readonly run: Run,
    private readonly params: Map<string, string>,
    private readonly cluster: Cluster,
    /** The code that serves this job's tasks. */
    bundle: string,
    readonly close: Engine["close"],
  ) {
    this.bundle = cluster.saveBundle(bundle);
  }

  expect(): void {}

  shares(bytes: number, _fewTasks: boolean, stage: Stage): number[] {
    const splitBytes = Number(this.run.settings.get("pigc.split.bytes")) || SPLIT_BYTES;
    const wanted = this.partitionsAskedFor(stage) ?? Math.ceil(bytes / splitBytes);
    const count = Math.max(1, Math.min(MOST_TASKS, wanted));
    return Array<number>(count).fill(1 / count);
  }

  private partitionsAskedFor(stage: Stage): number | undefined {
    const { stages, settings } = this.run;
    const { input, parallel } = stages.find(({ input }) => input.preparation === stage) ?? stage;
    const isShuffle = stages.some(({ ports }) => ports.some(({ feeds }) => feeds === input));
    const text = parallel ?? settings.get("default_parallel");
    if (!isShuffle || text === undefined) return undefined;
    if (!/^-?\d+$/.test(text)) fail("bad-setting", `${quote(text)} is not a number of partitions`);
    // As in Pig, -1 leaves the choice to the engine.
    return Number(text) > 0 ? Number(text) : undefined;
  }

  async execute(
    orders: readonly TaskOrder[],
    conditions: TaskConditions,
    accept: (outcome: Finished) => Promise<void>,
  ): Promise<void> {
    if (orders.length === 0) return;
    const { run, cluster } = this;
    const stop = () => void cluster.stop();
    run.signal?.throwIfAborted();
    run.signal?.addEventListener("abort", stop);
    try {
      const attemptFolders: [own: string, output: string][] = [];
      for await (const bytes of cluster.runStage(this.requestFor(orders, conditions))) {
        const delivery = process.getBuiltinModule("node:v8").deserialize(bytes) as Delivery;
        attemptFolders.push(...delivery.folders);
        await accept(this.withPrintedBlocks(delivery));
      }
      await inParallel(attemptFolders, ([own, output]) =>
        moveContents(own, output, run.locations.filesAt(output)),
      );
    } finally {
      run.signal?.removeEventListener("abort", stop);
      if (run.signal?.aborted) await cluster.stop();
    }
  }

  private requestFor(orders: readonly TaskOrder[], conditions: TaskConditions): StageRequest {
    const { run, bundle } = this;
    const common: Omit<Assignment, "order"> = {
      conditions,
      params: this.params,
      stage: this.cluster.nextStage(),
      pageMemory: memoryBudget(run.options.memory) / 2,
      timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
    };
    const { serialize } = process.getBuiltinModule("node:v8");
    return {
      stage: common.stage,
      title: run.stages[orders[0].stage].code.name || "ranges",
      node: run.settings.get("pigc.spark.node") ?? "node",
      bundle,
      orders: orders.map((order) => serialize({ ...common, order }).toString("base64")),
      ...routesOf(orders),
    };
  }

  private withPrintedBlocks({ outcome, printed }: Delivery): Finished {
    const { pages } = this.run;
    const blocks = [...blocksIn(outcome.results)].filter((block) => block.forDriver);
    for (const [i, block] of blocks.entries()) Object.assign(block, pages.put(printed[i]));
    return outcome;
  }

  endBatch(): void {
    this.cluster.endBatch();
  }
}
