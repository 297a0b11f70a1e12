// From an operator in the script to its nodes in the plan.
import { checkType } from "../limits.js";
import { call, compare } from "../plan/build.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import type { Analysis, Relation } from "./analysis.js";
import { asType } from "./conversions.js";
import { conditionOf, operandOf } from "./expressions.js";
import { generate } from "./generate.js";
import { cube, distinct, group } from "./grouping.js";
import { cross, join } from "./joining.js";
import { analyzeBlock } from "./nested.js";
import { NodeBuilder } from "./node-builder.js";
import { limit, order, rank } from "./ordering.js";
import { constantScope, scopeOf } from "./scopes.js";
import { load } from "./storage.js";
import { stream } from "./stream.js";
import { union } from "./union.js";
import type { Expression } from "../plan/expressions.js";

export function filtered(input: Relation, condition: Expression, { origin }: Analysis): Relation {
  return { ...input, node: new NodeBuilder(input.node, origin).filter(condition).node };
}

function foreach(
  { block, items }: Tree.Foreach<Tree.Relation>,
  input: Relation,
  analysis: Analysis,
): Relation {
  const builder = new NodeBuilder(input.node, analysis.origin);
  const scope = analyzeBlock(block, scopeOf(input, analysis), ({ name, span }, value) => {
    const { type } = value;
    analysis.nestedSchemas.set(
      `${analysis.origin.alias}::${name.text}`,
      type.kind === "bag" ? type.row.fields : [t.field(name.text, type)],
    );
    builder.moveTo(analysis.originAt(span));
    return builder.define(name.text, value);
  });
  if (block.length > 0) builder.moveTo(analysis.originAt(items[0].value.span));
  const row = generate(items, scope, builder);
  builder.mention();
  return { node: builder.node, row, alias: null };
}

type Operator = Exclude<Tree.Relation, { kind: "name" | "previous" | "load" }>;

function inputsOf(tree: Operator): readonly Tree.Relation[] {
  if (tree.kind === "group" || tree.kind === "join") return tree.inputs.map(({ input }) => input);
  return "input" in tree ? [tree.input] : tree.inputs;
}

/** It is asynchronous because a LOAD may have to read its schema from a file. */
export async function analyzeRelation(tree: Tree.Relation, analysis: Analysis): Promise<Relation> {
  if (tree.kind === "name") return analysis.outline.read(analysis.aliases.get(tree));
  if (tree.kind === "previous") return analysis.outline.read(analysis.aliases.previous(tree.span));
  if (tree.kind === "load") return load(tree, analysis);
  const inputs: Relation[] = [];
  for (const input of inputsOf(tree)) {
    const relation = await analyzeRelation(input, analysis);
    inputs.push(
      input.kind === "name" || input.kind === "previous" ? relation : { ...relation, alias: null },
    );
  }
  const relation = await applyOperator(tree, inputs, analysis);
  checkType(relation.row.type, tree.span);
  return relation;
}

function applyOperator(
  tree: Operator,
  inputs: readonly Relation[],
  analysis: Analysis,
): Relation | Promise<Relation> {
  const [input] = inputs;
  analysis.origin = { ...analysis.origin, parallel: tree.parallel };
  switch (tree.kind) {
    case "foreach":
      return foreach(tree, input, analysis);
    case "filter":
      return filtered(input, conditionOf(tree.condition, scopeOf(input, analysis)), analysis);
    case "sample": {
      const what = "the fraction of SAMPLE";
      const fraction = asType(
        operandOf(tree.fraction, constantScope(what, analysis)),
        t.double,
        what,
        tree.fraction.span,
      );
      return filtered(
        input,
        compare("<", call("random", [], t.double, { random: true }), fraction),
        analysis,
      );
    }
    case "order":
      return order(tree.by, input, analysis);
    case "limit":
      return limit(tree.count, input, analysis);
    case "rank":
      return rank(tree, input, analysis);
    case "distinct":
      return distinct(input, analysis);
    case "group":
      return group(tree, inputs, analysis);
    case "cube":
      return cube(tree, input, analysis);
    case "join":
      return join(tree, inputs, analysis);
    case "cross":
      return cross(tree, inputs, analysis);
    case "union":
      return union(tree, inputs, analysis);
    case "stream":
      return stream(tree, input, analysis);
  }
}
