// What every command that reads a script has in common.
import type { Command } from "commander";
import { fail } from "../../runtime/errors.js";
import { assignments, type RunFlags, runOptionsFrom } from "../../runtime/execute/main.js";
import type { RunOptions } from "../../runtime/execute/options.js";
import type { PlanOptions } from "../compile.js";
import type { NumberKind } from "../preprocess/parameters.js";
import { configFor } from "../config.js";

const fs = process.getBuiltinModule("node:fs");

export interface ScriptFlags {
  readonly param?: string[];
  readonly paramFile?: string[];
  readonly declare?: string[];
  readonly mount?: string[];
  readonly bind?: string[];
  readonly schema?: string[];
  readonly property?: string[];
  readonly propertyFile?: string[];
  readonly strict?: boolean;
  readonly stats?: boolean;
}

export const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

export function withScriptOptions(command: Command): Command {
  return command
    .option("-p, --param <NAME=VALUE>", "a parameter's value", repeatable)
    .option("-m, --param-file <FILE>", "a file of parameters' values", repeatable)
    .option("--mount <PREFIX=FOLDER>", "use a local folder for a path prefix", repeatable)
    .option("--bind <CLASS=FILE#EXPORT>", "use TypeScript for a Java class", repeatable)
    .option("--schema <ALIAS=SCHEMA>", "the schema that a LOAD's data will hold", repeatable)
    .option(
      "-D, --property <KEY=VALUE>",
      "a property, as if the script had SET it. A module keeps none",
      repeatable,
    )
    .option("-P, --property-file <FILE>", "a file of properties", repeatable)
    .option(
      "--strict",
      "convert every declared column, and make every warning about the data an error",
    );
}

export function withRunOptions(command: Command): Command {
  return command
    .option("--threads <N>", "the most threads to use (default: one for each core)")
    .option("--memory <SIZE>", "the most memory to use, such as 512m or 4g");
}

/** For the commands that leave parameters to the module. */
export function withOpenParameters(command: Command): Command {
  return withScriptOptions(command).option(
    "--declare <NAME=TYPE>",
    "a parameter that is an int, long, float or double",
    repeatable,
  );
}

function numberKinds(declared: Record<string, string>): Record<string, NumberKind> {
  for (const [name, type] of Object.entries(declared)) {
    if (!/^(int|long|float|double)$/.test(type))
      fail("bad-option", `--declare ${name}= needs int, long, float or double`);
  }
  return declared as Record<string, NumberKind>;
}

/** The `key=value` lines of a Java properties file. */
function propertiesIn(file: string): string[] {
  return Array.from(
    fs.readFileSync(file, "utf8").matchAll(/^[ \t]*([^\s#!=:]+)[ \t]*[=:][ \t]*(.*)/gm),
    ([, key, value]) => `${key}=${value}`,
  );
}

export function planOptionsFrom(script: string, flags: ScriptFlags): PlanOptions {
  const config = configFor(script);
  return {
    params: assignments("-p", flags.param),
    paramFiles: flags.paramFile,
    paramTypes: numberKinds(assignments("--declare", flags.declare)),
    mounts: { ...config.mounts, ...assignments("--mount", flags.mount) },
    bindings: { ...config.bindings, ...assignments("--bind", flags.bind) },
    schemas: assignments("--schema", flags.schema),
    settings: assignments("-D", [
      ...(flags.propertyFile ?? []).flatMap(propertiesIn),
      ...(flags.property ?? []),
    ]),
    strict: flags.strict,
    stats: flags.stats,
  };
}

/** A run takes the mounts and properties that its script was compiled with. */
export function runOptionsFor(flags: RunFlags, { mounts, settings }: PlanOptions): RunOptions {
  return { ...runOptionsFrom(flags), mounts, settings };
}
