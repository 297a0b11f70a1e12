// Loaders and storers that are written in TypeScript.
import { locate, onBehalfOf } from "../errors.js";
import type { Awaitable, Connection, Input, Port } from "../execute/contracts.js";
import { chunksOf } from "../files/bytes.js";
import type { ByteInput } from "../files/file-system.js";
import type { Loader, Reading, Sink, Source, Storer } from "../formats/format.js";
import type { LoadOptions } from "../formats/load.js";
import { textLoader } from "../formats/pig-storage.js";
import type { StoreOptions } from "../formats/store.js";
import { TupleSink } from "../formats/tuple-sink.js";
import { TupleSource } from "../formats/tuple-source.js";
import type { Tuple, Type } from "../values/value.js";
import type { BatchWriter, OutputFile } from "./api.js";
import { userFailure } from "./failures.js";
import { implementationOf, type Usage } from "./functions.js";
import { converterFor, resultConverterFor } from "./shapes.js";

const BATCH_ROWS = 1024;

/** The one method of a user's loader or storer, and the type of the rows that it gives or takes. */
export interface UserFormat {
  readonly usage: Usage;
  readonly row: Type<Tuple>;
  /** Makes the loader or storer anew, and gives its method. */
  start(): (argument: unknown) => unknown;
}

export function userFormat(exported: unknown, usage: Usage, row: Type<Tuple>): UserFormat {
  return { usage, row, start: () => implementationOf(exported, usage) };
}

function attempt<T>(usage: Usage, argument: unknown, work: () => T, statement?: string): T {
  try {
    return work();
  } catch (error) {
    throw locate(userFailure(error, usage, [argument]), statement);
  }
}

async function* parsedLines(format: UserFormat, input: ByteInput, reading: Reading) {
  const { usage, row } = format;
  const [parse, convert] = [format.start(), resultConverterFor(row)];
  for await (const lines of textLoader().read(input, { ...reading, schema: null })) {
    const nextTuple = () => {
      while (lines.next()) {
        const line = lines.text(0)?.toString() ?? "";
        const tuple = attempt(usage, line, () => convert(parse(line)), reading.statement);
        if (tuple !== null) return tuple as Tuple;
      }
      return null;
    };
    yield new TupleSource(nextTuple, row.fields ?? null, () => lines.position?.());
  }
}

/** The rows that a loader yields for a file or a location, a batch at a time. */
async function* yieldedRows(format: UserFormat, argument: unknown, path: string) {
  const { usage, row } = format;
  const [read, convert] = [format.start(), resultConverterFor(row)];
  const tuples: Tuple[] = [];
  const batch = () => {
    const rest = tuples.splice(0).values();
    return new TupleSource(() => rest.next().value ?? null, row.fields ?? null);
  };
  try {
    for await (const plain of read(argument) as AsyncIterable<unknown>) {
      const tuple = convert(plain);
      if (tuple !== null && tuples.push(tuple as Tuple) === BATCH_ROWS) yield batch();
    }
  } catch (error) {
    throw userFailure(error, usage, [path]);
  }
  yield batch();
}

export function userLoader(format: UserFormat): Loader {
  if (format.usage.method === "parseLine")
    return { splittable: true, read: (input, reading) => parsedLines(format, input, reading) };
  return {
    splittable: false,
    read(input, { file: { path } }) {
      // The LOAD closes the file, however much of it is read.
      const chunks = chunksOf({ read: input.read.bind(input), close: () => undefined });
      return yieldedRows(format, { path, chunks }, path);
    },
  };
}

type WithUserFormat<Options> = Omit<Options, "using"> & { readonly using: UserFormat };

/** A LOAD from something other than files, which is one task. */
export function loadLocation(options: WithUserFormat<LoadOptions>): Input<Source> {
  const { path, using, statement } = options;
  return {
    load: { ...options, using: userLoader(using) },
    size: () => 0,
    split: () => [null],
    async *read() {
      try {
        yield* yieldedRows(using, path, path);
      } catch (error) {
        throw locate(error, statement);
      }
    },
  };
}

/** Collects the rows of each block, and passes them on between blocks, where a writer can be waited for. */
async function connectWriter(
  { usage, row }: UserFormat,
  { path, statement }: Pick<StoreOptions, "path" | "statement">,
  open: () => unknown,
): Promise<Required<Omit<Connection<TupleSink, number>, "satisfied">>> {
  const guarded = async <T>(work: () => Awaitable<T>): Promise<T> => {
    try {
      return await work();
    } catch (error) {
      throw userFailure(error, usage, [path]);
    }
  };
  const writer = (await guarded(open)) as BatchWriter<unknown>;
  const convert = converterFor(usage.shapes?.[0] ?? {}, row, "a row");
  const rows: unknown[] = [];
  const handle = new TupleSink((tuple) =>
    rows.push(attempt(usage, path, () => convert(tuple), statement)),
  );
  const drain = () => (rows.length > 0 ? guarded(() => writer.write(rows.splice(0))) : undefined);
  return {
    handle,
    drain,
    abandon: () => writer.abandon?.(),
    async close() {
      await drain();
      await guarded(() => writer.close?.());
      return handle.rows;
    },
  };
}

function lineWriter(format: UserFormat, file: OutputFile): BatchWriter<unknown> {
  const formatLine = format.start();
  const lineFor = (row: unknown) =>
    attempt(format.usage, row, () => `${formatLine(row) as string}\n`);
  return { write: (rows) => file.write(rows.map(lineFor).join("")) };
}

export function userStorer(format: UserFormat): Storer {
  return {
    async open(writing) {
      const output = await writing.create();
      const file: OutputFile = { write: (data) => output.write(Buffer.from(data)) };
      const open = () =>
        format.usage.method === "formatLine" ? lineWriter(format, file) : format.start()(file);
      const rows = await connectWriter(format, { ...writing, path: writing.partPath }, open).catch(
        async (error: unknown) => {
          await output.abandon();
          throw error;
        },
      );
      return {
        handle: rows.handle,
        drain: async () => (await rows.drain(), output.drain?.()),
        abandon: async () => (await output.abandon(), rows.abandon()),
        async close() {
          const count = await rows.close();
          await output.close();
          return count;
        },
      };
    },
  };
}

/** A STORE into something other than files. Each task opens the location for its own rows. */
export function storeLocation(options: WithUserFormat<StoreOptions>): Port<Sink> {
  const { alias, path, using, statement } = options;
  let rows = 0;
  const port: Port<Sink, null, number> = {
    output: options,
    prefersFewTasks: () => true,
    setUp: () => null,
    async connect() {
      const writer = await onBehalfOf(statement, () =>
        connectWriter(using, options, () => using.start()(path)),
      );
      return {
        ...writer,
        drain: () => onBehalfOf(statement, writer.drain),
        close: () => onBehalfOf(statement, writer.close),
      };
    },
    accept: (count) => void (rows += count),
    commit: (run) => void run.outputs.push({ alias, path, rows }),
  };
  return port;
}
