import { type Command, Option } from "commander";
import { fail } from "../../runtime/errors.js";
import { plan, type Planned } from "../compile.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { printDiagnostics, setExitCodeFor } from "../diagnostics/print.js";
import type { MissingUse } from "../udf/missing-classes.js";
import { isPart, scriptsIn } from "./script-files.js";
import { planOptionsFrom, type ScriptFlags, withOpenParameters } from "./script-options.js";

interface Flags extends ScriptFlags {
  readonly format: "text" | "json";
}

/** Each use of a Java class that nothing stands for. */
export async function missingIn(
  script: string,
  flags: ScriptFlags,
): Promise<readonly MissingUse[]> {
  const options = { ...planOptionsFrom(script, flags), optimize: false, findsMissing: true };
  const { missing, diagnostics } = await plan(script, options);
  const unread = diagnostics.find(({ code, place }) => code === "unreadable-file" && !place);
  return unread ? fail("bad-option", unread.message) : missing;
}

/** The missing classes with the scripts that each one blocks, those that block most first. */
function ranked(blocked: ReadonlyMap<string, ReadonlySet<string>>) {
  return Array.from(blocked, ([name, scripts]) => ({ class: name, scripts: [...scripts] })).sort(
    (a, b) => b.scripts.length - a.scripts.length || (a.class < b.class ? -1 : 1),
  );
}

function summary(ready: number, total: number, missing: ReturnType<typeof ranked>): string {
  const lines = missing.map((one) => `${String(one.scripts.length).padStart(5)}  ${one.class}\n`);
  const classes = `\nMissing classes, with the number of scripts that each blocks:\n${lines.join("")}\n\`pigc stubs\` writes a TypeScript skeleton and a binding for each.\n`;
  return `${ready} of ${total} scripts compile\n${missing.length > 0 ? classes : ""}`;
}

async function check(given: string[], flags: Flags): Promise<void> {
  const blocked = new Map<string, Set<string>>();
  const results: { script: string; ok: boolean; diagnostics: readonly Diagnostic[] }[] = [];
  const plans = new Map<string, Planned>();
  for (const script of scriptsIn(given))
    plans.set(script, await plan(script, { ...planOptionsFrom(script, flags), optimize: false }));
  for (const [script, { program, diagnostics }] of plans) {
    if (!given.includes(script) && isPart(script, plans)) continue;
    results.push({ script, ok: program !== null, diagnostics });
    if (program || !diagnostics.some(({ place }) => place)) continue;
    for (const { className } of await missingIn(script, flags))
      blocked.set(className, (blocked.get(className) ?? new Set<string>()).add(script));
  }
  const missing = ranked(blocked);
  const diagnostics = results.flatMap((result) => result.diagnostics);
  if (flags.format === "json") {
    setExitCodeFor(diagnostics);
    return void process.stdout.write(`${JSON.stringify({ scripts: results, missing }, null, 2)}\n`);
  }
  printDiagnostics(diagnostics);
  process.stdout.write(summary(results.filter(({ ok }) => ok).length, results.length, missing));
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
