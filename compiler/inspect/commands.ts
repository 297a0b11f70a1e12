// Grunt's commands that tell about the script: EXPLAIN, ILLUSTRATE, aliases, history and help.
import { assignments } from "../../runtime/execute/main.js";
import type { Analysis, AnalyzeOptions } from "../analyze/analysis.js";
import type { Entry } from "../analyze/outline.js";
import { type Diagnostic, Mistake, reject } from "../diagnostics/diagnostic.js";
import type { Output, Step } from "../plan/nodes.js";
import type { PreprocessOptions } from "../preprocess/index.js";
import type * as Tree from "../syntax/tree.js";
import { explain, explainScript } from "./explain.js";
import { entriesBehind, isWriting, samplerOf } from "./probes.js";

/** Compiles the other script that an EXPLAIN names. */
type Planner = (
  path: string,
  options: PreprocessOptions & AnalyzeOptions & { optimize: false },
) => Promise<{
  program: { steps: readonly Step[] } | null;
  outline: readonly Entry[];
  diagnostics: readonly Diagnostic[];
}>;

const ILLUSTRATED_ROWS = 3;

const EXPLAIN_USAGE = "EXPLAIN [-brief] [alias], or EXPLAIN [-param name=value] -script file";

const EXPLAIN_REFUSALS = new Map([
  ["-dot", "`pigc inspect SCRIPT -o page.html` draws the plan as a graph"],
  ["-xml", "leave it out, and EXPLAIN prints the stages as text"],
  ["-out", "`pigc explain SCRIPT > FILE` writes the stages to a file"],
]);

const HELP = `Statements end with a semicolon, and may take several lines.
  name = LOAD, FILTER, FOREACH, GROUP, JOIN, ORDER, LIMIT ...   name a relation
  DUMP name                  print its rows
  STORE name INTO 'folder';  write its rows
  DESCRIBE name              print its schema
  EXPLAIN name               print the stages that compute it
  ILLUSTRATE name            print a few rows of each step that leads to it
  aliases                    list the relations
  history [-n]               list the statements so far, with -n without numbers
  run script, exec script    run a script, with or without the aliases here
  set [key ['value']]        set a property, or print one or all
  cat cd cp ls mkdir mv pwd rm rmf fs   work with files
  sh command                 run a command of the system's shell
  quit                       leave, as does Ctrl-D. Ctrl-C stops only the running job`;

/** The relation with that alias, or else the last statement. */
function subject(
  alias: string | undefined,
  { scope, span }: Tree.Command,
  analysis: Analysis,
): Entry {
  const { aliases, outline } = analysis;
  if (alias === undefined) return outline.entries.at(-1) ?? reject("unknown-relation", span, "@");
  const { entry } =
    alias === "@"
      ? aliases.previous(span)
      : aliases.get({ kind: "name", text: alias, scope, span });
  return entry ?? reject("unknown-relation", span, alias);
}

async function explainFile(
  words: string[],
  isBrief: boolean,
  { span }: Tree.Command,
  analysis: Analysis,
  plan: Planner,
) {
  const valuesOf = (option: string) =>
    words.filter((_, i) => i % 2 === 1 && words[i - 1] === option);
  const [scripts, params, paramFiles] = ["-script", "-param", "-param_file"].map(valuesOf);
  if (scripts.length !== 1 || words.length !== 2 * (1 + params.length + paramFiles.length))
    reject("bad-directive", span, EXPLAIN_USAGE);
  const { cwd, mounts, settings, bindings, isExplained } = analysis.options;
  if (isExplained) return "";
  const { program, outline, diagnostics } = await plan(scripts[0], {
    params: assignments("-param", params),
    ...{ cwd, mounts, settings, bindings, paramFiles, optimize: false, isExplained: true },
  });
  if (!program) throw new Mistake(diagnostics.find(({ severity }) => severity === "error"));
  return explainScript(program.steps, outline, isBrief);
}

async function explanation(
  given: string[],
  command: Tree.Command,
  analysis: Analysis,
  plan: Planner,
) {
  const refused = given.find((word) => EXPLAIN_REFUSALS.has(word));
  if (refused)
    reject("unsupported", command.span, `EXPLAIN ${refused}`, EXPLAIN_REFUSALS.get(refused));
  const isBrief = given.includes("-brief");
  const words = given.filter((word) => word !== "-brief");
  if (words.length > 1 || words[0]?.startsWith("-"))
    return explainFile(words, isBrief, command, analysis, plan);
  const entry = subject(words[0], command, analysis);
  const { node, row } = entry;
  const output = isWriting(entry)
    ? (node as Output)
    : ({ kind: "dump", origin: analysis.origin, inputs: [node], row } as const);
  return explain([analysis.steps.batchOf([output])], analysis.outline.entries, isBrief);
}

function illustrate(words: string[], command: Tree.Command, analysis: Analysis): void {
  if (words.includes("-script")) {
    const hint = "`pigc inspect SCRIPT -o page.html --run` shows rows of each of a script's steps";
    reject("unsupported", command.span, "ILLUSTRATE -script", hint);
  }
  if (words.length > 1 || words[0]?.startsWith("-"))
    reject("bad-directive", command.span, "ILLUSTRATE [alias]");
  const { node, id } = subject(words[0], command, analysis);
  const { steps, outline, origin } = analysis;
  const entries = entriesBehind([node], outline.entries).filter(
    (entry) => entry.id <= id && !isWriting(entry),
  );
  steps.add(steps.batchOf(entries.map((entry) => samplerOf(entry, ILLUSTRATED_ROWS))));
  steps.add({ kind: "command", origin, callee: "printSamples", arguments: [["text"]] });
}

function history({ entries }: Analysis["outline"], isNumbered: boolean): string {
  const texts = new Map(entries.map(({ origin }) => [origin.serial, origin.text]));
  return [...texts.values()]
    .map((text, i) => (isNumbered ? `${i + 1}   ${text}` : text))
    .join("\n");
}

export async function analyzeInspection(
  command: Tree.Command,
  analysis: Analysis,
  plan: Planner,
): Promise<void> {
  const { name, span, scope } = command;
  const words = command.words.slice(1).map((word) => analysis.open.known(word, span));
  const print = (line: string) =>
    analysis.steps.addAhead({ kind: "print", origin: analysis.origin, line });
  switch (name) {
    case "aliases":
      return print(
        `aliases: [${analysis.aliases.names({ kind: "name", text: "", scope, span }).join(", ")}]`,
      );
    case "history":
      return print(history(analysis.outline, words[0] !== "-n"));
    case "help":
      return print(HELP);
    case "illustrate":
    case "\\i":
      return illustrate(words, command, analysis);
    default:
      return print(await explanation(words, command, analysis, plan));
  }
}
