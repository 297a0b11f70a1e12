import type { Command } from "commander";
import type { Flags } from "./inspect-actions.js";
import { withOpenParameters, withRunOptions } from "./script-options.js";

const onDemand = (name: "explain" | "inspect") => async (script: string, flags: Flags) =>
  (await import("./inspect-actions.js"))[name](script, flags);

export function addExplainCommand(program: Command): void {
  withOpenParameters(
    program
      .command("explain")
      .description("print a script's stages, and what the optimizer does")
      .argument("<script>"),
  ).action(onDemand("explain"));
}

export function addInspectCommand(program: Command): void {
  const command = program
    .command("inspect")
    .description("write a page with a script, its module, its plan and its schemas")
    .argument("<script>")
    .requiredOption("-o, --output <FILE>", "the .html file to write")
    .option("--run", "add row counts and sample rows. Nothing is stored, and no command is run")
    .option("--allow-commands", "let --run run the commands of STREAM and of backticks");
  withRunOptions(withOpenParameters(command)).action(onDemand("inspect"));
}
