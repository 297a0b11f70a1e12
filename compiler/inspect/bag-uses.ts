// Why a GROUP still makes its bags.
import { bagDefinitions } from "../optimize/definitions.js";
import type { Argument, Expression } from "../plan/expressions.js";
import type { Group, PlanNode } from "../plan/nodes.js";
import { childrenOf, expressionsOf, freeVariables, isPinned } from "../plan/traverse.js";

/** An aggregation can do these to each row as it comes. */
const ROW_BY_ROW = ["filterBag", "mapBag", "distinctBag"];

const BY_CALLEE: Partial<Record<string, string>> = {
  sortBag: "sorts them",
  topOfBag: "takes their first rows in an order",
  limitBag: "takes their first rows",
};

const BY_NODE: Partial<Record<PlanNode["kind"], string>> = {
  store: "stores them",
  dump: "prints them",
  expand: "flattens them",
};

/** The first statement that needs the bags themselves, and what it does with them. */
export function whyBagsAreMade(group: Group, nodes: readonly PlanNode[]): string {
  const follow = bagDefinitions(nodes);
  const isOurs = (part: Argument): boolean => {
    const bag = part.kind === "reference" ? follow(part) : part;
    if (bag.kind === "reference")
      return group.bags.some(({ variable }) => variable === bag.variable);
    return bag.kind === "call" && ROW_BY_ROW.includes(bag.callee) && isOurs(bag.arguments[0]);
  };
  const obstacleIn = (part: Argument, whole: string | undefined): string | undefined => {
    const [subject, ...rest] = childrenOf(part);
    const isRowByRow =
      part.kind === "aggregate" || (part.kind === "call" && ROW_BY_ROW.includes(part.callee));
    if (isRowByRow && isOurs(subject)) {
      if (rest.some(isPinned))
        return "computes something for their rows that is random, can fail or needs another relation";
      if (rest.some((lambda) => freeVariables(lambda).size > 0))
        return "compares or combines their rows with a value from outside the bag";
      return (part.kind === "call" && whole) || obstacleIn(subject, undefined);
    }
    if (isOurs(part)) return whole;
    if (part.kind === "let")
      return obstacleIn(part.value, undefined) ?? obstacleIn(part.body, whole);
    const inner =
      part.kind === "call" ? (BY_CALLEE[part.callee] ?? "passes them whole to a function") : whole;
    return childrenOf(part)
      .map((child) => obstacleIn(child, inner))
      .find(Boolean);
  };
  for (const node of nodes) {
    // A name for a bag is judged where it is used.
    const whole = node.kind === "compute" ? undefined : (BY_NODE[node.kind] ?? "takes them along");
    const obstacle = expressionsOf(node)
      .map((value: Expression) => obstacleIn(value, whole))
      .find(Boolean);
    if (obstacle) return `line ${node.origin.line} ${obstacle}`;
  }
  return "they are used for more than aggregates";
}
