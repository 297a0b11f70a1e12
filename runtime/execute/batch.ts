import type { Port, Step } from "./contracts.js";
import { monitored } from "./monitor.js";
import type { Run } from "./run.js";
import type { Stage } from "./stage.js";

/** Stages that succeed or fail together. Their outputs appear only when all have finished. */
export function batch(...stages: Stage[]): Step {
  return {
    batch: stages,
    stages: stages.flatMap((stage) => [stage.input.preparation ?? [], stage].flat()),
    async perform(run) {
      const ports = new Set(stages.flatMap((stage) => stage.ports));
      try {
        for (const stage of stages) await stage.input.check?.(run);
        for (const port of ports) await port.check?.(run);
        await runInOrder(stages, run);
        for (const port of ports) await port.seal?.(run);
        run.signal?.throwIfAborted();
        for (const port of ports) await port.commit?.(run);
      } finally {
        for (const port of ports) await port.cleanUp?.(run);
        run.pages.clear();
        run.engine.endBatch?.();
      }
    },
  };
}

/** Runs the smallest ready stage first, so that a join's smaller side is there for its larger one. */
async function runInOrder(stages: readonly Stage[], run: Run): Promise<void> {
  const waiting = new Set(stages);
  const count = (ports: readonly Port[], change: number) => {
    for (const port of ports) run.countWriters(port, change);
  };
  for (const stage of stages) count(stage.ports, +1);
  while (waiting.size > 0) {
    const ready = [...waiting].filter((stage) => run.isComplete(stage.input) && run.canRun(stage));
    const sizes = ready.map((stage) => stage.input.size());
    run.engine.expect(Math.max(...sizes));
    const next = ready[sizes.indexOf(Math.min(...sizes))];
    await monitored(next, run);
    count(next.ports, -1);
    waiting.delete(next);
  }
}
