import type { Command } from "commander";
import { Names } from "../emit/spelling.js";
import { portablePath } from "../emit/user-imports.js";
import type { MissingUse } from "../udf/missing-classes.js";
import { missingIn } from "./check.js";
import { scriptsIn } from "./script-files.js";
import { addBindings, configFileFor } from "../config.js";
import { type ScriptFlags, withOpenParameters } from "./script-options.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

/** Writes a file for a class in the folder `udfs`, under a name that is free, and gives its binding. */
async function writeStub(uses: readonly MissingUse[], folder: string): Promise<string> {
  const [{ stubCode }, { formatted }] = await Promise.all([
    import("../emit/stub-code.js"),
    import("../emit/format.js"),
  ]);
  const [{ className }] = uses;
  const short = className.slice(className.lastIndexOf(".") + 1);
  const name = new Names().take(
    short.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase()),
  );
  let file = paths.join(folder, "udfs", `${name}.ts`);
  for (let count = 2; fs.existsSync(file); count++)
    file = paths.join(folder, "udfs", `${name}${count}.ts`);
  fs.mkdirSync(paths.dirname(file), { recursive: true });
  fs.writeFileSync(file, await formatted(stubCode(name, uses), file), { flag: "wx" });
  process.stdout.write(`wrote ${paths.relative("", file)} for ${className}\n`);
  return `./${portablePath(folder, file)}#${name}`;
}

async function stubs(given: string[], flags: ScriptFlags): Promise<void> {
  /** By configuration file, and then by class. */
  const missing = new Map<string, Map<string, MissingUse[]>>();
  for (const script of scriptsIn(given)) {
    const file = configFileFor(script);
    for (const use of await missingIn(script, flags)) {
      const classes = missing.get(file) ?? new Map<string, MissingUse[]>();
      missing.set(file, classes.set(use.className, [...(classes.get(use.className) ?? []), use]));
    }
  }
  if (missing.size === 0) process.stdout.write("found no missing class\n");
  for (const [file, classes] of missing) {
    const bindings = new Map<string, string>();
    for (const [className, uses] of classes)
      bindings.set(className, await writeStub(uses, paths.dirname(file)));
    addBindings(file, Object.fromEntries(bindings));
    process.stdout.write(`added the bindings to ${paths.relative("", file)}\n`);
  }
}

export function addStubsCommand(program: Command): void {
  withOpenParameters(
    program
      .command("stubs")
      .description("write a TypeScript skeleton and a binding for each missing Java class")
      .argument("<file-or-folder...>"),
  ).action(stubs);
}
