// ORDER, LIMIT and RANK.
import { reject } from "../diagnostics/diagnostic.js";
import { compare, reference } from "../plan/build.js";
import type { PlanNode, SortKey } from "../plan/nodes.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import type { Analysis, Relation } from "./analysis.js";
import { asType } from "./conversions.js";
import { analyzeList, operandOf, type Scope, ungrouped } from "./expressions.js";
import { allFields, rowOf } from "./fields.js";
import { NodeBuilder, variable } from "./node-builder.js";
import { constantScope, scopeOf } from "./scopes.js";

export function sortKeys(by: readonly Tree.SortColumn[], scope: Scope): SortKey[] {
  return by.flatMap(({ value, descending }) => {
    const column = ungrouped(value);
    if (!["name", "position", "range"].includes(column.kind)) {
      reject(
        "misplaced",
        value.span,
        "an expression",
        "a sort key must be a field. Compute it first, with FOREACH",
      );
    }
    return analyzeList([column], scope).map((field) => ({ value: field.value, descending }));
  });
}

export function order(
  by: readonly Tree.SortColumn[],
  input: Relation,
  analysis: Analysis,
): Relation {
  const keys = sortKeys(by, scopeOf(input, analysis));
  return { ...input, node: { kind: "order", origin: analysis.origin, inputs: [input.node], keys } };
}

export function limit(tree: Tree.Expression, input: Relation, analysis: Analysis): Relation {
  const { origin } = analysis;
  const count = operandOf(tree, constantScope("the count of LIMIT", analysis));
  const asLong = asType(count, t.long, "the count of LIMIT", tree.span);
  if (count.kind === "constant" && (count.value === null || Number(count.value) < 0)) {
    reject("wrong-type", tree.span, "the count of LIMIT", "0 or more", String(count.value));
  }
  if (count.kind === "constant" || count.kind === "parameter") {
    return { ...input, node: { kind: "buffer", origin, inputs: [input.node], limit: count } };
  }
  const number = variable("number", t.long, true);
  const numbered: PlanNode = { kind: "buffer", origin, inputs: [input.node], number };
  return {
    ...input,
    node: new NodeBuilder(numbered, origin).filter(compare("<=", reference(number), asLong)).node,
  };
}

export function rank({ by, dense }: Tree.Rank, input: Relation, analysis: Analysis): Relation {
  const { origin } = analysis;
  const number = variable("rank", t.long, true);
  const sorted = {
    kind: "order",
    origin,
    inputs: [input.node],
    keys: sortKeys(by, scopeOf(input, analysis)),
  } as const;
  const newKey = variable("newKey", t.boolean, true);
  const node: PlanNode =
    by.length === 0
      ? { kind: "buffer", origin, inputs: [input.node], number }
      : dense
        ? {
            kind: "buffer",
            origin,
            inputs: [{ ...sorted, newKey }],
            number,
            counts: reference(newKey),
          }
        : { ...sorted, rank: number };
  const builder = new NodeBuilder(node, origin);
  const row = builder.define(
    "row",
    rowOf([
      { value: reference(number), name: `rank_${input.alias ?? "rows"}` },
      ...allFields(input.row),
    ]),
  );
  return { node: builder.node, row, alias: null };
}
