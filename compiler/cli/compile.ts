import { type Command, Option } from "commander";
import { fail } from "../../runtime/errors.js";
import { EXIT, reportFailure } from "../../runtime/execute/main.js";
import { HEADER } from "../../runtime/execute/own-file.js";
import { plan, type Planned } from "../compile.js";
import { printDiagnostics } from "../diagnostics/print.js";
import {
  declarationFile,
  declarationsBeside,
  type FileOptions,
  isCurrent,
  moduleFiles,
  type OutputFile,
  writeIfChanged,
} from "../emit/files.js";
import { filesBelow, isFolder, isPart, scriptsAt } from "./script-files.js";
import { planOptionsFrom, type ScriptFlags, withOpenParameters } from "./script-options.js";
import { watch } from "./watch.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

interface Flags extends ScriptFlags, FileOptions {
  readonly output?: string;
  readonly extension?: string;
  readonly types?: boolean;
  readonly check?: boolean;
  readonly watch?: boolean;
}

function needsModule(script: string, plans: ReadonlyMap<string, Planned>): boolean {
  return plans.get(script)?.program?.steps.length !== 0 && !isPart(script, plans);
}

/** One use of the command, on a script or a folder of them. */
class Compilation {
  private readonly isOfFolder: boolean;
  /** Whether `-o` names the file itself, and not a folder for it. */
  private readonly namesFile: boolean;

  constructor(
    private readonly source: string,
    private readonly flags: Flags,
  ) {
    const { output } = flags;
    this.isOfFolder = isFolder(source);
    this.namesFile = output !== undefined && !isFolder(output) && paths.extname(output) !== "";
    if (this.isOfFolder && /\.m?[jt]s$/.test(output ?? ""))
      fail("bad-option", `${source} is a folder, so -o must name a folder too`);
    this.namesFile &&= !this.isOfFolder;
    if (flags.engine === "spark" && !flags.bundle)
      fail("bad-option", "only a bundle can run on Spark", "add --bundle");
    if (!(flags.bundle ? /\.m?js$/ : /\.m?[jt]s$/).test(this.outputFor(source))) {
      const endings = flags.bundle ? ".mjs or .js" : ".ts, .mts, .mjs or .js";
      fail("bad-option", `the output's name must end in ${endings}`);
    }
  }

  private get ending(): string {
    const { bundle, types, extension = bundle ? "mjs" : "ts" } = this.flags;
    return types ? declarationsBeside("") : `.${extension}`;
  }

  private outputFor(script: string): string {
    const { output } = this.flags;
    if (output !== undefined && this.namesFile) return output;
    const root = this.isOfFolder ? this.source : paths.dirname(script);
    return paths
      .join(output ?? root, paths.relative(root, script))
      .replace(/(\.pig)?$/, this.ending);
  }

  plan(script: string): Promise<Planned> {
    return plan(script, planOptionsFrom(script, this.flags));
  }

  /** Gives whether it made or checked anything. */
  async deliver(script: string, plans: ReadonlyMap<string, Planned>): Promise<boolean> {
    const planned = plans.get(script);
    if (!planned || (this.isOfFolder && !needsModule(script, plans))) return false;
    printDiagnostics(planned.diagnostics);
    if (!planned.program) return false;
    const output = this.outputFor(script);
    const files = this.flags.types
      ? [await declarationFile(planned.program, output)]
      : await moduleFiles(planned.program, output, this.flags);
    if (this.flags.check) files.filter((file) => !isCurrent(file)).forEach(reportStale);
    else this.write(files);
    return true;
  }

  /** The outputs that this command wrote for scripts which the folder no longer has. */
  leftOver(plans: ReadonlyMap<string, Planned>): string[] {
    const folder = this.flags.output ?? this.source;
    if (!this.isOfFolder || !isFolder(folder)) return [];
    const scripts = [...plans.keys()].filter((script) => needsModule(script, plans));
    const wanted = new Set(scripts.map((script) => this.outputFor(script)));
    return filesBelow(folder, this.ending).filter((path) => {
      // The header tells them from the user's code, and from outputs that -o gave another name.
      const origin = this.flags.bundle ? "" : ` from ${paths.basename(path, this.ending)}.pig`;
      return !wanted.has(path) && fs.readFileSync(path, "utf8").startsWith(`${HEADER}${origin}. `);
    });
  }

  private write(files: readonly OutputFile[]): void {
    for (const { path, text } of files.slice(this.namesFile ? 1 : 0)) {
      // `job.ts` beside `job.pig` may be someone's own code, and they haven't named it.
      const isForeign = fs.existsSync(path) && !fs.readFileSync(path, "utf8").startsWith(HEADER);
      if (isForeign && text.startsWith(HEADER))
        fail("bad-option", `${path} exists, and pigc didn't write it`, "name the output with -o");
    }
    files.forEach(writeIfChanged);
  }
}

function failCheck(finding: string): void {
  process.stderr.write(`${finding}\n`);
  process.exitCode ??= EXIT.failedRun;
}

function reportStale({ path }: OutputFile): void {
  const state = fs.existsSync(path) ? "out of date" : "missing";
  failCheck(`${path} is ${state}: run this command without --check`);
}

async function compile(source: string, flags: Flags): Promise<void> {
  const compilation = new Compilation(source, flags);
  const plans = new Map<string, Planned>();
  const scripts = scriptsAt(source);
  for (const script of scripts) plans.set(script, await compilation.plan(script));
  if (flags.watch) {
    return watch(
      () => scriptsAt(source),
      async (script) => {
        try {
          plans.set(script, await compilation.plan(script));
          if (await compilation.deliver(script, plans))
            process.stderr.write(`compiled ${script}\n`);
        } catch (error) {
          reportFailure(error);
        }
        return plans.get(script)?.dependencies ?? [];
      },
    );
  }
  if (scripts.length === 0) fail("bad-option", `there is no .pig file in ${source}`);
  for (const script of scripts) await compilation.deliver(script, plans);
  for (const path of flags.check ? compilation.leftOver(plans) : [])
    failCheck(`${path} is left over from a script that ${source} no longer has: remove it`);
}

export function addCompileCommand(program: Command): void {
  withOpenParameters(
    program
      .command("compile")
      .description("compile a script, or a folder of them, to modules")
      .argument("<script-or-folder>"),
  )
    .option(
      "-o, --output <PATH>",
      "a .ts file, a .mjs file with declarations, or a folder (default: beside the script)",
    )
    .addOption(
      new Option(
        "--extension <EXTENSION>",
        "of the outputs that -o doesn't name (default: ts)",
      ).choices(["ts", "mts", "js", "mjs"]),
    )
    .option("--bundle", "write one file that Node runs without node_modules")
    .option("--all-codecs", "link every codec, and not only those that the script's paths suggest")
    .option("--source-map", "also write a map that leads back to the script")
    .addOption(
      new Option(
        "--types",
        "write only NAME.d.pig.ts, for importing through pigc/plugin",
      ).conflicts(["bundle", "extension", "sourceMap"]),
    )
    .option("--stats", "make the module count the rows of each statement")
    .option("--check", "write nothing, and fail if an output is missing, out of date or left over")
    .addOption(new Option("--watch", "compile again whenever a file changes").conflicts("check"))
    .addOption(
      new Option("--engine <NAME>", "spark makes a bundle that can also run on Spark").choices([
        "local",
        "spark",
      ]),
    )
    .action(compile);
}
