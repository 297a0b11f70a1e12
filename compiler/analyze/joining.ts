// JOIN and CROSS. More than two inputs are joined two at a time.
import { reject } from "../diagnostics/diagnostic.js";
import { not, reference } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import type { Definition, Origin, PlanNode } from "../plan/nodes.js";
import type * as Tree from "../syntax/tree.js";
import { type Analysis, describeRelation, type Relation, schemaOf } from "./analysis.js";
import { allFields, type Named, prefixed, rowOf } from "./fields.js";
import {
  checkDistinctInputs,
  checkHint,
  hasNullPart,
  identity,
  inputIfNull,
  keyedRelations,
} from "./keys.js";
import { NodeBuilder, variable } from "./node-builder.js";

const HINTS = ["replicated", "repl", "skewed", "merge", "merge-sparse", "bloom", "hash", "default"];

interface Side {
  readonly node: PlanNode;
  readonly fields: readonly Named[];
  readonly keys: readonly Expression[];
  readonly outer: boolean;
}

/** Gives a side's values new variables, since both sides may come from one relation. */
function carry({ fields, keys, outer }: Side) {
  const carried: Definition[] = [];
  const renamed = ({ value, name, spread }: Named) => {
    const definition = { variable: variable(name, value.type, spread), value };
    carried.push(definition);
    return reference(definition.variable);
  };
  return {
    side: { keys, outer, carried },
    fields: fields.map((field) => ({ ...field, value: renamed(field) })),
    keys: keys.map((value) => renamed({ value, name: "key" })),
  };
}

function joinAll(sides: readonly Side[], origin: Origin): Relation {
  const { node, fields } = sides.reduce((left, right): Side => {
    const [a, b] = [carry(left), carry(right)];
    const node: PlanNode = {
      kind: "join",
      origin,
      inputs: [left.node, right.node],
      sides: [a.side, b.side],
    };
    return { node, fields: [...a.fields, ...b.fields], keys: a.keys, outer: false };
  });
  const builder = new NodeBuilder(node, origin);
  const row = builder.define("row", rowOf(fields));
  return { node: builder.node, row, alias: null };
}

const fieldsOf = ({ alias, row }: Relation) => prefixed(alias, allFields(row));

export function cross(
  tree: { inputs: readonly Tree.Relation[] },
  inputs: readonly Relation[],
  analysis: Analysis,
): Relation {
  checkDistinctInputs("CROSS", inputs, tree.inputs);
  return joinAll(
    inputs.map((input) => ({ node: input.node, fields: fieldsOf(input), keys: [], outer: false })),
    analysis.origin,
  );
}

export function join(
  tree: Tree.Keyed<"join">,
  inputs: readonly Relation[],
  analysis: Analysis,
): Relation {
  checkHint(tree, HINTS, analysis);
  if (inputs.length < 2) reject("syntax", tree.span, "a second input for JOIN", "one");
  for (const [i, { keys, mode, span }] of tree.inputs.entries()) {
    if (keys === "all")
      reject(
        "misplaced",
        span,
        "ALL",
        "JOIN needs BY. To pair every row with every row, use CROSS",
      );
    if (mode && (mode === "inner" || i > 0 || inputs.length > 2)) {
      reject(
        "misplaced",
        span,
        mode.toUpperCase(),
        "an outer JOIN has two inputs, with LEFT, RIGHT or FULL after the first. Without them a JOIN is inner",
      );
    }
  }
  const { mode } = tree.inputs[0];
  const isKept = (i: number) => mode === "full" || mode === (i === 0 ? "left" : "right");
  const sides = keyedRelations(tree, inputs, [], analysis).map(
    ({ relation, builder, keys }, i): Side => {
      if (mode && isKept(1 - i) && !schemaOf(relation)) {
        reject(
          "schema-needed",
          tree.inputs[i].span,
          "the side that an outer JOIN fills with nulls",
          describeRelation(relation),
        );
      }
      const values = keys.map(({ value }) => value);
      // Null keys match nothing. They are dropped where they can be, and kept apart where they can't.
      if (!isKept(i)) builder.filter(not(hasNullPart(values)));
      const side = mode === "full" ? [inputIfNull(values, i)] : [];
      return {
        node: builder.node,
        fields: fieldsOf(relation),
        keys: [...values.map(identity), ...side],
        outer: isKept(i),
      };
    },
  );
  return joinAll(sides, analysis.origin);
}
