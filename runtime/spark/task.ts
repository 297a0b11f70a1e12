// One attempt at one task, in a process that Spark has started on the bundle.
import { fail, PigError, problemOf } from "../errors.js";
import type { Step } from "../execute/contracts.js";
import type { Job } from "../execute/job.js";
import { stagesOf } from "../execute/run.js";
import { runTask } from "../execute/task.js";
import { PageStore, type Stored } from "../execute/page-store.js";
import { makeAttemptFolder } from "./attempts.js";
import { readFrame, writeFrame } from "./frames.js";
import { type Assignment, blockName, blocksIn, type Delivery } from "./messages.js";

/** Puts the blocks that arrive into pages, and points the order's blocks at those. */
function receiveBlocks(socket: number, { order }: Assignment, pages: PageStore): void {
  const received = new Map<string, Stored>();
  for (let frame; (frame = readFrame(socket)).name !== "end";) {
    received.set(frame.name, pages.put(frame.bytes));
  }
  for (const block of blocksIn(order)) {
    const stored =
      received.get(block.name) ??
      fail(
        "unrepeatable-task",
        "Spark had to run a task again, and it gave other rows than the first time",
        "see that no input changes during the run, and that UDFs and commands give the same each time",
      );
    Object.assign(block, stored);
  }
}

/** Hands the results' blocks to Spark, and gives the bytes of those that go to the driver instead. */
function sendBlocks(
  socket: number,
  results: unknown[],
  { stage, order }: Assignment,
  pages: PageStore,
): Buffer[] {
  const printed = [];
  for (const [i, block] of [...blocksIn(results)].entries()) {
    const bytes = Buffer.allocUnsafe(block.bytes);
    pages.copyOut(block, bytes, 0);
    Object.assign(block, { name: blockName(stage, order.id, i, bytes), pages: [] });
    if (block.forDriver) printed.push(bytes);
    else writeFrame(socket, block.name, bytes);
  }
  return printed;
}

async function attempt(socket: number, assignment: Assignment, steps: Step[]): Promise<Delivery> {
  const { order, conditions } = assignment;
  const pages = PageStore.create(assignment.pageMemory);
  receiveBlocks(socket, assignment, pages);
  const folders = new Map<string, string>();
  const parent = process.ppid;
  const outcome = await runTask(order, conditions, {
    stages: stagesOf(steps),
    pages,
    // Spark stops a task by killing this process's parent.
    shouldStop: () => process.ppid !== parent,
    async ownFolder(folder) {
      const own = await makeAttemptFolder(folder, conditions.settings);
      folders.set(own, folder);
      return own;
    },
  });
  if (outcome.kind === "failed") throw new PigError(outcome.problem);
  if (outcome.kind === "stopped") fail("aborted", "Spark has stopped the task");
  return { outcome, folders, printed: sendBlocks(socket, outcome.results, assignment, pages) };
}

export async function serveTask(socket: number, job: Job) {
  const { deserialize, serialize } = process.getBuiltinModule("node:v8");
  try {
    const assignment = deserialize(readFrame(socket).bytes) as Assignment;
    process.env.TZ = assignment.timeZone;
    const steps = job.stepsFor(assignment.params);
    writeFrame(socket, "outcome", serialize(await attempt(socket, assignment, steps)));
  } catch (error) {
    writeFrame(socket, "problem", Buffer.from(JSON.stringify(problemOf(error))));
  }
  // A connection or timer that a UDF has left open mustn't hold the executor's core.
  process.exit();
}
