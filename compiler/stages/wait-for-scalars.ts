// A stage can start only when its scalars are known, so it can't also be one that they are computed
// from. Where it would be, the rows wait in a buffer, and a later stage goes on with them.
import type { Output, PlanNode } from "../plan/nodes.js";
import { nodesInOrder, rewrite, scalarsOf, usesOf } from "../plan/traverse.js";
import { isInLoop } from "./stage-graph.js";

export function waitForScalars(outputs: readonly Output[]): Output[] {
  const nodes = nodesInOrder(outputs);
  const uses = usesOf(nodes);
  /** How many scalars, one after the other, a node has to wait for. */
  const levels = new Map<PlanNode, number>();
  const levelOf = (node: PlanNode) => levels.get(node) ?? 0;
  const awaited = (node: PlanNode) => Math.max(-1, ...scalarsOf(node).map(levelOf));
  for (const node of nodes)
    levels.set(node, Math.max(awaited(node) + 1, ...node.inputs.map(levelOf)));

  /** The lowest level among the ends of the loop that goes on from a node. */
  const lowestAfter = new Map<PlanNode, number>();
  const lowestFrom = (node: PlanNode) =>
    isInLoop(node) ? (lowestAfter.get(node) ?? 0) : levelOf(node);
  for (const node of nodes.toReversed()) {
    const ends = uses(node).filter((use) => use.node.kind !== "probe");
    lowestAfter.set(node, Math.min(...ends.map((use) => lowestFrom(use.node))));
  }

  /** The same for the whole stage in which a node's rows are. */
  const lowestInStage = new Map<PlanNode, number>();
  return rewrite(outputs, (node, original) => {
    const lowest = original.inputs.map((input) => lowestInStage.get(input) ?? 0);
    const mustWait = (input: number) => lowest[input] <= awaited(original);
    const kept = lowest.map((level, input) => (mustWait(input) ? lowestFrom(original) : level));
    lowestInStage.set(
      original,
      isInLoop(original) ? Math.min(...kept) : (lowestAfter.get(original) ?? 0),
    );
    if (awaited(original) < 0) return node;
    const buffered = (input: PlanNode): PlanNode => ({
      kind: "buffer",
      origin: input.origin,
      inputs: [input],
    });
    return {
      ...node,
      inputs: node.inputs.map((input, i) => (mustWait(i) ? buffered(input) : input)),
    };
  });
}
