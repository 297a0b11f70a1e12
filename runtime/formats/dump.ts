import type { Port, Task } from "../execute/contracts.js";
import type { ByteOutput } from "../files/file-system.js";
import type { Schema } from "../values/value.js";
import { DelimitedSink } from "./delimited-sink.js";
import type { Sink } from "./format.js";
import { inTurn, type Turn } from "./in-turn.js";

/** Passes rows on after each block, so that those of a slow input are seen as they come. */
function openPrinter(output: ByteOutput, _: number, task: Task) {
  const handle = new DelimitedSink(0x2c, null, (bytes) => output.write(bytes), task.space);
  return {
    handle,
    drain() {
      handle.flush();
      return output.drain?.();
    },
    close() {
      handle.flush();
      return handle.rows;
    },
  };
}

export function dump(alias: string, schema?: Schema): Port<Sink> {
  let rows = 0;
  const turns = inTurn(openPrinter, (bytes, run) => run.print(bytes));
  const port: Port<Sink, number, Turn> = {
    ...turns,
    output: { alias, schema },
    accept(turn, run) {
      rows += turn.rows;
      return turns.accept(turn, run);
    },
    commit: (run) => void run.outputs.push({ alias, path: null, rows }),
  };
  return port;
}
