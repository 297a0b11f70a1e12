// LOAD and STORE.
import { PigError } from "../../runtime/errors.js";
import type { LoadSite, SchemaCarrier } from "../catalog/declaration.js";
import { reject } from "../diagnostics/diagnostic.js";
import { reference, tupleOf } from "../plan/build.js";
import type { Load, Store } from "../plan/nodes.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import { type Analysis, type Relation, schemaOf } from "./analysis.js";
import { tryInRuntime } from "./constants.js";
import { allFields, rowOf } from "./fields.js";
import { FormatCall } from "./format-call.js";
import { declared } from "./generate.js";
import { NodeBuilder, variable } from "./node-builder.js";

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

function loadSite(
  call: FormatCall<"loader">,
  path: Tree.Quoted,
  written: t.Schema | null,
  analysis: Analysis,
): LoadSite {
  const site = call.site(written);
  const { alias } = analysis.origin;
  const { schemas = {} } = analysis.options;
  /** The schema, or why there is none. */
  async function find(carrier: SchemaCarrier): Promise<t.Schema | string> {
    analysis.unusedSchemas.delete(alias);
    if (Object.hasOwn(schemas, alias)) return site.parseSchema(schemas[alias]);
    try {
      const lacking = carrier.isSideFile
        ? "it has no .pig_schema"
        : "it has no file of that format";
      return (await analysis.storedData.schemaAt(path.value, carrier)) ?? lacking;
    } catch (error) {
      if (error instanceof PigError) return error.message;
      throw error;
    }
  }
  return {
    ...site,
    storedSchema: (carrier) =>
      find(carrier).then((found) => (typeof found === "string" ? null : found)),
    async requiredSchema(carrier) {
      const found = await find(carrier);
      if (typeof found !== "string") return found;
      // Fields without names are cast by position when the module runs.
      return (
        written?.map(({ type }) => t.field(null, type)) ??
        reject("schema-not-found", path.span, call.name, alias, found)
      );
    },
  };
}

export async function load({ path, using, as }: Tree.Load, analysis: Analysis): Promise<Relation> {
  const { origin } = analysis;
  tryInRuntime("refuseCredentials", [analysis.origin.text], path.span);
  using ??= analysis.properties.defaultFormat("load", path.span);
  const call = new FormatCall("loader", using, path.span, analysis);
  const { isText = false, selectsColumns } = call.role;
  if (isText) analysis.properties.requireLineRecords(path.span);
  const written = as?.fields.length ? as.fields : null;
  const { format, schema: own } = await call.resolve(() =>
    call.role.resolve?.(loadSite(call, path, written, analysis)),
  );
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
    isText,
    selectsColumns,
    folderChanges: analysis.steps.folderChanges,
    convertsAll: analysis.options.strict ?? false,
    ...columns,
  };
  if (!own || !written) return { node, row: fields, alias: null };
  const builder = new NodeBuilder(node, origin);
  const row = builder.define(null, rowOf(declared(allFields(fields), as)));
  return { node: builder.node, row, alias: null };
}

export async function store(
  { path, using }: Tree.Store,
  input: Relation,
  analysis: Analysis,
): Promise<Store> {
  tryInRuntime("refuseCredentials", [analysis.origin.text], path.span);
  using ??= analysis.properties.defaultFormat("store", path.span);
  const row = analysis.properties.storedRow(input.row, path.span);
  const call = new FormatCall("storer", using, path.span, analysis);
  const {
    format,
    row: stored = row,
    ...left
  } = await call.resolve(() => call.role.resolve?.({ ...call.site(schemaOf({ row })), row }));
  analysis.storedData.noteStore(path.value, left);
  return {
    kind: "store",
    origin: analysis.origin,
    inputs: [input.node],
    row: stored,
    path: path.value,
    format,
  };
}
