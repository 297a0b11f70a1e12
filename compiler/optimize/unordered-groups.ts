// A GROUP needn't list its keys in order if another shuffle comes before anyone can see them.
import type { Output, PlanNode } from "../plan/nodes.js";
import { nodesInOrder, rewrite, usesOf } from "../plan/traverse.js";

export function dropUnseenOrder(outputs: readonly Output[]): Output[] {
  const nodes = nodesInOrder(outputs);
  const uses = usesOf(nodes);
  const seen = new Set<PlanNode>();
  const passesOrderOn = ({ kind }: PlanNode) =>
    ["compute", "filter", "expand", "union"].includes(kind);
  const seesOrder = (node: PlanNode) =>
    passesOrderOn(node)
      ? seen.has(node)
      : !["group", "aggregation", "join", "order", "probe"].includes(node.kind);
  for (const node of nodes.reverse())
    if (uses(node).some((use) => seesOrder(use.node))) seen.add(node);
  return rewrite(outputs, (node, original) =>
    node.kind === "group" && !seen.has(original) ? { ...node, ordered: false } : node,
  );
}
