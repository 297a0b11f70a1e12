import type { Worker } from "node:worker_threads";
import { messageOf, PigError } from "../errors.js";
import { localPaths } from "../files/paths.js";
import type { Engine, Finished, TaskConditions, TaskOrder, TaskOutcome } from "./contracts.js";
import { printWarning, type Run } from "./run.js";
import {
  claimTasks,
  type Recipe,
  Round,
  WORKER_ARGUMENT,
  type WorkerData,
  type WorkerReply,
} from "./worker.js";

/** With less input than this, a job is over before a worker has started. */
const PARALLEL_FROM = 8 * 2 ** 20;
const SMALLEST_TASK = 2 ** 20;
/** What the driver reads while a worker starts and warms up. */
const HEAD_START = 12 * 2 ** 20;

/** Threads never keep quite the same pace, so tasks this large leave a share for whoever ends first. */
const LARGE_TASK = 32 * 2 ** 20;
const TAIL = 1 / 8;

/** Under `rows`, tasks are this small and workers only a few ahead, since their rows may pile up. */
const PACED_TASK = 2 * 2 ** 20;

/** Where workers find the stage code, or why there is no such place. */
export type WorkerEntry = WorkerModule | { obstacle: string };

interface WorkerModule extends Recipe {
  readonly url: string;
}

/**
 * Runs tasks in the driver's thread and, when there is enough work, on worker threads beside it.
 * Whichever thread is free claims the next task, and a task's result doesn't depend on who ran it.
 */
export class ThreadEngine implements Engine {
  private workers?: Worker[];
  private workersAreWarm = false;
  private isPaced = false;
  private onOutcome?: (index: number, outcome: TaskOutcome) => void;
  private onCrash?: (error: PigError) => void;

  constructor(
    private readonly run: Run,
    private readonly findEntry: () => WorkerEntry,
  ) {}

  expect(bytes: number): void {
    if (this.workers || bytes < this.threshold() || this.run.threads === 1) return;
    const entry = this.findEntry();
    if ("obstacle" in entry) {
      this.workers = [];
      return this.explainOneThread(entry.obstacle);
    }
    this.isPaced = entry.rowsOf !== undefined;
    this.workers = Array.from({ length: this.run.threads - 1 }, () => this.start(entry));
  }

  /** `pigc.split.bytes` forces small splits, to try a script's parallel paths on little data. */
  private threshold(): number {
    return Number(this.run.settings.get("pigc.split.bytes")) || PARALLEL_FROM;
  }

  private start({ url, ...recipe }: WorkerModule): Worker {
    const threads = process.getBuiltinModule("node:worker_threads");
    const workerData: WorkerData = {
      application: localPaths.resolve(process.argv[1] ?? "main"),
      pigcWorker: { ...recipe, pages: this.run.pages.shared },
    };
    // The spill file outlives whichever thread happens to open it.
    const worker = new threads.Worker(new URL(url), {
      workerData,
      argv: [WORKER_ARGUMENT],
      trackUnmanagedFds: false,
    });
    let ready = false;
    let failure: unknown = "it exited";
    worker.on("message", (reply: WorkerReply) => {
      ready = true;
      if (reply !== "ready") this.onOutcome?.(reply.index, reply.outcome);
    });
    worker.on("error", (error) => (failure = error));
    worker.on("exit", () => {
      if (!this.workers?.includes(worker)) return;
      if (!ready) return this.explainOneThread(`a worker couldn't load it: ${messageOf(failure)}`);
      const message = `a worker thread died: ${messageOf(failure)}`;
      this.onCrash?.(new PigError({ code: "worker-died", message }));
    });
    return worker;
  }

  private explainOneThread(reason: string): void {
    this.explainOneThread = () => undefined;
    (this.run.options.onWarning ?? printWarning)({
      code: "one-thread",
      message: `this job runs on one thread, because ${reason}`,
      hint: "import the compiled module as a file of its own, or use --bundle or pigc/plugin",
      count: 1,
    });
  }

  shares(bytes: number, fewTasks: boolean): number[] {
    this.expect(bytes);
    if (!this.workers?.length || bytes < this.threshold() / 4) return [1];
    const threads = this.workers.length + 1;
    const smallest = Math.min(SMALLEST_TASK, this.threshold() / 8);
    const headStart = this.workersAreWarm ? 0 : Math.min(HEAD_START, bytes / 4);
    this.workersAreWarm = true;
    const shares = [];
    let left = bytes;
    if (fewTasks) {
      const count = Math.min(threads, Math.ceil(bytes / smallest));
      left = bytes > threads * LARGE_TASK ? bytes * TAIL : 0;
      const each = (bytes - left - headStart) / count;
      for (let i = 0; i < count; i++) shares.push((each + (i === 0 ? headStart : 0)) / bytes);
    }
    // Tasks get smaller towards the end, so that no thread is left working alone.
    while (left > 0) {
      const size = Math.min(
        left,
        this.isPaced ? PACED_TASK : Infinity,
        Math.max(smallest, bytes / threads / (fewTasks ? 32 : 64), left / threads / 2),
      );
      shares.push(size / bytes);
      left -= size;
    }
    return shares;
  }

  async execute(
    orders: readonly TaskOrder[],
    conditions: TaskConditions,
    accept: (outcome: Finished) => Promise<void>,
  ): Promise<void> {
    const { run } = this;
    const round = new Round();
    const lead = this.isPaced ? 2 * run.threads : orders.length;
    round.letReach(lead);
    const outcomes: (TaskOutcome | undefined)[] = [];
    let [finished, accepted] = [0, 0];
    let crash: PigError | undefined;
    let wake: () => void = () => undefined;
    const record = (index: number, outcome: TaskOutcome) => {
      outcomes[index] = outcome;
      finished++;
      wake();
    };
    const deliver = async () => {
      for (let next = outcomes[accepted]; next?.kind === "done"; next = outcomes[++accepted]) {
        if (!round.stopped) await accept(next);
        round.letReach(accepted + 1 + lead);
      }
    };
    const stop = () => round.stop();
    this.onOutcome = record;
    this.onCrash = (error) => {
      crash = error;
      stop();
      wake();
    };
    const settle = async () => {
      while (!crash && finished < round.claimed(orders.length)) {
        await new Promise<void>((resolve) => (wake = resolve));
      }
    };
    run.signal?.throwIfAborted();
    run.signal?.addEventListener("abort", stop);
    try {
      const request = { orders, conditions, state: round.state };
      if (orders.length > 1) for (const worker of this.workers ?? []) worker.postMessage(request);
      await claimTasks(request, { stages: run.stages, pages: run.pages, run }, async (...done) => {
        record(...done);
        await deliver();
      });
      await settle();
      await deliver();
    } finally {
      stop();
      await settle();
      run.signal?.removeEventListener("abort", stop);
    }
    run.signal?.throwIfAborted();
    const failure = outcomes.find((outcome) => outcome?.kind === "failed");
    if (failure) throw new PigError(failure.problem, { cause: failure.cause });
    if (crash) throw crash;
  }

  async close(): Promise<void> {
    const workers = this.workers?.splice(0) ?? [];
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
