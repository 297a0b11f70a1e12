import type { Awaitable, Connection, Port, Task } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import type { ByteOutput } from "../files/file-system.js";
import type { Stored } from "../execute/page-store.js";
import type { Sink } from "./format.js";

export interface Turn {
  readonly blocks: Stored[];
  readonly rows: number;
}

/**
 * Joins the tasks' bytes into one stream. Tasks put them away, and the driver sends them in order. A
 * task in the driver's thread sends as it goes once its turn has come, and so waits for a slow reader.
 */
export function inTurn(
  open: (output: ByteOutput, turn: number, task: Task) => Awaitable<Connection<Sink, number>>,
  send: (bytes: Buffer, run: Run) => Awaitable<void>,
): Port<Sink, number, Turn> {
  let [started, accepted] = [0, 0];
  async function sendBlocks(blocks: Stored[], run: Run): Promise<void> {
    for (const block of blocks.splice(0)) await send(run.pages.take(block), run);
  }
  return {
    setUp: () => started++,
    async connect(turn, task) {
      const { pages, run } = task;
      const blocks: Stored[] = [];
      const output: ByteOutput = {
        write: (bytes) => void blocks.push({ ...pages.put(bytes), forDriver: true }),
        drain: () => (run && turn === accepted ? sendBlocks(blocks, run) : undefined),
        close: () => undefined,
        abandon: () => undefined,
      };
      const connection = await open(output, turn, task);
      return {
        handle: connection.handle,
        drain: () => connection.drain?.(),
        abandon: () => connection.abandon?.(),
        close: async () => ({ rows: await connection.close(), blocks }),
      };
    },
    async accept({ blocks }, run) {
      await sendBlocks(blocks, run);
      accepted++;
    },
  };
}
