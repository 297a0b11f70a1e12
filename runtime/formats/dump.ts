import type { Port } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import type { Stored } from "../operators/page-store.js";
import type { Schema } from "../values/value.js";
import { DelimitedSink } from "./delimited-sink.js";
import type { Sink } from "./format.js";

interface Printed {
  readonly blocks: Stored[];
  readonly rows: number;
}

async function printBlocks(blocks: Stored[], run: Run): Promise<void> {
  for (const block of blocks.splice(0)) {
    const bytes = Buffer.allocUnsafe(block.bytes);
    run.pages.copyOut(block, bytes, 0);
    run.pages.free(block);
    await run.print(bytes);
  }
}

/**
 * Tasks put their lines away, and the driver prints them in order. A task in the driver's thread
 * prints as it goes once its turn has come, and so waits for a slow reader.
 */
export function dump(alias: string, schema?: Schema): Port<Sink> {
  let [started, accepted, rows] = [0, 0, 0];
  const port: Port<Sink, number, Printed> = {
    output: { alias, schema },
    setUp: () => started++,
    connect(turn, { pages, run }) {
      const blocks: Stored[] = [];
      const handle = new DelimitedSink(0x2c, null, (bytes) =>
        blocks.push({ ...pages.put(bytes), forDriver: true }),
      );
      return {
        handle,
        async drain() {
          if (!run || turn !== accepted) return;
          handle.flush();
          await printBlocks(blocks, run);
        },
        close() {
          handle.flush();
          return { blocks, rows: handle.rows };
        },
      };
    },
    async accept(printed, run) {
      await printBlocks(printed.blocks, run);
      rows += printed.rows;
      accepted++;
    },
    commit: (run) => void run.outputs.push({ alias, path: null, rows }),
  };
  return port;
}
