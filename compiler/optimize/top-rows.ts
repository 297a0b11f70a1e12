// ORDER followed by LIMIT keeps only the first rows while it reads, at the top level and in a block.
import type { Argument, Expression } from "../plan/expressions.js";
import type { Buffer, Output, PlanNode } from "../plan/nodes.js";
import {
  isPinned,
  mapExpressions,
  nodesInOrder,
  rewrite,
  transformed,
  usesOf,
} from "../plan/traverse.js";
import { bagDefinitions } from "./definitions.js";

export function keepTopRows(outputs: readonly Output[]): Output[] {
  const nodes = nodesInOrder(outputs);
  const uses = usesOf(nodes);
  const follow = bagDefinitions(nodes);
  const limits = new Map<PlanNode, Buffer>();
  for (const node of nodes) {
    if (node.kind !== "buffer" || !node.limit) continue;
    let [source] = node.inputs;
    while (source.kind === "compute" && uses(source).length === 1) [source] = source.inputs;
    if (source.kind === "order" && uses(source).length === 1)
      limits.set(source, node).set(node, node);
  }
  const nested = (part: Argument): Argument => {
    if (part.kind !== "call" || part.callee !== "limitBag") return part;
    const [bag, count] = part.arguments;
    const sorted = follow(bag as Expression);
    if (sorted.kind !== "call" || sorted.callee !== "sortBag" || isPinned(sorted)) return part;
    return { ...part, callee: "topOfBag", arguments: sorted.arguments.with(-1, count) };
  };
  return rewrite(outputs, (node, original) => {
    const limit = limits.get(original)?.limit;
    if (limit && node.kind === "order") return { ...node, limit };
    if (limit)
      return { kind: "compute", origin: node.origin, inputs: node.inputs, definitions: [] };
    return mapExpressions(node, (value) => transformed(value, nested));
  });
}
