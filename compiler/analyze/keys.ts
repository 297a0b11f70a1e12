// What GROUP, JOIN and DISTINCT have in common. The runtime tells keys apart by their encoded bytes.
import { reject } from "../diagnostics/diagnostic.js";
import { checkLimit } from "../limits.js";
import { call, choice, constant, descriptor, isNull, logic, member } from "../plan/build.js";
import type { Expression, Fold } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import type { Analysis, Relation } from "./analysis.js";
import { unified } from "./conversions.js";
import { analyzeList, ungrouped } from "./expressions.js";
import { type Named, rowOf } from "./fields.js";
import { NodeBuilder } from "./node-builder.js";
import { scopeOf } from "./scopes.js";

export const FIRST: Fold = { combine: "keepFirst" };

/** Something whose encoding is the same exactly for equal values. */
export function identity(value: Expression): Expression {
  if (value.type.kind === "datetime") return call("instantOf", [value], t.double);
  return t.hasSpellings(value.type)
    ? call("identityOf", [value, descriptor(value.type)], t.chararray)
    : value;
}

/** Such a key meets no key of another input. */
export function hasNullPart(keys: readonly Expression[]): Expression {
  const parts = (key: Expression): Expression[] =>
    key.type.kind === "tuple"
      ? [key, ...(key.type.fields ?? []).map((_, i) => member(key, i))]
      : [key];
  return logic("or", keys.flatMap(parts).map(isNull));
}

/** A further key, which keeps the null keys of different inputs apart. It is null for all others. */
export function inputIfNull(keys: readonly Expression[], input: number): Expression {
  return choice(hasNullPart(keys), constant(input, t.int), constant(null, t.int));
}

export interface KeyedRelation {
  readonly relation: Relation;
  readonly builder: NodeBuilder;
  readonly keys: readonly Named[];
}

export function checkDistinctInputs(
  operator: string,
  inputs: readonly Relation[],
  trees: readonly { span: Tree.Name["span"] }[],
): void {
  const aliases = new Set<string>();
  for (const [i, { alias }] of inputs.entries()) {
    if (alias !== null && aliases.has(alias))
      reject("duplicate-input", trees[i].span, operator, alias);
    if (alias !== null) aliases.add(alias);
  }
}

export function checkHint(
  { hint }: Tree.Keyed<string>,
  known: readonly string[],
  analysis: Analysis,
): void {
  if (hint && !known.includes(analysis.known(hint).toLowerCase()))
    reject("unknown-hint", hint.span, analysis.known(hint), known);
}

/** Computes each input's keys, in types that all the inputs share. */
export function keyedRelations(
  tree: Tree.Keyed<string>,
  inputs: readonly Relation[],
  all: readonly Named[],
  analysis: Analysis,
): KeyedRelation[] {
  const operator = tree.kind.toUpperCase();
  checkDistinctInputs(operator, inputs, tree.inputs);
  if (tree.kind === "group") checkLimit("inputs", inputs.length, tree.span);
  const lists = analysis.diagnostics.each(tree.inputs, ({ keys }, i) => {
    const fields =
      keys === "all" ? all : analyzeList(keys.map(ungrouped), scopeOf(inputs[i], analysis));
    return fields.some(({ spread }) => spread) ? [{ value: rowOf(fields), name: null }] : fields;
  });
  for (const [i, { length }] of lists.entries()) {
    if (length !== lists[0].length)
      reject("key-count", tree.inputs[i].span, operator, lists[0].length, length);
  }
  const columns = lists[0].map((_, k) =>
    unified(
      lists.map((list) => list[k].value),
      `the keys of ${operator}`,
      tree.span,
    ),
  );
  return inputs.map((relation, i) => {
    const builder = new NodeBuilder(relation.node, analysis.origin);
    const keys = lists[i].map(({ name }, k) => ({
      name,
      value: builder.define(name ?? "key", columns[k][i]),
    }));
    return { relation, builder, keys };
  });
}
