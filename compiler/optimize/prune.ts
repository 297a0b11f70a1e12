// Removes what no output needs: columns, computed values, aggregates, and fields inside bags.
import { choice, constant, isNull, looseTupleOf, member } from "../plan/build.js";
import type { Argument, Expression, Lambda, Variable } from "../plan/expressions.js";
import type { Definition, JoinSide, Output, PlanNode } from "../plan/nodes.js";
import {
  indexOfSameVariable,
  mapChildren,
  mapExpressions,
  nodesInOrder,
  rewrite,
  scalarsOf,
} from "../plan/traverse.js";
import { bytearray, isScalar } from "../plan/types.js";

/** Of a tuple, or of a bag's tuples, the fields that are used. With none, only nullness matters. */
type Demand = ReadonlySet<number> | "all";

const NO_FIELDS: Demand = new Set();

/** These give some of their bag's rows as they are. */
export const KEEP_ROWS = ["filterBag", "sortBag", "limitBag", "topOfBag"];
/** These give what their lambda gives. */
export const MAKE_ROWS = ["mapBag", "flatMapBag", "expandBag"];

function either(a: Demand, b: Demand = NO_FIELDS): Demand {
  return a === "all" || b === "all" ? "all" : new Set([...a, ...b]);
}

class Demands {
  readonly byVariable = new Map<Variable, Set<number> | "all">();

  private need(variable: Variable, demand: Demand): void {
    const known = this.byVariable.get(variable) ?? new Set();
    if (known !== "all" && demand !== "all") for (const index of demand) known.add(index);
    this.byVariable.set(variable, demand === "all" ? demand : known);
  }

  ofParameters({ parameters }: Lambda): Demand {
    return parameters.reduce((all, next) => either(all, this.byVariable.get(next)), NO_FIELDS);
  }

  /** Notes what an expression uses, and gives it without the parts that aren't demanded. */
  prune<A extends Argument>(argument: A, demand: Demand = "all"): A {
    return this.pruned(argument, demand) as A;
  }

  private pruned(node: Argument, demand: Demand): Argument {
    switch (node.kind) {
      case "reference":
        this.need(node.variable, demand);
        return node;
      case "member":
        return { ...node, tuple: this.prune(node.tuple, new Set([node.index])) };
      case "tuple":
        return {
          ...node,
          items: node.items.map((item, i) =>
            demand === "all" || demand.has(i) ? this.prune(item) : constant(null, item.type),
          ),
        };
      case "isNull":
        if (!isScalar(node.operand.type)) break;
        return { ...node, operand: this.prune(node.operand, NO_FIELDS) };
      case "lambda":
        return { ...node, body: this.prune(node.body, demand) };
      case "let": {
        const body = this.prune(node.body, demand);
        const used = this.byVariable.get(node.variable);
        return used || node.strict
          ? { ...node, body, value: this.prune(node.value, used ?? NO_FIELDS) }
          : body;
      }
      case "aggregate": {
        const value = this.prune(node.value);
        return { ...node, value, bag: this.prune(node.bag, this.ofParameters(value)) };
      }
      case "call": {
        const keepsRows = KEEP_ROWS.includes(node.callee);
        if (!keepsRows && !MAKE_ROWS.includes(node.callee)) break;
        const rest = node.arguments
          .slice(1)
          .map((other) => this.prune(other, keepsRows ? "all" : demand));
        const ofLambda = rest[0].kind === "lambda" ? this.ofParameters(rest[0]) : NO_FIELDS;
        return {
          ...node,
          arguments: [
            this.prune(node.arguments[0], keepsRows ? either(demand, ofLambda) : ofLambda),
            ...rest,
          ],
        };
      }
      default:
    }
    return mapChildren(node, (child) => this.prune(child));
  }

  /** Keeps the definitions that are used, the last first, since each may use those before it. */
  definitions<D extends { variable: Variable; value: Expression }>(list: readonly D[]): D[] {
    const kept = list.toReversed().flatMap((definition) => {
      const demand = this.byVariable.get(definition.variable);
      return demand ? [{ ...definition, value: this.prune(definition.value, demand) }] : [];
    });
    return kept.reverse();
  }
}

/** Of a row without a schema, only the fields that are used go into a bag. */
function narrowed(row: Expression, demand: Demand): Expression {
  if (row.kind === "tuple" || demand === "all") return row;
  const width = Math.max(-1, ...demand) + 1;
  return looseTupleOf(
    Array.from({ length: width }, (_, i) =>
      demand.has(i) ? member(row, i) : constant(null, bytearray),
    ),
  );
}

/** The value of each type that is cheapest to carry. */
const LIGHTEST: Partial<Record<string, number | string>> = { long: 0, double: 0, chararray: "" };

/** A column that is only counted after a join needn't take its value through it. */
function lightened(column: Definition, keys: JoinSide["keys"], demands: Demands): Definition {
  const { variable, value } = column;
  const lightest = LIGHTEST[value.type.kind];
  if (lightest === undefined || value.kind !== "reference") return column;
  const isKey = indexOfSameVariable(keys, value) >= 0;
  if (isKey || demands.byVariable.get(variable) === "all") return column;
  const [absent, present] = [constant(null, value.type), constant(lightest, value.type)];
  return { variable, value: choice(isNull(value), absent, present) };
}

function pruneNode(node: PlanNode, demands: Demands): PlanNode {
  const used = demands.byVariable;
  const all = (lists: readonly (readonly Expression[])[]) =>
    lists.map((list) => list.map((value) => demands.prune(value)));
  const side = ({ keys, carried, outer }: JoinSide) => ({
    keys: all([keys])[0],
    carried: demands.definitions(carried.map((column) => lightened(column, keys, demands))),
    outer,
  });
  switch (node.kind) {
    case "load":
      return node.convertsAll
        ? node
        : { ...node, columns: node.columns.filter(({ variable }) => used.has(variable)) };
    case "compute":
      return { ...node, definitions: demands.definitions(node.definitions) };
    case "expand":
      return { ...node, bag: demands.prune(node.bag, used.get(node.row) ?? NO_FIELDS) };
    case "group": {
      const bags = node.bags.map(({ variable, row }) => {
        const demand = used.get(variable) ?? NO_FIELDS;
        return { variable, row: demands.prune(narrowed(row, demand), demand) };
      });
      return { ...node, bags, keyValues: all(node.keyValues) };
    }
    case "aggregation": {
      const accumulations = node.accumulations.filter(({ variable }) => used.has(variable));
      return {
        ...node,
        keyValues: all(node.keyValues),
        accumulations: accumulations.map((one) => {
          const isCounted = one.operation === "count" && isScalar(one.value.type);
          return { ...one, value: demands.prune(one.value, isCounted ? NO_FIELDS : "all") };
        }),
      };
    }
    case "join":
      return { ...node, sides: [side(node.sides[0]), side(node.sides[1])] };
    case "union": {
      const isUsed = (_: unknown, i: number) => used.has(node.variables[i]);
      return {
        ...node,
        variables: node.variables.filter(isUsed),
        values: all(node.values.map((list) => list.filter(isUsed))),
      };
    }
    default:
      return mapExpressions(node, (value) => demands.prune(value));
  }
}

export interface Pruned {
  readonly outputs: Output[];
  isUsed(variable: Variable): boolean;
}

export function prune(outputs: readonly Output[]): Pruned {
  const demands = new Demands();
  const pruned = new Map<PlanNode, PlanNode>();
  const needed = new Set<PlanNode>(outputs);
  for (const node of nodesInOrder(outputs).reverse()) {
    if (!needed.has(node)) continue;
    const smaller = pruneNode(node, demands);
    pruned.set(node, smaller);
    for (const source of [...smaller.inputs, ...scalarsOf(smaller)]) needed.add(source);
  }
  return {
    outputs: rewrite(
      outputs,
      (node) => node,
      (node) => pruned.get(node) ?? node,
    ),
    isUsed: (variable) => demands.byVariable.has(variable),
  };
}
