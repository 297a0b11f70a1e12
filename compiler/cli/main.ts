import { Command, CommanderError } from "commander";
import { messageOf, PigError } from "../../runtime/errors.js";
import { EXIT, reportFailure } from "../../runtime/execute/main.js";
import packageJson from "../../package.json" with { type: "json" };
import { addCheckCommand } from "./check.js";
import { addCompileCommand } from "./compile.js";
import { addExplainCommand, addInspectCommand } from "./inspect.js";
import { fromPigArguments } from "./pig-arguments.js";
import { addRunCommand } from "./run.js";
import { addStubsCommand } from "./stubs.js";

function commandLine(): Command {
  const program = new Command("pigc")
    .description(
      "Compiles Apache Pig Latin to TypeScript, and runs it. It also takes Pig's own command line, and without a script it opens the grunt> shell.",
    )
    .version(packageJson.version)
    .showHelpAfterError("See `pigc --help`.")
    .exitOverride();

  for (const add of [
    addRunCommand,
    addCompileCommand,
    addCheckCommand,
    addExplainCommand,
    addStubsCommand,
    addInspectCommand,
  ])
    add(program);

  return program;
}

export async function main(): Promise<void> {
  const program = commandLine();
  try {
    const commands = ["help", ...program.commands.map((command) => command.name())];
    await program.parseAsync(fromPigArguments(process.argv.slice(2), commands), { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.wrongCall;
    } else if (error instanceof PigError || (error instanceof Error && "syscall" in error)) {
      process.exitCode = reportFailure(error);
    } else {
      const hint = "this is a fault in pigc. PIGC_DEBUG=1 shows where it is";
      process.exitCode = reportFailure(
        new PigError({ code: "internal", message: messageOf(error), hint }),
      );
      if (process.env.PIGC_DEBUG) console.error(error);
    }
  }
}
