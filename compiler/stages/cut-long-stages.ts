// V8 doesn't optimize a function with more than about 60 KB of bytecode, and the code after a UNION is
// repeated for each of its inputs. Where either would go too far, rows pass through a buffer instead.
import type { Output, PlanNode } from "../plan/nodes.js";
import { expressionsOf, nodesInOrder, rewrite, usesOf, walk } from "../plan/traverse.js";
import { isInLoop } from "./stage-graph.js";

/** In parts of expressions, each of which takes some 20 bytes of bytecode. */
const LARGEST_STAGE = 1000;
const LARGEST_REPEAT = 200;
const COST_OF_A_STATEMENT = 8;

function sizeOf(node: PlanNode, input: number): number {
  let size = COST_OF_A_STATEMENT;
  for (const value of expressionsOf(node, input)) walk(value, () => size++);
  return size;
}

export function cutLongStages(outputs: readonly Output[]): Output[] {
  const nodes = nodesInOrder(outputs);
  const uses = usesOf(nodes);
  /** The size of the code that follows each node in its loop. */
  const following = new Map<PlanNode, number>();
  const cutAfter = new Set<PlanNode>();
  for (const node of nodes.reverse().filter(isInLoop)) {
    const next = uses(node);
    const size = next.reduce(
      (sum, use) => sum + sizeOf(use.node, use.input) + (following.get(use.node) ?? 0),
      0,
    );
    const goesOn = next.length > 1 || isInLoop(next[0].node);
    if (goesOn && size > (node.kind === "union" ? LARGEST_REPEAT : LARGEST_STAGE))
      cutAfter.add(node);
    following.set(node, cutAfter.has(node) ? COST_OF_A_STATEMENT : size);
  }
  return rewrite(outputs, (node, original) =>
    cutAfter.has(original) ? { kind: "buffer", origin: node.origin, inputs: [node] } : node,
  );
}
