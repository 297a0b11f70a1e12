import { fail, locate, onBehalfOf } from "../errors.js";
import type { Port, Task, Written } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import { type CodecName, codecOfOutput, compressor } from "../files/codecs/codec.js";
import { fileSystemOf } from "../files/drivers.js";
import type { ByteOutput } from "../files/file-system.js";
import { OutputFolder } from "../files/output-folder.js";
import { asOneName, childOf } from "../files/paths.js";
import { openStreamOutput, type StreamOutput } from "../files/streams.js";
import type { PartFile, Sink, Storer, Writing } from "./format.js";
import { inTurn, type Turn } from "./in-turn.js";

export interface StoreOptions extends Written {
  readonly path: string;
  readonly using: Storer;
  /** As `file.pig:line`. */
  readonly statement: string;
}

interface PartOrder {
  readonly part: number;
  /** Where the part's files go. Null if they go to a stream. */
  readonly folder: string | null;
}

async function compressing(codec: CodecName | null, path: string) {
  return codec ? compressor(codec, path) : (output: ByteOutput) => output;
}

async function createIn(folder: string, file: Required<PartFile>, { settings }: Task) {
  const files = fileSystemOf(folder, settings);
  const parent = childOf(folder, file.subfolder.split("/").map(asOneName).join("/"));
  const name = asOneName(file.name + file.extension + (file.codec ? `.${file.codec}` : ""));
  const wrap = await compressing(file.codec, name);
  if (file.subfolder) await files.makeFolder(parent);
  return wrap(await files.create(childOf(parent, name)));
}

/** Each task writes its own part files, and their names sort in the order of the rows. */
export function store(options: StoreOptions): Port<Sink> {
  const { alias, path, using, schema: given, statement } = options;
  const schema = given ?? null;
  const codecFor = ({ settings }: Task | Run) =>
    using.binary ? null : codecOfOutput(path, settings);
  const openStorer = (writing: Omit<Writing, "schema" | "statement">) =>
    onBehalfOf(statement, () => using.open({ ...writing, schema, statement }));

  function openFiles(folder: string, part: number, task: Task) {
    const name = `part-m-${String(part).padStart(5, "0")}`;
    const create = async (file: PartFile = {}): Promise<ByteOutput> => {
      const { subfolder = "", extension = "", codec = codecFor(task) } = file;
      const place = { subfolder, name: file.name ?? name, extension, codec };
      const output = await createIn(folder, place, task);
      return {
        ...output,
        write(bytes) {
          try {
            output.write(bytes);
          } catch (error) {
            throw locate(error, statement);
          }
        },
      };
    };
    return openStorer({
      task,
      part,
      partPath: `${path}/${name}`,
      continues: false,
      create,
    });
  }

  function openShareOfStream(output: ByteOutput, part: number, task: Task) {
    const create = async (file?: PartFile) => {
      if (using.binary || file?.subfolder !== undefined) {
        fail("bad-output", `this format writes a folder of files, so it can't go to ${path}`);
      }
      return (await compressing(codecFor(task), path))(output);
    };
    return openStorer({ task, part, partPath: path, continues: part > 0, create });
  }

  let target: OutputFolder | undefined;
  let stream: StreamOutput | undefined;
  let folder: string | null = null;
  let [parts, rows] = [0, 0];
  let published = false;
  const turns = inTurn(openShareOfStream, (bytes) => stream?.write(bytes));
  const port: Port<Sink, PartOrder, Turn> = {
    output: options,
    isUnpublished: () => !stream && !published,
    check: (run) =>
      onBehalfOf(statement, async () => {
        await compressing(codecFor(run), path);
        const resolved = run.locations.resolve(path);
        stream = await openStreamOutput(resolved, run.locations.filesAt(resolved), run);
        if (stream) return;
        target = new OutputFolder(path, run.locations, using.overwrite ?? false);
        folder = await target.begin();
      }),
    setUp: () => ({ part: parts++, folder }),
    async connect({ part, folder }, task) {
      if (folder === null) return turns.connect(part, task);
      const connection = await openFiles((await task.ownFolder?.(folder)) ?? folder, part, task);
      return {
        handle: connection.handle,
        drain: () => onBehalfOf(statement, () => connection.drain?.()),
        abandon: () => connection.abandon?.(),
        close: () =>
          onBehalfOf(statement, async () => ({ rows: await connection.close(), blocks: [] })),
      };
    },
    accept(turn, run) {
      rows += turn.rows;
      return turns.accept(turn, run);
    },
    seal: (run) =>
      onBehalfOf(statement, async () => {
        if (parts === 0) {
          // Even without rows there is one part, with whatever header its format has.
          const empty = await port.connect(port.setUp(run), run.idleTask());
          await port.accept(await empty.close(), run);
        }
        if (folder !== null) await target?.seal(folder, using.sideFiles?.(schema) ?? {});
      }),
    commit: (run) =>
      onBehalfOf(statement, async () => {
        await target?.publish();
        published = true;
        run.outputs.push({ alias, path: run.locations.resolve(path), rows });
      }),
    cleanUp: () => (stream ? stream.close() : target?.cleanUp()),
  };
  return port;
}
