// LOAD and STORE.
import type { FormatDeclaration } from "../catalog/declaration.js";
import { formatsByName } from "../catalog/index.js";
import { reject } from "../diagnostics/diagnostic.js";
import { nearest } from "../diagnostics/suggest.js";
import { reference, tupleOf } from "../plan/build.js";
import type { Format, Load } from "../plan/nodes.js";
import * as t from "../plan/types.js";
import { textOf } from "../preprocess/parameters.js";
import { parseSchema } from "../syntax/parse.js";
import type * as Tree from "../syntax/tree.js";
import type { Analysis, Relation } from "./analysis.js";
import { tryInRuntime } from "./constants.js";
import { allFields, rowOf } from "./fields.js";
import { declared } from "./generate.js";
import { NodeBuilder, variable } from "./node-builder.js";

type Role = "loader" | "storer";

function findFormat<R extends Role>(
  role: R,
  using: Tree.FunctionSpec | undefined,
  path: Tree.Quoted,
  analysis: Analysis,
) {
  const defined = using && analysis.definitions.get(using.name.text);
  const spec = defined?.kind === "function" ? defined : using;
  const name = spec?.name.text ?? "PigStorage";
  const span = using?.span ?? path.span;
  const side = formatsByName.get(name)?.[role] as NonNullable<FormatDeclaration[R]> | undefined;
  if (!side) {
    const names = [...formatsByName].filter(
      ([known, format]) => format[role] && known.includes(".") === name.includes("."),
    );
    reject(
      "unknown-function",
      using?.name.span ?? span,
      role,
      name,
      nearest(
        name,
        names.map(([known]) => known),
      ),
    );
  }
  const quoted = using?.arguments.length ? using.arguments : (spec?.arguments ?? []);
  const format: Format = { callee: side.runtime, arguments: quoted.map(({ value }) => value) };
  const texts = format.arguments.map(textOf);
  if (!texts.includes(null)) tryInRuntime(format.callee, texts, span);
  return { side, format, span };
}

/** The columns and the row of something that gives rows of text or values, as LOAD does. */
export function columnsOf(
  schema: t.Schema | null,
): Pick<Load, "columns" | "row"> & { fields: Relation["row"] } {
  if (!schema) {
    const row = variable("row", t.looseTuple, true);
    return { columns: [], row, fields: reference(row) };
  }
  const columns = schema.map(({ name, type }, index) => ({
    variable: variable(name, type),
    index,
  }));
  return {
    columns,
    fields: tupleOf(
      columns.map((column) => reference(column.variable)),
      schema.map(({ name }) => name),
    ),
  };
}

export async function load({ path, using, as }: Tree.Load, analysis: Analysis): Promise<Relation> {
  const { origin } = analysis;
  const { side, format, span } = findFormat("loader", using, path, analysis);
  const written = as?.fields.length ? as.fields : null;
  const own = await side.schema?.({
    path: path.value,
    arguments: format.arguments,
    declared: written,
    parseSchema: (text) => parseSchema(text, span),
    reject: (message, hint) => reject("bad-argument", span, message, hint),
  });
  analysis.steps.beforeReading(path.value);
  const schema = own ?? written;
  const { fields, ...columns } = columnsOf(schema);
  const node: Load = {
    kind: "load",
    origin,
    inputs: [],
    path: path.value,
    format,
    schema,
    isText: side.isText ?? false,
    convertsAll: analysis.options.strict ?? false,
    ...columns,
  };
  if (!own || !written) return { node, row: fields, alias: null };
  const builder = new NodeBuilder(node, origin);
  const row = builder.define(null, rowOf(declared(allFields(fields), as)));
  return { node: builder.node, row, alias: null };
}

export function store(
  { path, using }: Tree.Store,
  { node, row }: Relation,
  analysis: Analysis,
): void {
  const { format } = findFormat("storer", using, path, analysis);
  analysis.steps.addOutput({
    kind: "store",
    origin: analysis.origin,
    inputs: [node],
    row,
    path: path.value,
    format,
  });
}
