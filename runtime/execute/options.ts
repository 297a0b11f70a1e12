import { fail, quote } from "../errors.js";
import type { Warning } from "../warnings.js";
import type { Progress, Stats } from "./monitor.js";
import type { Engine } from "./contracts.js";
import type { Run } from "./run.js";

/** Somewhere to print to, such as `process.stdout`. */
export interface Printer {
  write(bytes: Uint8Array, done: (error?: Error | null) => void): unknown;
}

/** The settings of one run. */
export interface RunOptions {
  /** Local folders that stand for path prefixes, as in `{ "hdfs://localhost:9000": "data" }`. */
  readonly mounts?: Readonly<Record<string, string>>;
  /** The most threads to use. The default is one for each core. */
  readonly threads?: number;
  /** The most memory for the job's data, in bytes or as in `"512m"`. The rest goes to disk. */
  readonly memory?: number | string;
  /** Turns every warning about the data into an error. */
  readonly strict?: boolean;
  /** Where relative paths start. The default is the working folder. */
  readonly cwd?: string;
  /** Where DUMP, DESCRIBE and commands print. The default is standard output. */
  readonly stdout?: Printer;
  /** Properties, as if the script had SET them. */
  readonly settings?: Readonly<Record<string, string>>;
  /** Makes RANDOM and SAMPLE repeat, for the same input and number of threads. */
  readonly seed?: number;
  /** Called when a stage starts and ends, and about ten times a second in between. */
  readonly onProgress?: (progress: Progress) => void;
  /** Adds `stats` to the report. */
  readonly stats?: boolean;
  /** Stops the run, and removes its unfinished outputs. */
  readonly signal?: AbortSignal;
  /** Gets each warning when the run ends, also if it fails. By default they go to standard error. */
  readonly onWarning?: (warning: Warning) => void;
  /** What runs the tasks, if not this machine's threads. `--engine` sets it. */
  readonly engine?: (run: Run, params: Map<string, string>) => Engine;
}

export interface OutputReport {
  readonly alias: string;
  /** Null for a DUMP. */
  readonly path: string | null;
  readonly rows: number;
}

export interface Report {
  readonly outputs: readonly OutputReport[];
  readonly warnings: readonly Warning[];
  readonly stats?: Stats;
}

const MAX_THREADS = 256;
const LEAST_MEMORY = 2 ** 20;

export function threadCount(option: number | undefined): number {
  const threads = option ?? process.getBuiltinModule("node:os").availableParallelism();
  if (option === undefined || (Number.isInteger(option) && option >= 1 && option <= MAX_THREADS)) {
    return Math.min(threads, MAX_THREADS);
  }
  return fail(
    "bad-option",
    `the number of threads must be a whole number from 1 to ${MAX_THREADS}`,
  );
}

/** By default, half of what the machine or container allows. */
export function memoryBudget(option: number | string | undefined): number {
  if (option === undefined) {
    const machine = process.getBuiltinModule("node:os").totalmem();
    return Math.min(machine, process.constrainedMemory() || machine) / 2;
  }
  const [, digits, unit] = /^(\d+(?:\.\d+)?)\s*([kmgt]?)(?:i?b)?$/i.exec(String(option)) ?? [];
  const bytes = digits ? Number(digits) * 1024 ** " kmgt".indexOf(unit.toLowerCase() || " ") : 0;
  if (bytes >= LEAST_MEMORY) return bytes;
  return fail(
    "bad-option",
    `${quote(String(option))} is not a usable amount of memory`,
    "give a size such as 512m or 4g",
  );
}
