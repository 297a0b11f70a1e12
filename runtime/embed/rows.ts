import { abortedBy } from "../errors.js";
import type { Awaitable, Port, Written } from "../execute/contracts.js";
import type { Job } from "../execute/job.js";
import { Params } from "../execute/params.js";
import { serveDriver, workerRole } from "../execute/worker.js";
import { inTurn } from "../formats/in-turn.js";
import { TupleSink } from "../formats/tuple-sink.js";
import { tuple } from "../values/complex-types.js";
import { type Plain, toPlain } from "../values/plain.js";
import { RowReader, RowWriter } from "../values/row-encoding.js";
import { textFromBytes } from "../values/text.js";
import { looseTuple } from "../values/untyped.js";
import { withInputs } from "./inputs.js";
import { preparation, select } from "./select.js";
import { sentBy } from "./streams.js";
import type { AnyOptions, RowsFunction } from "./types.js";

const BLOCK_BYTES = 64 * 1024;

function rowType({ schema }: Written) {
  return schema ? tuple(schema) : looseTuple;
}

/** Tasks encode their rows, and the driver sends the blocks on in order. */
function encodingPort(written: Written, send: (block: Buffer) => Awaitable<void>): Port {
  const type = rowType(written);
  return inTurn((output) => {
    const out = new RowWriter(BLOCK_BYTES);
    const flush = () => {
      if (out.length > 0) output.write(out.written());
      out.length = 0;
    };
    const sink = new TupleSink((row) => {
      type.write(out, row);
      if (out.length >= BLOCK_BYTES) flush();
    });
    return {
      handle: sink,
      drain: () => (flush(), output.drain?.()),
      close: () => (flush(), sink.rows),
    };
  }, send);
}

/** A module's `rows`. In a worker thread that was started for it, it starts taking tasks. */
export function rowsOf<Given, Inputs, Outputs>(job: Job): RowsFunction<Given, Inputs, Outputs> {
  const role = workerRole();
  if (role?.rowsOf !== undefined) {
    const steps = job.script(new Params(job.parameters, role.params));
    const portFor = (written: Written) => encodingPort(written, () => undefined);
    serveDriver([select(steps, role.rowsOf, portFor).batch], role.pages);
  }

  async function* rows(alias: string, options: AnyOptions = {}): AsyncGenerator<Plain> {
    let type = looseTuple;
    const blocks = sentBy<Buffer>(async (send, signal) => {
      const params = Params.partial(job.parameters, options.params);
      const script = job.script(params);
      const { before, batch, output } = select(script, alias, (it) => encodingPort(it, send));
      const [wanted] = withInputs([batch], script, options.inputs);
      type = rowType(output);
      const steps = [preparation(before, wanted, alias), wanted];
      await job.perform(steps, { params: params.values, rowsOf: alias }, { ...options, signal });
    }, options.signal);
    for await (const block of blocks) {
      for (const reader = new RowReader(textFromBytes(block)); reader.at < block.length;) {
        if (options.signal?.aborted) throw abortedBy(options.signal);
        yield toPlain(type.read(reader), type);
      }
    }
  }
  return rows as RowsFunction<Given, Inputs, Outputs>;
}
