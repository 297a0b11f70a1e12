import { locate, problemOf } from "../errors.js";
import { Space } from "../kernel/heap.js";
import { endTask, running } from "../running.js";
import { setDefaultZone } from "../values/zone.js";
import { Warnings } from "../warnings.js";
import type { Task, TaskConditions, TaskOrder, TaskOutcome } from "./contracts.js";
import type { ConnectedStage, Stage } from "./stage.js";

/** How long a task may keep the event loop from signals, timers and messages. */
const LONGEST_TURN_MS = 20;

/** The thread or process in which tasks run. */
export interface TaskHost extends Pick<Task, "pages" | "run" | "ownFolder"> {
  readonly stages: readonly Stage[];
  /** Asked between blocks. */
  shouldStop(): boolean;
}

/** Runs synchronous work of a task, which may call emitted code. */
export function within<T>(task: Task, work: () => T): T {
  running.task = task;
  setDefaultZone(task.settings.get("pig.datetime.default.tz"));
  try {
    return work();
  } catch (error) {
    const located = locate(error, running.statement, running.source.position?.());
    // Only the first error has the stack that a source map leads back to the script.
    located.cause ??= error;
    throw located;
  } finally {
    running.source = {};
    running.statement = undefined;
  }
}

/** For each run that this thread works for, known by its pages, the latest stage and its space. */
const latest = /* @__PURE__ */ new WeakMap<Task["pages"], [Stage | null, Space]>();

/** Closes the space of the stage before. */
export function spaceOfStage(pages: Task["pages"], stage: Stage | null): Space {
  let entry = latest.get(pages);
  if (!stage || entry?.[0] !== stage) {
    entry?.[1].close();
    latest.set(pages, (entry = [stage, new Space()]));
  }
  return entry[1];
}

/** An error may hold things that can't cross between threads. */
function sendable(cause: unknown): Error | undefined {
  return cause instanceof Error
    ? Object.assign(Error(cause.message), { stack: cause.stack })
    : undefined;
}

export async function runTask(
  order: TaskOrder,
  conditions: TaskConditions,
  host: TaskHost,
): Promise<TaskOutcome> {
  const stage = host.stages[order.stage];
  const task: Task = {
    ...conditions,
    id: order.id,
    warnings: new Warnings(conditions.strict),
    pages: host.pages,
    space: new Space(),
    stageSpace: spaceOfStage(host.pages, stage),
    run: host.run,
    ownFolder: host.ownFolder,
  };
  let connected: ConnectedStage | undefined;
  try {
    const open = (connected = await stage.connect(order.setups, task));
    let turnStart = Date.now();
    for await (const source of stage.input.read(order.split, task)) {
      within(task, () => open.process(source));
      await open.drain();
      if (open.satisfied() || host.shouldStop()) break;
      if (Date.now() - turnStart >= LONGEST_TURN_MS) {
        await new Promise(setImmediate);
        turnStart = Date.now();
      }
    }
    if (!host.shouldStop()) {
      return { kind: "done", results: await open.close(), warnings: task.warnings.byKey };
    }
    await open.abandon();
    return { kind: "stopped" };
  } catch (error) {
    await connected?.abandon();
    const { cause } = locate(error);
    return { kind: "failed", problem: problemOf(error), cause: host.run ? cause : sendable(cause) };
  } finally {
    task.space.close();
    endTask(task);
  }
}
