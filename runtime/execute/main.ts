// What makes a job a command: its options, its signals and its exit code. `pigc run` and bundles share it.
import { fail, messageOf, PigError, problemOf, quote, renderProblem } from "../errors.js";
import type { Job } from "./job.js";
import type { RunOptions } from "./options.js";
import { reportedTo } from "./report.js";
import { runOnTerminal } from "./terminal.js";
import { workerRole } from "./worker.js";

export const EXIT = { failedRun: 1, wrongCall: 2, wrongScript: 3 } as const;

const WRONG_CALLS = /^(bad-option|(unknown|missing|bad)-parameter)$/;

/** The settings of a run, as a command line gives them. */
export interface RunFlags {
  readonly mount?: readonly string[];
  readonly threads?: string;
  readonly memory?: string;
  readonly strict?: boolean;
  readonly stats?: boolean;
  readonly report?: string;
  readonly property?: readonly string[];
  readonly engine?: string;
  readonly master?: string;
}

/** Gives the options that make a job run on the cluster to which `spark-submit`'s arguments lead. */
export type OnSpark = (options: RunOptions, submit: string[]) => RunOptions;

/** The arguments for `spark-submit`, or null if the job is to run on this machine. */
export function submitArguments({ engine = "local", master }: RunFlags, others: string[]) {
  const all = master === undefined ? others : ["--master", master, ...others];
  if (engine === "spark") return all;
  if (engine !== "local") fail("bad-option", `--engine is local or spark, not ${quote(engine)}`);
  if (all.length === 0) return null;
  const hint = all[0].startsWith("-") ? "it needs --engine spark" : "a parameter is -p NAME=VALUE";
  return fail("bad-option", `${quote(all[0])} is one argument too many`, hint);
}

/** Reads arguments such as `KEY=VALUE`. The first `=` ends the key. */
export function assignments(option: string, given: readonly string[] = []): Record<string, string> {
  const pairs = given.map((text): [string, string] => {
    const [, key, value] =
      /^([^=]+)=([^]*)$/.exec(text) ??
      fail("bad-option", `${option} needs a name, = and a value, not ${quote(text)}`);
    return [key, value];
  });
  return Object.fromEntries(pairs);
}

export function runOptionsFrom({
  mount,
  threads,
  memory,
  strict,
  stats,
  property,
}: RunFlags): RunOptions {
  const [mounts, settings] = [assignments("--mount", mount), assignments("-D", property)];
  return {
    mounts,
    settings,
    memory,
    strict,
    stats,
    threads: threads === undefined ? undefined : Number(threads),
  };
}

/** Prints a failure without a stack trace, and gives the exit code for it. */
export function reportFailure(error: unknown): number {
  const problem = problemOf(error);
  // A reader such as `head` has seen all that it wants.
  if (problem.code === "output-closed") return 0;
  process.stderr.write(renderProblem("error", problem));
  return WRONG_CALLS.test(problem.code) ? EXIT.wrongCall : EXIT.failedRun;
}

/** Runs a job so that Ctrl-C stops it cleanly, and then ends the process as the signal would have. */
export async function runInterruptibly<Result>(
  run: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const controller = new AbortController();
  const stop = (signal: string) => controller.abort(signal);
  for (const signal of signals) process.once(signal, stop);
  try {
    return await run(controller.signal);
  } finally {
    for (const signal of signals) process.off(signal, stop);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason as string);
  }
}

const OPTIONS = {
  param: { type: "string", short: "p", multiple: true },
  mount: { type: "string", multiple: true },
  threads: { type: "string" },
  memory: { type: "string" },
  strict: { type: "boolean" },
  stats: { type: "boolean" },
  report: { type: "string" },
  property: { type: "string", short: "D", multiple: true },
  engine: { type: "string" },
  master: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

function help({ parameters }: Job): string {
  const lines = parameters.declarations
    .filter(({ declared }) => !declared)
    .map(
      ({ name, type = "text", value }) =>
        `  ${name.padEnd(24)}${type}${value ? ", optional" : ""}\n`,
    );
  return `Usage: node ${process.argv[1]} [options]

Options:
  -p, --param NAME=VALUE  a parameter's value
  --mount PREFIX=FOLDER   read and write a local folder for a path prefix
  --threads N             the most threads to use (default: one for each core)
  --memory SIZE           the most memory to use, such as 512m or 4g
  --strict                make every warning about the data an error
  --stats                 print the rows of each statement, and the time of each stage
  --report FILE           write the outputs and warnings as JSON
  -D KEY=VALUE            a property, as if the script had SET it
  --engine spark          run on Spark. What follows -- goes to spark-submit
  --master URL            the Spark cluster
${lines.length > 0 ? `\nParameters:\n${lines.join("")}` : ""}`;
}

function parseCommandLine() {
  const args = process.argv.slice(2).map((word) => (word === "-param" ? "-p" : word));
  try {
    return process
      .getBuiltinModule("node:util")
      .parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new PigError({ code: "bad-option", message: messageOf(error), hint: "see --help" });
  }
}

function withoutSpark(): never {
  const hint = "compile it with --bundle --engine spark";
  return fail("bad-option", "this bundle doesn't have the Spark engine", hint);
}

async function runCommandLine(job: Job, onSpark: OnSpark): Promise<void> {
  const { values: flags = {}, positionals = [] } =
    process.argv.length > 2 ? parseCommandLine() : {};
  if (flags.help) return void process.stdout.write(help(job));
  const options = runOptionsFrom(flags);
  const submit = submitArguments(flags, positionals);
  if (submit) Object.assign(options, onSpark(options, submit));
  const run = (all: RunOptions) => {
    const params = job.parameters.resolve(assignments("-p", flags.param));
    return job.perform(job.stepsFor(params), { params }, all);
  };
  await runInterruptibly((signal) =>
    reportedTo(flags.report, () => runOnTerminal(run, { ...options, signal })),
  );
}

/** The start of a bundle. */
export function main(job: Job, onSpark: OnSpark = withoutSpark): void {
  if (!workerRole())
    runCommandLine(job, onSpark).catch((error) => (process.exitCode = reportFailure(error)));
}
