import { type Command, Option } from "commander";
import { fail } from "../../runtime/errors.js";
import { type RunFlags, runInterruptibly, submitArguments } from "../../runtime/execute/main.js";
import { reportedTo } from "../../runtime/execute/report.js";
import { runOnTerminal } from "../../runtime/execute/terminal.js";
import { link } from "../../runtime/files/drivers.js";
import { remoteFiles } from "../../runtime/files/optional.js";
import { plan, type PlanOptions } from "../compile.js";
import { printDiagnostics } from "../diagnostics/print.js";
import { importProgram } from "../emit/import-module.js";
import {
  planOptionsFrom,
  runOptionsFor,
  type ScriptFlags,
  withRunOptions,
  withScriptOptions,
} from "./script-options.js";

const fs = process.getBuiltinModule("node:fs");

interface Flags extends ScriptFlags, Omit<RunFlags, "mount" | "property"> {
  readonly execute?: string;
  readonly orShell?: boolean;
  readonly dryRun?: boolean;
}

/** As Pig does, writes the script with its parameters and macros expanded, beside the script. */
async function dryRun(script: string, options: PlanOptions): Promise<void> {
  const { expandedText, diagnostics } = await plan(script, options);
  printDiagnostics(diagnostics);
  if (expandedText === null) return;
  if (options.source !== undefined) return void process.stdout.write(expandedText());
  fs.writeFileSync(`${script}.substituted`, expandedText());
  process.stderr.write(`wrote ${script}.substituted\n`);
}

async function run(operands: string[], flags: Flags): Promise<void> {
  // With -e there is no script before the options of spark-submit.
  const path =
    flags.engine === "spark" && operands.at(0)?.startsWith("-") ? undefined : operands.shift();
  const submit = submitArguments(flags, operands);
  const isShell =
    flags.orShell && path === undefined && flags.execute === undefined && !flags.dryRun && !submit;
  if (!isShell && (path === undefined) === (flags.execute === undefined))
    fail("bad-option", "give either a script or -e with statements", "see `pigc run --help`");
  const script = path ?? "command-line.pig";
  const options = { ...planOptionsFrom(script, flags), source: flags.execute, resolveParams: true };
  const runOptions = runOptionsFor(flags, options);
  if (flags.dryRun) return dryRun(script, options);
  // Only a script that is about to run has the compiler ask servers for stored schemas.
  link(remoteFiles);
  if (isShell) {
    const { openShell } = await import("../shell/index.js");
    return openShell(options, runOptions);
  }
  const { program, diagnostics } = await plan(script, options);
  printDiagnostics(diagnostics);
  if (!program) return;
  const job = await importProgram(program);
  if (submit) {
    const { sparkOptions } = await import("./run-on-spark.js");
    Object.assign(runOptions, await sparkOptions(program, runOptions, submit));
  }
  await runInterruptibly((signal) =>
    reportedTo(flags.report, () => runOnTerminal(job.run, { ...runOptions, signal })),
  );
}

export function addRunCommand(program: Command): void {
  const command = program
    .command("run")
    .description("compile a script and run it")
    .argument("[script]")
    .argument("[spark-submit-options...]", "after --");
  withRunOptions(withScriptOptions(command))
    .option("--stats", "print the rows of each statement, and the time of each stage")
    .option("--report <FILE>", "write the outputs and warnings as JSON")
    .option("--engine <NAME>", "where tasks run: local (the default) or spark")
    .option("--master <URL>", "the Spark cluster")
    .option("-e, --execute <STATEMENTS>", "run these instead of a script")
    .option("--dry-run", "only write SCRIPT.substituted, with parameters and macros expanded")
    .addOption(new Option("--or-shell", "without a script, open the shell").hideHelp())
    .action((_script, _others, flags: Flags, { args }: Command) => run([...args], flags));
}
