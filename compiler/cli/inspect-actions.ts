// What `pigc explain` and `pigc inspect` do. They share one file that is loaded on demand, because the
// build cuts the compiler into further files for each such import, which every start would pay for.
import { fail } from "../../runtime/errors.js";
import { reportFailure, type RunFlags, runInterruptibly } from "../../runtime/execute/main.js";
import { link } from "../../runtime/files/drivers.js";
import { remoteFiles } from "../../runtime/files/optional.js";
import { plan } from "../compile.js";
import { printDiagnostics } from "../diagnostics/print.js";
import { explainScript } from "../inspect/explain.js";
import { inspectionPage } from "../inspect/page/index.js";
import { refuseCommands, survey } from "../inspect/survey.js";
import { planOptionsFrom, runOptionsFor, type ScriptFlags } from "./script-options.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

export interface Flags extends ScriptFlags, Omit<RunFlags, "mount" | "property"> {
  readonly output: string;
  readonly run?: boolean;
  readonly allowCommands?: boolean;
}

export async function explain(script: string, flags: ScriptFlags): Promise<void> {
  const { program, outline, diagnostics } = await plan(script, {
    ...planOptionsFrom(script, flags),
    optimize: false,
  });
  printDiagnostics(diagnostics);
  if (!program) return;
  process.stdout.write(`${explainScript(program.steps, outline)}\n`);
}

export async function inspect(script: string, flags: Flags): Promise<void> {
  const { output } = flags;
  if (!/\.html?$/.test(output)) fail("bad-option", "the output's name must end in .html");
  const options = { ...planOptionsFrom(script, flags), optimize: false };
  const runOptions = runOptionsFor(flags, options);
  if (flags.run) link(remoteFiles);
  const { program, outline, diagnostics } = await plan(script, options);
  printDiagnostics(diagnostics);
  if (!program) return;
  if (flags.run && !flags.allowCommands) refuseCommands(program, outline);
  const findings = flags.run
    ? await runInterruptibly((signal) => survey(program, outline, { ...runOptions, signal }))
    : undefined;
  const errors = [...(findings?.values() ?? [])].flatMap((one) =>
    "error" in one ? [one.error] : [],
  );
  for (const error of new Set(errors)) process.exitCode = reportFailure(error);
  fs.mkdirSync(paths.dirname(output), { recursive: true });
  fs.writeFileSync(output, await inspectionPage(program, outline, findings));
}
