import { type Command, Option } from "commander";
import { fail } from "../../runtime/errors.js";
import { plan } from "../compile.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import {
  planOptionsFrom,
  printDiagnostics,
  type ScriptFlags,
  setExitCodeFor,
  withOpenParameters,
} from "./script-options.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

interface Flags extends ScriptFlags {
  readonly format: "text" | "json";
}

/** The path itself, or the `.pig` files in a folder and below it. */
export function scriptsAt(path: string): string[] {
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return fs
    .readdirSync(path, { withFileTypes: true })
    .filter((entry) =>
      entry.isDirectory() ? !/^(\.|node_modules$)/.test(entry.name) : entry.name.endsWith(".pig"),
    )
    .map(({ name }) => paths.join(path, name))
    .sort()
    .flatMap(scriptsAt);
}

async function check(given: string[], flags: Flags): Promise<void> {
  const scripts = given.flatMap(scriptsAt);
  if (scripts.length === 0) fail("bad-option", `there is no .pig file in ${given.join(" or ")}`);
  const results: { script: string; ok: boolean; diagnostics: readonly Diagnostic[] }[] = [];
  for (const script of scripts) {
    const { program, diagnostics } = await plan(script, {
      ...planOptionsFrom(script, flags),
      optimize: false,
    });
    results.push({ script, ok: program !== null, diagnostics });
  }
  const diagnostics = results.flatMap((result) => result.diagnostics);
  if (flags.format === "json") {
    setExitCodeFor(diagnostics);
    return void process.stdout.write(`${JSON.stringify({ scripts: results }, null, 2)}\n`);
  }
  printDiagnostics(diagnostics);
  process.stdout.write(
    `${results.filter(({ ok }) => ok).length} of ${results.length} scripts compile\n`,
  );
}

export function addCheckCommand(program: Command): void {
  withOpenParameters(
    program
      .command("check")
      .description("report mistakes without running anything")
      .argument("<file-or-folder...>"),
  )
    .addOption(
      new Option("--format <FORMAT>", "how to report").choices(["text", "json"]).default("text"),
    )
    .action(check);
}
