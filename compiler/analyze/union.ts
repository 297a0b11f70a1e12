import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { cast, constant, member, reference, tupleOf } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import { type Analysis, describeRelation, type Relation, schemaOf } from "./analysis.js";
import { unified } from "./conversions.js";
import { variable } from "./node-builder.js";

/** A field of the result, and its value in each input that has it. */
interface Column {
  name: string | null;
  readonly values: (Expression | undefined)[];
}

function byPosition(inputs: readonly Relation[]): Column[] | null {
  const first = schemaOf(inputs[0]);
  if (!first || inputs.some((input) => schemaOf(input)?.length !== first.length)) return null;
  return first.map((_, i) => ({
    name: inputs.map((input) => schemaOf(input)?.[i].name).find(Boolean) ?? null,
    values: inputs.map(({ row }) => member(row, i)),
  }));
}

/** `a::x` and `x` are one field, which is named `x`. */
function byName(inputs: readonly Relation[], trees: readonly Tree.Relation[]): Column[] {
  const columns: Column[] = [];
  const byLastPart = new Map<string, Column[]>();
  for (const [i, input] of inputs.entries()) {
    const schema =
      schemaOf(input) ??
      reject("schema-needed", trees[i].span, "UNION ONSCHEMA", describeRelation(input));
    for (const [index, { name }] of schema.entries()) {
      if (name === null)
        reject(
          "schema-needed",
          trees[i].span,
          "UNION ONSCHEMA",
          `$${index} of ${describeRelation(input)}`,
        );
      const last = name.slice(name.lastIndexOf(":") + 1);
      const free = (byLastPart.get(last) ?? []).filter(({ values }) => !values[i]);
      let column =
        free.find((known) => known.name === name) ??
        free.find((known) => known.name?.endsWith(`::${name}`) || name.endsWith(`::${known.name}`));
      if (!column) {
        columns.push((column = { name, values: [] }));
        byLastPart.set(last, [...(byLastPart.get(last) ?? []), column]);
      }
      if (name.length < (column.name?.length ?? 0)) column.name = name;
      column.values[i] = member(input.row, index);
    }
  }
  return columns;
}

/** Tuples or bags whose schemas don't fit lose them. */
function alike(values: readonly Expression[], span: Span): Expression[] {
  const [first, ...rest] = values
    .map(({ type }) => type)
    .filter(({ kind }) => kind !== "bytearray");
  const clash = rest.some((type) => type.kind === first.kind && !t.commonType(first, type));
  const loose = (value: Expression) =>
    value.type.kind === first.kind
      ? cast(value, first.kind === "bag" ? t.looseBag : t.looseTuple)
      : value;
  return unified(clash ? values.map(loose) : values, "a field of UNION", span);
}

export function union(
  tree: Tree.Union,
  inputs: readonly Relation[],
  { origin }: Analysis,
): Relation {
  const columns = tree.onSchema ? byName(inputs, tree.inputs) : byPosition(inputs);
  const values = columns?.map((column) =>
    alike(
      inputs.map((_, i) => column.values[i] ?? constant(null, t.bytearray)),
      tree.span,
    ),
  ) ?? [inputs.map(({ row }) => cast(row, t.looseTuple))];
  const variables = values.map(([{ type }], i) =>
    variable(columns ? columns[i].name : "row", type, !columns),
  );
  const node = {
    kind: "union",
    origin,
    inputs: inputs.map((input) => input.node),
    variables,
    values: inputs.map((_, i) => values.map((column) => column[i])),
  } as const;
  const row = columns
    ? tupleOf(
        variables.map(reference),
        columns.map(({ name }) => name),
      )
    : reference(variables[0]);
  return { node, row, alias: null };
}
