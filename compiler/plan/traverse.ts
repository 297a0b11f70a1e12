// Generic walks over expressions and plans, so that a pass says only what it changes.
import { member } from "./build.js";
import type { Argument, Expression, Lambda, Variable } from "./expressions.js";
import type { Definition, JoinSide, PlanNode } from "./nodes.js";

type Change = <A extends Argument>(argument: A) => A extends Expression ? Expression : A;

/** A copy of an argument with each of its direct parts changed. */
export function mapChildren<A extends Argument>(
  argument: A,
  change: (child: Argument) => Argument,
): A {
  return withChildren(argument, change as Change) as A;
}

function withChildren(node: Argument, change: Change): Argument {
  switch (node.kind) {
    case "constant":
    case "reference":
    case "scalar":
    case "parameter":
    case "descriptor":
    case "literal":
    case "import":
      return node;
    case "tuple":
      return { ...node, items: node.items.map((item) => change(item)) };
    case "bag":
      return { ...node, rows: node.rows.map((row) => change(row)) };
    case "member":
      return member(change(node.tuple), node.index);
    case "call":
    case "prepared":
      return { ...node, arguments: node.arguments.map((argument) => change(argument)) };
    case "let":
      return { ...node, value: change(node.value), body: change(node.body) };
    case "lambda":
      return { ...node, body: change(node.body) };
    case "cast":
    case "not":
    case "isNull":
      return { ...node, operand: change(node.operand) };
    case "arithmetic":
    case "logic":
      return { ...node, operands: node.operands.map((operand) => change(operand)) };
    case "comparison":
      return { ...node, left: change(node.left), right: change(node.right) };
    case "ordering":
      return {
        ...node,
        pairs: node.pairs.map(({ left, right }) => ({ left: change(left), right: change(right) })),
      };
    case "choice": {
      const branches = node.branches.map(({ condition, result }) => ({
        condition: change(condition),
        result: change(result),
      }));
      return { ...node, branches, otherwise: change(node.otherwise) };
    }
    case "aggregate":
      return { ...node, bag: change(node.bag), value: change<Lambda>(node.value) };
  }
}

export function childrenOf(argument: Argument): Argument[] {
  const children: Argument[] = [];
  mapChildren(argument, (child) => (children.push(child), child));
  return children;
}

/** Visits an argument and then everything in it. */
export function walk(argument: Argument, visit: (part: Argument) => void): void {
  visit(argument);
  for (const child of childrenOf(argument)) walk(child, visit);
}

export function contains(argument: Argument, test: (part: Argument) => boolean): boolean {
  return test(argument) || childrenOf(argument).some((child) => contains(child, test));
}

/** Changes every part, the innermost first. */
export function transformed<A extends Argument>(
  argument: A,
  change: (part: Argument) => Argument,
): A {
  return change(mapChildren(argument, (child) => transformed(child, change))) as A;
}

export function substituted<A extends Argument>(
  argument: A,
  values: ReadonlyMap<Variable, Expression>,
): A {
  return transformed(
    argument,
    (part) => (part.kind === "reference" && values.get(part.variable)) || part,
  );
}

/** The variables that an argument uses but doesn't define. */
export function freeVariables(argument: Argument, into = new Set<Variable>()): Set<Variable> {
  const bound = new Set<Variable>();
  walk(argument, (part) => {
    if (part.kind === "let") bound.add(part.variable);
    if (part.kind === "lambda") for (const parameter of part.parameters) bound.add(parameter);
    if (part.kind === "reference" && !bound.has(part.variable)) into.add(part.variable);
  });
  return into;
}

/** Whether computing it earlier, more often or for more rows could show. */
export function isPinned(argument: Argument): boolean {
  return contains(
    argument,
    (part) =>
      part.kind === "scalar" ||
      (part.kind === "call" && Boolean(part.fails || part.random)) ||
      mayFailToPrepare(part),
  );
}

/** Whether it is the same for every row of a run. */
export function isFixed(argument: Argument): boolean {
  return !contains(argument, (part) =>
    ["reference", "scalar", "call", "cast", "lambda"].includes(part.kind),
  );
}

export function mayFailToPrepare(part: Argument): boolean {
  return (
    part.kind === "prepared" &&
    contains(part, (inner) => inner.kind === "parameter" || !isFixed(inner))
  );
}

/** A copy of a node with each expression changed. It is told which input's rows each one is for. */
export function mapExpressions<N extends PlanNode>(
  node: N,
  change: (value: Expression, input: number) => Expression,
): N {
  return withExpressions(node, change) as N;
}

function withExpressions(
  node: PlanNode,
  change: (value: Expression, input: number) => Expression,
): PlanNode {
  const each = (lists: readonly (readonly Expression[])[]) =>
    lists.map((list, i) => list.map((value) => change(value, i)));
  const defined = <D extends { value: Expression }>(list: readonly D[], input = 0) =>
    list.map((one) => ({ ...one, value: change(one.value, input) }));
  const side = ({ keys, carried, outer }: JoinSide, i: number) => ({
    keys: keys.map((key) => change(key, i)),
    carried: defined<Definition>(carried, i),
    outer,
  });
  switch (node.kind) {
    case "load":
      return node;
    case "compute":
      return { ...node, definitions: defined(node.definitions) };
    case "filter":
      return { ...node, condition: change(node.condition, 0) };
    case "expand":
      return { ...node, bag: change(node.bag, 0) };
    case "group":
      return {
        ...node,
        keyValues: each(node.keyValues),
        bags: node.bags.map((bag, i) => ({ ...bag, row: change(bag.row, i) })),
      };
    case "aggregation":
      return {
        ...node,
        keyValues: each(node.keyValues),
        accumulations: node.accumulations.map((one) => ({
          ...one,
          value: change(one.value, one.input),
        })),
      };
    case "join":
      return { ...node, sides: [side(node.sides[0], 0), side(node.sides[1], 1)] };
    case "order":
      return { ...node, keys: defined(node.keys) };
    case "buffer":
      return {
        ...node,
        counts: node.counts && change(node.counts, 0),
        call: node.call && defined([node.call])[0],
      };
    case "stream":
      return { ...node, written: change(node.written, 0) };
    case "union":
      return { ...node, values: each(node.values) };
    case "scalar":
    case "store":
    case "dump":
    case "probe":
      return { ...node, row: change(node.row, 0) };
  }
}

/** A node's expressions: all of them, or those that are computed for the rows of one input. */
export function expressionsOf(node: PlanNode, input?: number): Expression[] {
  const expressions: Expression[] = [];
  mapExpressions(
    node,
    (value, i) => ((input === undefined || i === input) && expressions.push(value), value),
  );
  return expressions;
}

const scalarsByNode = new WeakMap<PlanNode, PlanNode[]>();

/** The relations that a node uses as values. */
export function scalarsOf(node: PlanNode): PlanNode[] {
  let scalars = scalarsByNode.get(node);
  if (!scalars) {
    const found: PlanNode[] = [];
    for (const value of expressionsOf(node))
      walk(value, (part) => part.kind === "scalar" && found.push(part.relation));
    scalarsByNode.set(node, (scalars = found));
  }
  return scalars;
}

/** Every node that the outputs need, each after all that it needs. A loop, since plans can be deep. */
export function nodesInOrder(outputs: readonly PlanNode[]): PlanNode[] {
  const ordered = new Set<PlanNode>();
  const entered = new Set<PlanNode>();
  for (const stack = outputs.toReversed(); stack.length > 0;) {
    const node = stack[stack.length - 1];
    if (entered.has(node)) ordered.add(stack.pop() ?? node);
    else
      stack.push(
        ...[...node.inputs, ...scalarsOf(node)].filter((needed) => !entered.has(needed)).reverse(),
      );
    entered.add(node);
  }
  return [...ordered];
}

/** Where a node's rows go. */
export interface Use {
  readonly node: PlanNode;
  readonly input: number;
}

export function usesOf(nodes: readonly PlanNode[]): (node: PlanNode) => readonly Use[] {
  const uses = new Map<PlanNode, Use[]>(nodes.map((node) => [node, []]));
  for (const node of nodes)
    for (const [input, source] of node.inputs.entries()) uses.get(source)?.push({ node, input });
  return (node) => uses.get(node) ?? [];
}

/**
 * Rebuilds a plan from its inputs on. `change` gets each node with its inputs already changed, while
 * `replace` gets it before that.
 */
export function rewrite<Output extends PlanNode>(
  outputs: readonly Output[],
  change: (node: PlanNode, original: PlanNode) => PlanNode,
  replace = (original: PlanNode) => original,
): Output[] {
  const changed = new Map<PlanNode, PlanNode>();
  const now = (node: PlanNode) => changed.get(node) ?? node;
  const withScalars = (value: Expression) =>
    transformed(value, (part) =>
      part.kind === "scalar" ? { ...part, relation: now(part.relation) } : part,
    );
  for (const original of nodesInOrder(outputs)) {
    const stale = (needed: PlanNode) => now(needed) !== needed;
    let node = replace(original);
    if (scalarsOf(node).some(stale)) node = mapExpressions(node, withScalars);
    if (node.inputs.some(stale)) node = { ...node, inputs: node.inputs.map(now) };
    changed.set(original, change(node, original));
  }
  return outputs.map(now) as Output[];
}

/** The place in a list at which the variable that a value names stands by itself, or -1. */
export function indexOfSameVariable(list: readonly Expression[], value: Expression): number {
  if (value.kind !== "reference") return -1;
  return list.findIndex((item) => item.kind === "reference" && item.variable === value.variable);
}
