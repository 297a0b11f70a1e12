import type { Expression, Variable } from "../plan/expressions.js";
import type { PlanNode } from "../plan/nodes.js";
import { expressionsOf, walk } from "../plan/traverse.js";

/** Gives a function that follows a reference to a bag back to the expression that computes it. */
export function bagDefinitions(nodes: readonly PlanNode[]): (value: Expression) => Expression {
  const definitions = new Map<Variable, Expression>();
  for (const node of nodes) {
    if (node.kind === "compute")
      for (const { variable, value } of node.definitions) definitions.set(variable, value);
    for (const expression of expressionsOf(node)) {
      walk(expression, (part) => part.kind === "let" && definitions.set(part.variable, part.value));
    }
  }
  return (value) => {
    for (let next; value.kind === "reference" && (next = definitions.get(value.variable));)
      value = next;
    return value;
  };
}
