import type { Command } from "commander";
import { fail } from "../../runtime/errors.js";
import {
  reportFailure,
  type RunFlags,
  runInterruptibly,
  runOptionsFrom,
} from "../../runtime/execute/main.js";
import { link } from "../../runtime/files/drivers.js";
import { remoteFiles } from "../../runtime/files/optional.js";
import { plan } from "../compile.js";
import {
  planOptionsFrom,
  printDiagnostics,
  type ScriptFlags,
  withOpenParameters,
  withRunOptions,
} from "./script-options.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

interface Flags extends ScriptFlags, Omit<RunFlags, "mount"> {
  readonly output: string;
  readonly run?: boolean;
  readonly allowCommands?: boolean;
}

async function inspect(script: string, flags: Flags): Promise<void> {
  const { output } = flags;
  if (!/\.html?$/.test(output)) fail("bad-option", "the output's name must end in .html");
  const runOptions = runOptionsFrom(flags);
  const options = {
    ...planOptionsFrom(script, flags),
    settings: runOptions.settings,
    optimize: false,
  };
  if (flags.run) link(remoteFiles);
  const { program, outline, diagnostics } = await plan(script, options);
  printDiagnostics(diagnostics);
  if (!program) return;
  const { inspectionPage } = await import("../inspect/page/index.js");
  const { refuseCommands, survey } = await import("../inspect/survey.js");
  if (flags.run && !flags.allowCommands) refuseCommands(program, outline);
  const findings = flags.run
    ? await runInterruptibly((signal) =>
        survey(program, outline, { ...runOptions, mounts: options.mounts, signal }),
      )
    : undefined;
  const errors = [...(findings?.values() ?? [])].flatMap((one) =>
    "error" in one ? [one.error] : [],
  );
  for (const error of new Set(errors)) process.exitCode = reportFailure(error);
  fs.mkdirSync(paths.dirname(output), { recursive: true });
  fs.writeFileSync(output, await inspectionPage(program, outline, findings));
}

export function addInspectCommand(program: Command): void {
  const command = program
    .command("inspect")
    .description("write a page with a script, its module, its plan and its schemas")
    .argument("<script>")
    .requiredOption("-o, --output <FILE>", "the .html file to write")
    .option("--run", "add row counts and sample rows. Nothing is stored, and no command is run")
    .option("--allow-commands", "let --run run the commands of STREAM and of backticks");
  withRunOptions(withOpenParameters(command)).action(inspect);
}
