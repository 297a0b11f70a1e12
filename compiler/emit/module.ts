// The whole module: its types, its stage functions, and the `script` function that connects them.
import { HEADER } from "../../runtime/execute/own-file.js";
import { shellArguments } from "../analyze/commands.js";
import type { Template } from "../plan/expressions.js";
import type { CommandArgument, Output, Step } from "../plan/nodes.js";
import type { OpenParameter } from "../preprocess/parameters.js";
import { planStages } from "../stages/index.js";
import { Drivers } from "./drivers.js";
import { calleeCode, ModuleScope, placeCode, plainType, templateCode } from "./module-scope.js";
import { OperatorScope } from "./operator-scope.js";
import { capitalized, comment, propertyKey, stringLiteral } from "./spelling.js";
import { type ImportOptions, importPathOf } from "./user-imports.js";
import { emitStage } from "./stage.js";

export interface EmitOptions extends ImportOptions {
  /** The default is TypeScript. */
  readonly language?: "typescript" | "javascript";
  /** Where the module imports the runtime from. The default is `pigc/runtime`. */
  readonly runtime?: string;
  /** Code for a URL that workers may load without a check, because no application is mixed into it. */
  readonly workerUrl?: string;
  /** Links every file system and codec, and not only those that the script's paths suggest. */
  readonly linkAll?: boolean;
}

export interface Program {
  readonly name: string;
  /** The script's, as an absolute path. */
  readonly folder: string;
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
    operators.startBatch();
    return `pig.batch(${graph.sources.map((source) => emitStage(source, graph, module, operators)).join(", ")})`;
  }
  if (step.kind === "command") operators.drivers.noteCommand(step);
  const code =
    step.kind === "print"
      ? `pig.print(${stringLiteral(step.line)})`
      : `${calleeCode(step.callee)}(${[placeCode(step.origin), ...step.arguments.map(argumentCode)].join(", ")})`;
  return [...comment(step.origin.text), code].join("\n");
}

/** For each alias that is printed or stored, the type of its rows. The last use of an alias counts. */
function rowTypes(outputs: readonly Output[], module: ModuleScope): string[] {
  return Array.from(
    new Map(
      outputs
        .filter(({ kind }) => kind !== "probe")
        .map(({ origin, row }) => [origin.alias, row.type]),
    ),
    ([alias, type]) => {
      const [name, body] = [module.names.take(`${capitalized(alias)}Row`), plainType(type)];
      return body.endsWith("}")
        ? `export interface ${name} ${body}`
        : `export type ${name} = ${body};`;
    },
  );
}

function paramsInterface(parameters: readonly OpenParameter[]): string {
  const properties = parameters
    .filter(({ fallback }) => !fallback?.declared)
    .map(
      ({ name, fallback, type }) =>
        `${propertyKey(name)}${fallback ? "?" : ""}: ${type === "long" ? "number | bigint" : type ? "number" : "string"};\n`,
    );
  return properties.length > 0 ? `export interface Params {\n${properties.join("")}}` : "";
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

/** The module's code, not yet laid out. */
export function emitModule(
  { name, folder, steps, parameters }: Program,
  options: EmitOptions,
): string {
  const module = new ModuleScope(options.language !== "javascript");
  const operators = new OperatorScope(module, new Drivers(options.linkAll));
  const exported = [
    paramsInterface(parameters),
    ...rowTypes(
      steps.flatMap((step) => (step.kind === "batch" ? step.outputs : [])),
      module,
    ),
  ];
  const stepCodes = steps.map((step) => `${stepCode(step, module, operators)},\n`);
  const isOpen = parameters.length > 0;
  const declarations = isOpen ? module.names.take("PARAMETERS") : "";
  const location = options.workerUrl ? `{ workerUrl: ${options.workerUrl} }` : "import.meta.url";
  const imports = Array.from(
    module.imports,
    ([file, names]) =>
      `\nimport { ${names.join(", ")} } from ${stringLiteral(importPathOf(file, folder, module.typed, options))};`,
  );
  const sections = [
    `${comment(` from ${name}. Do not edit.`).join(" ").replace("// ", HEADER)}\nimport * as pig from ${stringLiteral(options.runtime ?? "pigc/runtime")};${imports.join("")}`,
    ...(module.typed ? [...exported, module.types.join("\n")] : []),
    operators.drivers.code(),
    module.constants.join("\n"),
    ...module.functions,
    `function script(${isOpen ? `params${module.typeOnly(": pig.Params")}` : ""})${module.typeOnly(": pig.Step[]")} {
${operators.declarations.join("\n")}
return [\n${stepCodes.join("")}];
}`,
    isOpen &&
      `const ${declarations}${module.typeOnly(": pig.ParameterDeclaration[]")} = [\n${parameters.map(parameterCode).join(",\n")}];`,
    `export const { run, parameters } = pig.job${module.typeOnly(exported[0] ? "<Params>" : "")}(${location}, script${isOpen ? `, ${declarations}` : ""});`,
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
