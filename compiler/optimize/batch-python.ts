// Moves the Python calls that every row makes into a cut of the stage, where they are made a block at a
// time. Any other call, as in a branch or within a bag, waits for Python's answer on its own.
import { reference } from "../plan/build.js";
import type { Argument, Call, Expression, Prepared } from "../plan/expressions.js";
import type { Definition, Output, PlanNode } from "../plan/nodes.js";
import {
  childrenOf,
  contains,
  expressionsOf,
  mapChildren,
  mapExpressions,
  rewrite,
} from "../plan/traverse.js";

function isPythonCall(part: Argument): part is Call {
  const callee = part.kind === "call" ? part.arguments.at(0) : undefined;
  return callee?.kind === "prepared" && callee.callee === "pythonFunction";
}

/** The parts that are computed whenever the whole is, and from the row's variables alone. */
function certainParts(part: Argument): Argument[] {
  if (part.kind === "lambda") return [];
  const isLazy = part.kind === "choice" || part.kind === "logic" || part.kind === "let";
  return childrenOf(part).slice(0, isLazy ? 1 : undefined);
}

function withBatches(node: PlanNode): PlanNode {
  const { origin } = node;
  let [input] = node.inputs;
  const batched = (part: Argument): Argument => {
    const certain = certainParts(part);
    const inner = mapChildren(part, (child) => (certain.includes(child) ? batched(child) : child));
    if (!isPythonCall(inner)) return inner;
    const [callee, value] = inner.arguments as [Prepared, Expression];
    const variable = { name: callee.name?.split(".").at(-1) ?? "result", type: inner.type };
    input = { kind: "buffer", origin, inputs: [input], call: { variable, value, callee } };
    return reference(variable);
  };
  if (node.kind === "compute") {
    // Each definition may use those before it, so they can't wait until after a later cut.
    for (const { variable, value } of node.definitions) {
      const definitions: Definition[] = [{ variable, value: batched(value) as Expression }];
      input = { ...node, inputs: [input], definitions };
    }
    return input;
  }
  if (node.kind === "filter") {
    const { condition: whole } = node;
    for (const part of whole.kind === "logic" && whole.operator === "and"
      ? whole.operands
      : [whole]) {
      const condition = batched(part) as Expression;
      input = { ...node, inputs: [input], condition };
    }
    return input;
  }
  const changed = mapExpressions(node, (value) => batched(value) as Expression);
  return { ...changed, inputs: [input] };
}

export function batchPython(outputs: readonly Output[]): Output[] {
  const callsPython = (node: PlanNode) =>
    expressionsOf(node).some((value) => contains(value, isPythonCall));
  return rewrite(outputs, (node) =>
    node.inputs.length === 1 && callsPython(node) ? withBatches(node) : node,
  );
}
