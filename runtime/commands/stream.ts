// STREAM. The writing end puts its rows away as text, and the reading end passes them through the command.
import { commandFolder } from "./shell.js";
import { fail, locate, onBehalfOf, quote } from "../errors.js";
import type { Input, Port, Task } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import { deal, sumOf } from "../execute/shares.js";
import { inputOf } from "../files/bytes.js";
import type { ByteOutput } from "../files/file-system.js";
import type { Sink, Source } from "../formats/format.js";
import { pigStorage, pigStorer } from "../formats/pig-storage.js";
import type { Schema } from "../values/value.js";
import type { Stored } from "../execute/page-store.js";
import { type Invocation, runCommand } from "./stream-command.js";

/** Without a file, it is standard input or output. */
interface Channel {
  readonly file?: string;
  readonly delimiter?: string;
}

interface StreamOptions {
  /** The shell's code, and then the values of `$1`, `$2` and so on. */
  readonly command: readonly string[];
  readonly input?: Channel;
  readonly output?: Channel;
  /** The files that the command finds in its folder: by their own names, or as in `path#name`. */
  readonly ship?: readonly string[];
  /** Of the rows that come back. */
  readonly schema?: Schema;
  /** As `file.pig:line`. */
  readonly statement: string;
}

interface Split {
  readonly blocks: readonly Stored[];
  readonly invocation: Invocation;
}

function processCount({ settings }: Run): number {
  const setting = settings.get("pigc.stream.processes") ?? "1";
  if (/^[1-9]\d{0,2}$/.test(setting)) return Number(setting);
  return fail("bad-option", `pigc.stream.processes must be from 1 to 999, not ${quote(setting)}`);
}

function* bytesOf(blocks: readonly Stored[], { pages }: Task): Generator<Buffer> {
  for (const block of blocks) yield pages.take(block);
}

function invocationOf({ command, input, output, ship = [] }: StreamOptions, run: Run): Invocation {
  const links = ship.map((file) => {
    const [path, name = process.getBuiltinModule("node:path").basename(path)] = file.split("#");
    return { name, path: run.locations.resolve(path) };
  });
  const folder = commandFolder(run);
  return { command, folder, links, inputFile: input?.file, outputFile: output?.file };
}

export function stream(options: StreamOptions): Input<Source> & Port<Sink> {
  const { command, input, output, schema = null, statement } = options;
  const name = `(output of ${quote(command[0])})`;
  const file = { path: name, name, kind: "stream", size: 0, modified: 0 } as const;
  const blocks: Stored[] = [];
  const feeds: Input<Source, Split> = {
    size: () => sumOf(blocks, (block) => block.bytes),
    // As in Pig, no rows start no command.
    split(_, run) {
      const count = processCount(run);
      const shares = Array<number>(count).fill(1 / count);
      const invocation = invocationOf(options, run);
      return deal(blocks, (block) => block.bytes, shares).map((blocks) => ({ blocks, invocation }));
    },
    async *read({ blocks, invocation }, task) {
      const bytes = inputOf(runCommand(invocation, bytesOf(blocks, task), task.run?.signal));
      const readRange = () => Promise.resolve(Buffer.alloc(0));
      const reading = { file, start: 0, end: Infinity, schema, statement, task, readRange };
      try {
        yield* pigStorage(output?.delimiter).read(bytes, reading);
      } catch (error) {
        throw locate(error, statement);
      } finally {
        await bytes.close();
      }
    },
  };
  const port: Port<Sink, null, Stored[]> = {
    feeds,
    setUp: () => null,
    async connect(_, task) {
      const written: Stored[] = [];
      const create = (): ByteOutput => ({
        write: (bytes) => void written.push(task.pages.put(bytes)),
        close: () => undefined,
        abandon: () => undefined,
      });
      const partPath = `(input of ${quote(command[0])})`;
      const writing = { schema: null, statement, task, part: 0, partPath, continues: true, create };
      const lines = await onBehalfOf(statement, () => pigStorer(input?.delimiter).open(writing));
      return { handle: lines.handle, close: async () => (await lines.close(), written) };
    },
    accept(written) {
      for (const block of written) blocks.push(block);
    },
  };
  return Object.assign(feeds, port);
}
