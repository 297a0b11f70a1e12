import type { Command } from "commander";
import { plan } from "../compile.js";
import {
  planOptionsFrom,
  printDiagnostics,
  type ScriptFlags,
  withOpenParameters,
} from "./script-options.js";

async function explain(script: string, flags: ScriptFlags): Promise<void> {
  const { program, outline, diagnostics } = await plan(script, {
    ...planOptionsFrom(script, flags),
    optimize: false,
  });
  printDiagnostics(diagnostics);
  if (!program) return;
  const { explainScript } = await import("../inspect/explain.js");
  process.stdout.write(`${explainScript(program.steps, outline)}\n`);
}

export function addExplainCommand(program: Command): void {
  withOpenParameters(
    program
      .command("explain")
      .description("print a script's stages, and what the optimizer does")
      .argument("<script>"),
  ).action(explain);
}
