import { PageStore, type SharedPages } from "./page-store.js";
import type { Step, TaskConditions, TaskOrder, TaskOutcome } from "./contracts.js";
import { stagesOf } from "./run.js";
import { runTask, type TaskHost } from "./task.js";

/** What a worker needs to build the same stages as its driver. */
export interface Recipe {
  readonly params: Map<string, string>;
  /** The alias, if the run is for `rows`. */
  readonly rowsOf?: string;
}

export interface WorkerData {
  /** A file from which a worker that has no file of its own can find packages. */
  readonly application: string;
  readonly pigcWorker: Recipe & { readonly pages: SharedPages };
}

export interface RoundRequest {
  readonly orders: readonly TaskOrder[];
  readonly conditions: TaskConditions;
  readonly state: Int32Array;
}

export type WorkerReply = "ready" | { readonly index: number; readonly outcome: TaskOutcome };

export const WORKER_ARGUMENT = "pigc-worker";

const STOPPED = 1 << 30;
/** The word of a round's state that says how many of its tasks workers may have reached. */
const REACH = 1;

/** The tasks of one stage, as all threads see them: how many are claimed, and whether to stop. */
export class Round {
  // One word holds both, so that no task can be claimed once the round has stopped.
  constructor(readonly state: Int32Array = new Int32Array(new SharedArrayBuffer(8))) {}

  get stopped(): boolean {
    return Atomics.load(this.state, 0) >= STOPPED;
  }

  stop(): void {
    Atomics.or(this.state, 0, STOPPED);
  }

  claimed(total: number): number {
    return Math.min(total, Atomics.load(this.state, 0) & ~STOPPED);
  }

  letReach(count: number): void {
    Atomics.store(this.state, REACH, count);
    Atomics.notify(this.state, REACH);
  }

  /** Waits until the next task is within reach. If the round stops first, that may be never. */
  async inReach(): Promise<void> {
    for (let reach; this.claimed(Infinity) >= (reach = Atomics.load(this.state, REACH));)
      await Atomics.waitAsync(this.state, REACH, reach).value;
  }

  claim(total: number): number | undefined {
    for (let next; (next = Atomics.load(this.state, 0)) < total;) {
      if (Atomics.compareExchange(this.state, 0, next, next + 1) === next) return next;
    }
    return undefined;
  }
}

/** Runs a round's tasks until none is left. A failure stops the round for every thread. */
export async function claimTasks(
  { orders, conditions, state }: RoundRequest,
  host: Omit<TaskHost, "shouldStop">,
  report: (index: number, outcome: TaskOutcome) => unknown,
): Promise<void> {
  const round = new Round(state);
  const shouldStop = () => round.stopped;
  for (let index; (index = round.claim(orders.length)) !== undefined;) {
    const outcome = await runTask(orders[index], conditions, { ...host, shouldStop });
    if (outcome.kind === "failed") round.stop();
    await report(index, outcome);
    if (!host.run) await round.inReach();
  }
}

/** Set in a thread that a driver started on this module, and in no other. */
export function workerRole(): WorkerData["pigcWorker"] | undefined {
  // Asking this first saves a small job from loading the module.
  if (!process.argv.includes(WORKER_ARGUMENT)) return undefined;
  const threads = process.getBuiltinModule("node:worker_threads");
  return (threads.workerData as Partial<WorkerData> | null)?.pigcWorker;
}

export function serveDriver(steps: readonly Step[], pages: SharedPages): void {
  const port = process.getBuiltinModule("node:worker_threads").parentPort;
  const host = { stages: stagesOf(steps), pages: new PageStore(pages) };
  const reply = (message: WorkerReply) => port?.postMessage(message);
  port?.on("message", (request: RoundRequest) => {
    void claimTasks(request, host, (index, outcome) => reply({ index, outcome }));
  });
  reply("ready");
}
