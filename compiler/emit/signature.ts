// What callers see of a module: the types of its parameters and rows, and of its functions.
import type { Step } from "../plan/nodes.js";
import { nodesInOrder } from "../plan/traverse.js";
import { tupleType } from "../plan/types.js";
import type { OpenParameter } from "../preprocess/parameters.js";
import { plainType } from "./module-scope.js";
import { capitalized, type Names, propertyKey } from "./spelling.js";

export interface Signature {
  readonly types: readonly string[];
  /** The type arguments for `run` and for `rows`. */
  readonly run: string;
  readonly rows: string;
}

function parameterProperty({ name, fallback, type }: OpenParameter): string {
  const given = type === "long" ? "number | bigint" : type ? "number" : "string";
  return `${propertyKey(name)}${fallback ? "?" : ""}: ${given}`;
}

export function signatureOf(
  steps: readonly Step[],
  parameters: readonly OpenParameter[],
  names: Names,
): Signature {
  const types: string[] = [];
  const declare = (name: string, body: string) => {
    types.push(
      body.endsWith("}") ? `export interface ${name} ${body}` : `export type ${name} = ${body};`,
    );
    return name;
  };
  const interfaceOf = (name: string, properties: string[]) =>
    properties.length > 0 ? declare(name, `{\n${properties.join(";\n")};\n}`) : "pig.None";
  const rowNames = new Map<string, string>();
  const rowName = (alias: string, body: string) => {
    const key = alias + body;
    const name = rowNames.get(key) ?? declare(names.take(`${capitalized(alias)}Row`), body);
    rowNames.set(key, name);
    return name;
  };

  const open = parameters.filter(({ fallback }) => !fallback?.declared);
  const params = interfaceOf("Params", open.map(parameterProperty));
  const written = steps.flatMap((step) => (step.kind === "batch" ? step.outputs : []));
  // The last output of an alias counts, but any of its LOADs can be replaced.
  const outputs = Array.from(
    new Map(
      written
        .filter(({ kind }) => kind !== "probe")
        .map(({ origin, row }) => [origin.alias, row.type]),
    ),
    ([alias, type]) => `${propertyKey(alias)}: ${rowName(alias, plainType(type))}`,
  );
  const loaded = new Map<string, Set<string>>();
  for (const node of nodesInOrder(written).filter((node) => node.kind === "load")) {
    const { alias } = node.origin;
    const name = rowName(alias, plainType(tupleType(node.schema)));
    loaded.set(alias, (loaded.get(alias) ?? new Set<string>()).add(name));
  }
  const inputs = Array.from(
    loaded,
    ([alias, all]) => `${propertyKey(alias)}: ${[...all].join(" | ")}`,
  );
  const run = `${params}, ${interfaceOf("Inputs", inputs)}`;
  return { types, run: `<${run}>`, rows: `<${run}, ${interfaceOf("Outputs", outputs)}>` };
}
