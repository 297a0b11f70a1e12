// The whole module: its types, its stage functions, and the `script` function that connects them.
import { HEADER } from "../../runtime/execute/own-file.js";
import { VERSION } from "../../runtime/execute/version.js";
import type { Template } from "../plan/expressions.js";
import type { CommandArgument, Origin, Step } from "../plan/nodes.js";
import type { OpenParameter } from "../preprocess/parameters.js";
import { shellArguments } from "../preprocess/shell-arguments.js";
import { planStages } from "../stages/index.js";
import { Drivers, type LinkOptions } from "./drivers.js";
import { calleeCode, ModuleScope, placeCode, templateCode } from "./module-scope.js";
import { OperatorScope } from "./operator-scope.js";
import { signatureOf } from "./signature.js";
import { comment, Names, stringLiteral } from "./spelling.js";
import { type ImportOptions, importPathOf } from "./user-imports.js";
import { emitStage } from "./stage.js";

export interface EmitOptions extends ImportOptions, LinkOptions {
  /** The default is TypeScript. */
  readonly language?: "typescript" | "javascript";
  /** Where the module imports the runtime from. The default is `pigc/runtime`. */
  readonly runtime?: string;
  /** Code for a URL that workers may load without a check, because no application is mixed into it. */
  readonly workerUrl?: string;
  /** Gives the command the Spark engine. */
  readonly spark?: boolean;
}

export interface Program {
  readonly name: string;
  /** The script's, as an absolute path. */
  readonly folder: string;
  readonly text: string;
  readonly steps: readonly Step[];
  readonly parameters: readonly OpenParameter[];
}

function argumentCode(argument: CommandArgument): string {
  return "list" in argument
    ? `[${argument.list.map(argumentCode).join(", ")}]`
    : templateCode(argument, "raw");
}

function stepCode(step: Step, module: ModuleScope, operators: OperatorScope): string {
  if (step.kind === "batch") {
    const graph = planStages(step.outputs);
    operators.startBatch(step);
    return `pig.batch(${graph.sources.map((source) => emitStage(source, graph, module, operators)).join(", ")})`;
  }
  if (step.kind === "command") operators.drivers.noteCommand(step);
  const code =
    step.kind === "print"
      ? `pig.print(${stringLiteral(step.line)})`
      : `${calleeCode(step.callee)}(${[placeCode(step.origin), ...step.arguments.map(argumentCode)].join(", ")})`;
  return [...module.quote(step.origin), code].join("\n");
}

function parameterCode({ name, type, fallback }: OpenParameter): string {
  const valueCode = (value: Template, isCommand: boolean) =>
    isCommand
      ? `pig.commandOutput(${shellArguments(value).map(argumentCode).join(", ")})`
      : argumentCode(value);
  const needsOthers = fallback?.value.some((part) => typeof part !== "string");
  const properties = [
    `name: ${stringLiteral(name)}`,
    type && `type: "${type}"`,
    fallback?.declared && "declared: true",
    fallback &&
      `value: (${needsOthers ? "params" : ""}) => ${valueCode(fallback.value, fallback.isCommand)}`,
  ];
  return `{ ${properties.filter(Boolean).join(", ")} }`;
}

function opening(name: string, { runtime = "pigc/runtime" }: EmitOptions): string {
  const header = comment(` from ${name}. Do not edit.`).join(" ").replace("// ", HEADER);
  return `${header}\nimport * as pig from ${stringLiteral(runtime)};`;
}

/** The declaration file that goes with a module in JavaScript. */
export function emitDeclarations({ name, steps, parameters }: Program): string {
  const { types, run, rows } = signatureOf(steps, parameters, new Names());
  const functions = `export declare const run: pig.RunFunction${run};
export declare const rows: pig.RowsFunction${rows};`;
  return `${[opening(name, {}), ...types, functions].join("\n\n")}\n`;
}

function commandCode({ spark }: EmitOptions, { needsRemoteFiles }: Drivers): string {
  if (!spark) return "pig.main(job);";
  const calls = [
    needsRemoteFiles ? "pig$spark.carryS3Library();" : "",
    "pig$spark.main(job, import.meta.url);",
  ];
  return `import * as pig$spark from "pigc/spark";\n${calls.join("\n")}`;
}

/** The module's code, not yet laid out, and the statements that it quotes. */
export function emitModule(
  { name, folder, steps, parameters }: Program,
  options: EmitOptions,
): { code: string; quotes: readonly Origin[] } {
  const module = new ModuleScope(options.language !== "javascript");
  const operators = new OperatorScope(module, new Drivers(options, parameters));
  const signature = signatureOf(steps, parameters, module.names);
  const stepCodes = steps.map((step) => `${stepCode(step, module, operators)},\n`);
  const isOpen = parameters.length > 0;
  const specifiers = Array.from(module.imports.keys(), (file) =>
    stringLiteral(importPathOf(file, folder, module.typed, options)),
  );
  const imports = Array.from(
    module.imports.values(),
    (names, i) => `\nimport { ${names.join(", ")} } from ${specifiers[i]};`,
  );
  const location = options.workerUrl
    ? `{ workerUrl: ${options.workerUrl} }`
    : `pig.ownFile(import.meta.url${imports.length > 0 ? `, [${specifiers.join(", ")}]` : ""})`;
  const sections = [
    opening(name, options) + imports.join(""),
    // A runtime that doesn't fit must say so before anything else of it is used.
    `${options.isCommand ? "" : `pig.requireVersion("${VERSION}");\n`}${operators.drivers.code()}`,
    ...(module.typed ? [...signature.types, module.types.join("\n")] : []),
    module.constants.join("\n"),
    ...module.functions,
    `function script(${isOpen ? `params${module.typeOnly(": pig.Params")}` : ""})${module.typeOnly(": pig.Step[]")} {
${operators.declarations.join("\n")}
return [\n${stepCodes.join("")}];
}`,
    isOpen &&
      `const parameters = pig.parameters([\n${parameters.map(parameterCode).join(",\n")}]);`,
    `const job = pig.job(${location}, script${isOpen ? ", parameters" : ""});`,
    options.isCommand
      ? commandCode(options, operators.drivers)
      : `export const run = /* @__PURE__ */ pig.runOf${module.typeOnly(signature.run)}(job);
export const rows = /* @__PURE__ */ pig.rowsOf${module.typeOnly(signature.rows)}(job);`,
  ];
  return { code: `${sections.filter(Boolean).join("\n\n")}\n`, quotes: module.quotes };
}
