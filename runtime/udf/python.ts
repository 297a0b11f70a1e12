// Python functions. Each task has its own process for each file, as each of Pig's has an interpreter.
import { PigError } from "../errors.js";
import type { Task } from "../execute/contracts.js";
import { atEndOf, running, type Surroundings } from "../running.js";
import { ByteWriter } from "../values/byte-writer.js";
import type { Tuple, Type, Value } from "../values/value.js";
import { failedCall } from "./failures.js";
import { PythonProcess } from "./python-process.js";
import { type Reply, valueOfReply, writeFields } from "./python-values.js";
import { asDeclared, type ScriptFunction } from "./script-calls.js";

export interface PythonSource {
  readonly file: string;
  /** Whether it was written for Python 2, where `/` of two integers gives an integer. */
  readonly jython: boolean;
  readonly lines: readonly string[];
  /** The lines of the modules beside it that it imports, by name. */
  readonly helpers: Readonly<Record<string, readonly string[]>>;
}

interface PythonFile {
  readonly source: PythonSource;
  processOf(task: Surroundings): PythonProcess;
}

export function pythonFile(source: PythonSource): PythonFile {
  const processes = new WeakMap<Surroundings, PythonProcess>();
  function start(task: Surroundings): PythonProcess {
    const python = new PythonProcess(task as Task);
    processes.set(task, python);
    atEndOf(task, () => python.close());
    python.send(Buffer.from(`${JSON.stringify(source)}\n`));
    return python;
  }
  return { source, processOf: (task) => processes.get(task) ?? start(task) };
}

interface Answer {
  /** For the calls before the one that failed, if one did. */
  readonly results: readonly Reply[];
  readonly failure?: {
    readonly arguments: string;
    readonly place: string;
    readonly reason: string;
  };
}

/** It can be called for one row, or in three steps for many. */
export interface PythonFunction<Result> extends ScriptFunction<Result> {
  /** Adds a call to a batch. */
  note(batch: ByteWriter, args: Tuple): void;
  /** Makes a batch's calls, and gives a function that gives their results in turn. */
  ask(batch: Uint8Array): () => Result | null;
  /** The same for calls that are all at hand. */
  askAll(calls: readonly Tuple[]): () => Result | null;
}

const MAY_BE_PYTHON_2 = /^(Attribute|Import|ModuleNotFound|Name)Error/;

export function pythonFunction<Result extends NonNullable<Value>>(
  file: PythonFile,
  { name }: { readonly name: string },
  takes: Type<Tuple>,
  gives: Type<Result>,
): PythonFunction<Result> {
  const opening = `[${JSON.stringify(name.slice(name.lastIndexOf(".") + 1))},[`;
  const [request, noted] = [new ByteWriter(), new ByteWriter()];

  function resultOf({ results, failure }: Answer, index: number): Result | null {
    if (failure && index === results.length) {
      const isOld = file.source.jython && MAY_BE_PYTHON_2.test(failure.reason);
      const hint = isOld
        ? "pigc runs it in Python 3, which has neither Java's classes nor all of Python 2's names"
        : undefined;
      throw failedCall(`${name}(${failure.arguments})`, failure.place, failure.reason, hint);
    }
    try {
      return asDeclared(valueOfReply(results[index]), gives) as Result | null;
    } catch (error) {
      throw error instanceof PigError
        ? failedCall(name, file.source.file, error.message, error.hint)
        : error;
    }
  }

  function note(batch: ByteWriter, args: Tuple): void {
    if (batch.length > 0) batch.appendString(",");
    writeFields(batch, args, takes);
  }

  function ask(batch: Uint8Array): () => Result | null {
    const python = file.processOf(running.task);
    request.length = 0;
    request.appendString(opening);
    request.appendBytes(batch);
    request.appendString("]]\n");
    python.send(request.written());
    const answer = python.receive() as Answer;
    let next = 0;
    return () => resultOf(answer, next++);
  }

  function askAll(calls: readonly Tuple[]): () => Result | null {
    if (calls.length === 0) return () => null;
    noted.length = 0;
    for (const args of calls) note(noted, args);
    return ask(noted.written());
  }

  return Object.assign((args: Tuple) => askAll([args])(), { note, ask, askAll });
}
