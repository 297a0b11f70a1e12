import type { Command } from "commander";
import { fail } from "../../runtime/errors.js";
import { HEADER } from "../../runtime/execute/own-file.js";
import { plan } from "../compile.js";
import { emitDeclarations, emitModule, type Program } from "../emit/module.js";
import {
  planOptionsFrom,
  printDiagnostics,
  type ScriptFlags,
  withOpenParameters,
} from "./script-options.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

interface Flags extends ScriptFlags {
  readonly output?: string;
  readonly bundle?: boolean;
}

/** The files to write, by path. */
async function filesFor(
  program: Program,
  script: string,
  output: string,
  flags: Flags,
): Promise<[string, string][]> {
  if (flags.bundle) {
    const { bundle, FOR_BUNDLING } = await import("../emit/bundle.js");
    return [[output, await bundle(emitModule(program, FOR_BUNDLING), paths.resolve(script, ".."))]];
  }
  const { formatted } = await import("../emit/format.js");
  const typescript = emitModule(program, {});
  if (output.endsWith("ts")) return [[output, await formatted(typescript)]];
  return [
    [output, await formatted(emitModule(program, { language: "javascript" }))],
    [output.replace(/\.(m?)js$/, ".d.$1ts"), await formatted(emitDeclarations(program))],
  ];
}

async function compile(script: string, flags: Flags): Promise<void> {
  const output = flags.output ?? script.replace(/(\.pig)?$/, flags.bundle ? ".mjs" : ".ts");
  if (!(flags.bundle ? /\.m?js$/ : /\.m?[jt]s$/).test(output)) {
    fail(
      "bad-option",
      `the output's name must end in ${flags.bundle ? ".mjs or .js" : ".ts, .mts, .mjs or .js"}`,
    );
  }
  const { program, diagnostics } = await plan(script, planOptionsFrom(script, flags));
  printDiagnostics(diagnostics);
  if (!program) return;
  const files = await filesFor(program, script, output, flags);
  // `job.ts` beside `job.pig` may be someone's own code, and they haven't named it.
  const isOurs = (file: string) =>
    !fs.existsSync(file) || fs.readFileSync(file, "utf8").startsWith(HEADER);
  if (!flags.output && !isOurs(output))
    fail("bad-option", `${output} exists, and pigc didn't write it`, "name the output with -o");
  fs.mkdirSync(paths.dirname(output), { recursive: true });
  for (const [file, text] of files) fs.writeFileSync(file, text);
}

export function addCompileCommand(program: Command): void {
  withOpenParameters(
    program.command("compile").description("compile a script to a module").argument("<script>"),
  )
    .option(
      "-o, --output <FILE>",
      "a .ts file, or a .mjs file with declarations (default: beside the script)",
    )
    .option("--bundle", "write one file that Node runs without node_modules")
    .option("--stats", "make the module count the rows of each statement")
    .action(compile);
}
