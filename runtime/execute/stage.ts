import { type Positioned, running } from "../running.js";
import type { Connection, Finished, Input, Port, Task } from "./contracts.js";
import type { Run } from "./run.js";

/** Everything between two shuffles: emitted code, with what it reads and what it writes to. */
export class Stage {
  /** What the script says after PARALLEL, for the shuffle that this stage reads. */
  parallel?: string;

  constructor(
    readonly code: (source: never, ...handles: never[]) => void,
    readonly input: Input,
    readonly ports: readonly Port[],
  ) {
    input.reader = this;
  }

  inParallel(partitions: string): this {
    this.parallel = partitions;
    return this;
  }

  prefersFewTasks(run: Run): boolean {
    return this.ports.some((port) => port.prefersFewTasks?.(run));
  }

  setUp(run: Run): unknown[] {
    return this.ports.map((port) => port.setUp(run));
  }

  async connect(setups: readonly unknown[], task: Task): Promise<ConnectedStage> {
    const connections: Connection[] = [];
    try {
      for (const [i, port] of this.ports.entries()) {
        connections.push(await port.connect(setups[i], task));
      }
    } catch (error) {
      await abandon(connections);
      throw error;
    }
    const outputs = connections.filter((_, i) => !this.ports[i].needs);
    return new ConnectedStage(this, connections, outputs);
  }

  async accept(results: Finished["results"], run: Run): Promise<void> {
    for (const [i, port] of this.ports.entries()) await port.accept(results[i], run);
  }
}

/** The first failure is the one to report, so those of cleaning up after it are dropped. */
async function abandon(connections: readonly Connection[]): Promise<void> {
  await Promise.allSettled(connections.map(async (connection) => connection.abandon?.()));
}

/** A stage within one task. */
export class ConnectedStage {
  private readonly handles: never[];

  constructor(
    private readonly stage: Stage,
    private readonly connections: readonly Connection[],
    private readonly outputs: readonly Connection[],
  ) {
    this.handles = connections.map((connection) => connection.handle as never);
  }

  /** Runs the stage's code on the blocks at hand. A failure leaves its place in `running`. */
  process(source: unknown): void {
    const outer = { source: running.source, statement: running.statement };
    const blocks: Positioned = (running.source = source as object);
    this.stage.code(source as never, ...this.handles);
    Object.assign(running, outer);
    if (blocks.advance && !this.satisfied() && blocks.advance()) this.process(source);
  }

  satisfied(): boolean {
    return this.outputs.length > 0 && this.outputs.every((output) => output.satisfied?.());
  }

  async drain(): Promise<void> {
    for (const connection of this.connections) await connection.drain?.();
  }

  async close(): Promise<unknown[]> {
    const results = [];
    for (const connection of this.connections) results.push(await connection.close());
    return results;
  }

  abandon(): Promise<void> {
    return abandon(this.connections);
  }
}

export function stage<Source, Handles extends unknown[]>(
  code: (source: Source, ...handles: Handles) => void,
  input: Input<Source>,
  ...ports: { [I in keyof Handles]: Port<Handles[I]> }
): Stage {
  return new Stage(code as unknown as Stage["code"], input, ports);
}
