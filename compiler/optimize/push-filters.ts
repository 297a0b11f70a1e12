// Moves the parts of a FILTER ahead of the JOIN or ORDER before it, so that fewer rows are shuffled.
import { logic } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import type { Origin, Output, PlanNode } from "../plan/nodes.js";
import { freeVariables, isPinned, nodesInOrder, rewrite, usesOf } from "../plan/traverse.js";
import { keyedBy, onSide } from "./join-on-equality.js";

/** Keeps the work linear for a long chain of statements. */
const FURTHEST = 32;

export function pushFilters(outputs: readonly Output[]): Output[] {
  const uses = usesOf(nodesInOrder(outputs));
  const shared = new Set<PlanNode>();

  /** The node with the condition applied before a shuffle, or undefined if that can't be. */
  function pushed(
    node: PlanNode,
    condition: Expression,
    origin: Origin,
    distance: number,
  ): PlanNode | undefined {
    if (shared.has(node) || distance > FURTHEST) return undefined;
    const needed = [...freeVariables(condition)];
    const before = (input: number, moved: Expression): PlanNode => {
      const source = node.inputs[input];
      const filtered = pushed(source, moved, origin, distance + 1) ?? {
        kind: "filter",
        origin,
        inputs: [source],
        condition: moved,
      };
      return { ...node, inputs: node.inputs.with(input, filtered) };
    };
    if (node.kind === "order")
      return node.limit || node.rank || node.newKey ? undefined : before(0, condition);
    if (node.kind === "join") {
      for (const [input, side] of node.sides.entries()) {
        // A side that is filled with nulls must be filtered afterwards, when the nulls are there.
        const moved = node.sides[1 - input].outer ? undefined : onSide(side, condition);
        if (moved) return before(input, moved);
      }
      return keyedBy(node, condition, origin);
    }
    const passes =
      (node.kind === "filter" && !isPinned(node.condition)) ||
      (node.kind === "compute" &&
        !node.definitions.some(({ variable }) => needed.includes(variable)));
    const source = passes ? pushed(node.inputs[0], condition, origin, distance + 1) : undefined;
    return source && { ...node, inputs: [source] };
  }

  return rewrite(outputs, (node, original) => {
    let result = node;
    if (node.kind === "filter" && !isPinned(node.condition)) {
      const { condition, origin } = node;
      let [source] = node.inputs;
      const parts =
        condition.kind === "logic" && condition.operator === "and"
          ? condition.operands
          : [condition];
      const staying = parts.filter((part) => {
        const moved = pushed(source, part, origin, 0);
        source = moved ?? source;
        return !moved;
      });
      result =
        staying.length > 0
          ? { ...node, inputs: [source], condition: logic("and", staying) }
          : source;
    }
    if (uses(original).length > 1) shared.add(result);
    return result;
  });
}
