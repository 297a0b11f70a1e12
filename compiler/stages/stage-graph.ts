import type { Variable } from "../plan/expressions.js";
import type { Load, Output, PlanNode, RowOperator, Scalar, Shuffle, Union } from "../plan/nodes.js";
import { expressionsOf, freeVariables, nodesInOrder, type Use, usesOf } from "../plan/traverse.js";

/** A node whose rows start a stage. */
export type StageSource = Load | Exclude<Shuffle, Scalar>;

/** A batch, cut at its shuffles. A stage is a source, and every use that is reached from it in a loop. */
export interface StageGraph {
  readonly sources: readonly StageSource[];
  uses(node: PlanNode): readonly Use[];
  /** The variables that are used after a node, other than a filter or a computation. */
  liveAfter(node: PlanNode): ReadonlySet<Variable>;
  /** The variables that an ORDER or a buffer must store with each row. */
  carriedBy(node: PlanNode): Variable[];
}

/** Whether a node runs in the loop of its input, and passes its rows on there. */
export function isInLoop(node: PlanNode): node is RowOperator | Union {
  return ["compute", "filter", "expand", "union"].includes(node.kind);
}

/** What a node defines, if the variables of its input are still there after it. Otherwise null. */
function addedBy(node: PlanNode): (Variable | undefined)[] | null {
  if (node.kind === "compute") return node.definitions.map(({ variable }) => variable);
  if (node.kind === "filter") return [];
  if (node.kind === "expand") return [node.row];
  if (node.kind === "order") return [node.rank, node.newKey];
  return node.kind === "buffer" ? [node.number, node.call?.variable] : null;
}

export function stageGraph(outputs: readonly Output[]): StageGraph {
  const nodes = nodesInOrder(outputs);
  const uses = usesOf(nodes);
  const live = new Map<PlanNode, Set<Variable>>();
  const liveBefore = ({ node, input }: Use) => {
    const added = addedBy(node);
    // Nothing asks for the set of such a node, so a long chain of them can share one.
    const isPassedOn = node.kind === "compute" || node.kind === "filter";
    const variables = (isPassedOn && live.get(node)) || new Set(added ? live.get(node) : []);
    for (const value of expressionsOf(node, input)) freeVariables(value, variables);
    for (const variable of added ?? []) if (variable) variables.delete(variable);
    return variables;
  };
  for (const node of nodes.toReversed()) {
    const [variables = new Set<Variable>(), ...others] = uses(node).map(liveBefore);
    for (const other of others) for (const variable of other) variables.add(variable);
    live.set(node, variables);
  }
  const liveAfter = (node: PlanNode) => live.get(node) ?? new Set();
  return {
    sources: nodes.filter((node) => !isInLoop(node) && uses(node).length > 0) as StageSource[],
    uses,
    liveAfter,
    carriedBy: (node) =>
      [...liveAfter(node)].filter((variable) => !addedBy(node)?.includes(variable)),
  };
}
