// Turns a GROUP whose bags are only aggregated into an aggregation, which makes no bags. It sees through
// nested FILTER and FOREACH. A nested DISTINCT becomes an aggregation of its own before it.
import { choice, constant, logic, member, reference, TRUE } from "../plan/build.js";
import type { Aggregate, Argument, Expression, Lambda, Variable } from "../plan/expressions.js";
import type {
  Accumulation,
  Aggregation,
  Definition,
  Group,
  Output,
  PlanNode,
} from "../plan/nodes.js";
import {
  freeVariables,
  isPinned,
  mapExpressions,
  nodesInOrder,
  rewrite,
  substituted,
  transformed,
} from "../plan/traverse.js";
import { hasSpellings } from "../plan/types.js";
import { bagDefinitions } from "./definitions.js";
import { prune } from "./prune.js";

/** Each step copies the expressions of those before it. */
const MOST_STEPS = 12;

/** Rows that an aggregation can take directly: those of a GROUP's input, or the distinct ones of them. */
interface Feed {
  readonly input: number;
  readonly keyValues: readonly Expression[];
  readonly distinct?: {
    readonly of: Rows;
    readonly keys: Variable[];
    readonly values: Expression[];
  };
}

/** A bag, as the rows of a feed that meet a condition. */
interface Rows {
  readonly combined: Combined;
  readonly feed: Feed;
  readonly condition: Expression;
  readonly row: Expression;
}

/** Gives equal texts for equal expressions. */
class Signatures {
  private readonly ids = new Map<unknown, number>();

  id(thing: unknown): number {
    if (!this.ids.has(thing)) this.ids.set(thing, this.ids.size);
    return this.ids.get(thing) ?? 0;
  }

  of(thing: unknown): string {
    return JSON.stringify(thing, (key, value: unknown) => {
      if (key === "variable" || key === "relation") return this.id(value);
      return typeof value === "bigint" || typeof value === "number"
        ? `${typeof value} ${Object.is(value, -0) ? "-" : ""}${value}`
        : value;
    });
  }
}

/** The aggregation that is to replace one GROUP. */
class Combined {
  private readonly signatures = new Signatures();
  private readonly feeds = new Map<string, Feed>();
  private readonly accumulations = new Map<string, Omit<Accumulation, "input"> & { feed: Feed }>();

  constructor(readonly group: Group) {
    for (const input of group.inputs.keys()) this.rowsOf(input);
  }

  private feed(identity: unknown, make: () => Feed): Feed {
    const signature = this.signatures.of(identity);
    const feed = this.feeds.get(signature) ?? make();
    this.feeds.set(signature, feed);
    return feed;
  }

  rowsOf(input: number): Rows {
    const { inputs, keyValues, bags } = this.group;
    const feed = this.feed([this.signatures.id(inputs[input]), keyValues[input]], () => ({
      input,
      keyValues: keyValues[input],
    }));
    return { combined: this, feed, condition: TRUE, row: bags[input].row };
  }

  distinctOf(rows: Rows): Rows {
    const { row, condition, feed: source } = rows;
    const { fields } = row.type as Extract<Expression["type"], { kind: "tuple" }>;
    const items = fields ? fields.map((_, i) => member(row, i)) : [row];
    const width = source.keyValues.length;
    const feed = this.feed([this.signatures.id(source), condition, row], () => {
      const values = [...source.keyValues, ...items];
      const names = [
        ...this.group.keys.map(({ name }) => name),
        ...(fields ?? []).map(({ name }) => name),
      ];
      const keys = values.map(({ type }, i) => ({ name: names[i] ?? "value", type }));
      return {
        input: source.input,
        keyValues: keys.slice(0, width).map(reference),
        distinct: { of: rows, keys, values },
      };
    });
    const kept = (feed.distinct?.keys ?? []).slice(width).map(reference);
    const distinctRow = fields
      ? ({ kind: "tuple", items: kept, type: row.type } as Expression)
      : kept[0];
    return { combined: this, feed, condition: TRUE, row: distinctRow };
  }

  accumulate(
    { feed, condition }: Rows,
    each: Expression,
    { operation, type }: Aggregate,
    wish?: string,
  ): Expression {
    const value = condition === TRUE ? each : choice(condition, each, constant(null, each.type));
    const signature = this.signatures.of([this.signatures.id(feed), value, operation]);
    const variable = {
      name: wish ?? nameFor(operation, each),
      type,
      neverNull: operation === "count",
    };
    const accumulation = this.accumulations.get(signature) ?? { variable, value, operation, feed };
    this.accumulations.set(signature, accumulation);
    return reference(accumulation.variable);
  }

  /** The group has its inputs as they are after earlier rewrites. */
  replace(group: Group): Aggregation {
    const { origin, keys, ordered } = group;
    const taken = [...this.accumulations.values()];
    const seesEveryKey = (feed: Feed) =>
      taken.some(
        (one) => one.feed.distinct?.of.feed === feed && one.feed.distinct.of.condition === TRUE,
      );
    const feeds = [...this.feeds.values()].filter(
      (feed) => taken.some((one) => one.feed === feed) || !(feed.distinct || seesEveryKey(feed)),
    );
    const nodeOf = ({ input, distinct }: Feed): PlanNode => {
      if (!distinct) return group.inputs[input];
      const { feed, condition } = distinct.of;
      const source: PlanNode =
        condition === TRUE
          ? nodeOf(feed)
          : { kind: "filter", origin, inputs: [nodeOf(feed)], condition };
      const named = { ...origin, alias: `${origin.alias}Distinct` };
      return {
        kind: "aggregation",
        origin: named,
        inputs: [source],
        keys: distinct.keys,
        keyValues: [distinct.values],
        accumulations: [],
        ordered: false,
      };
    };
    const accumulations = taken.map(({ feed, ...rest }) => ({
      ...rest,
      input: feeds.indexOf(feed),
    }));
    return {
      kind: "aggregation",
      origin,
      inputs: feeds.map(nodeOf),
      keys,
      keyValues: feeds.map((feed) => feed.keyValues),
      accumulations,
      ordered,
    };
  }
}

const VERBS = [
  ["sum", /^add/],
  ["min", /^(Math.min|smaller|earlier)/],
  ["max", /^(Math.max|larger|later)/],
  ["first", /^keepFirst/],
] as const;

function nameFor(operation: Aggregate["operation"], value: Expression): string {
  if (operation === "count") return "count";
  const { combine } = operation;
  if (typeof combine !== "string") return "state";
  const verb = VERBS.find(([, combines]) => combines.test(combine))?.[0] ?? "combined";
  const [first] = freeVariables(value);
  return first ? `${verb}${first.name[0].toUpperCase()}${first.name.slice(1)}` : verb;
}

/** A lambda's body for a row, if it can be computed before the GROUP. */
function applied(lambda: Argument, row: Expression): Expression | undefined {
  const { parameters, body } = lambda as Lambda;
  if (isPinned(body) || freeVariables(lambda).size > 0) return undefined;
  return substituted(body, new Map([[parameters[0], row]]));
}

function attempt(
  outputs: readonly Output[],
  groups: readonly Group[],
  follow: (bag: Expression) => Expression,
): Output[] {
  const bags = new Map<Variable, Rows>();
  for (const group of groups) {
    const combined = new Combined(group);
    for (const [input, { variable }] of group.bags.entries())
      bags.set(variable, combined.rowsOf(input));
  }
  const rowsOf = (expression: Expression, steps = 0): Rows | undefined => {
    const bag = follow(expression);
    if (bag.kind === "reference") return bags.get(bag.variable);
    if (
      bag.kind !== "call" ||
      steps > MOST_STEPS ||
      !["filterBag", "mapBag", "distinctBag"].includes(bag.callee)
    )
      return undefined;
    const rows = rowsOf(bag.arguments[0] as Expression, steps + 1);
    if (!rows) return undefined;
    if (bag.callee === "distinctBag")
      return hasSpellings(rows.row.type) ? undefined : rows.combined.distinctOf(rows);
    const result = applied(bag.arguments[1], rows.row);
    return (
      result &&
      (bag.callee === "mapBag"
        ? { ...rows, row: result }
        : { ...rows, condition: logic("and", [rows.condition, result]) })
    );
  };
  const accumulated = (part: Argument, wish?: string): Argument => {
    // A group's bag is never null.
    if (part.kind === "let" && part.strict && rowsOf(part.value)) return { ...part, strict: false };
    if (part.kind !== "aggregate") return part;
    const rows = rowsOf(part.bag);
    const value = rows && applied(part.value, rows.row);
    return rows && value ? rows.combined.accumulate(rows, value, part, wish) : part;
  };
  // An aggregate that the script names keeps that name.
  const named = ({ variable, value }: Definition) => ({
    variable,
    value: (variable.name === "value" ? value : accumulated(value, variable.name)) as Expression,
  });
  const withoutBags = rewrite(outputs, (node) =>
    mapExpressions(
      node.kind === "compute" ? { ...node, definitions: node.definitions.map(named) } : node,
      (value) => transformed(value, accumulated),
    ),
  );
  return rewrite(
    withoutBags,
    (node) =>
      (node.kind === "group" && bags.get(node.bags[0].variable)?.combined.replace(node)) || node,
  );
}

/** Tries every GROUP, and then again without those whose bags turn out to be still in use. */
export function combineAggregates(outputs: readonly Output[]): Output[] {
  const nodes = nodesInOrder(outputs);
  const follow = bagDefinitions(nodes);
  let groups = nodes.filter((node) => node.kind === "group");
  for (;;) {
    const result = prune(attempt(outputs, groups, follow));
    const combinable = groups.filter(
      (group) => !group.bags.some(({ variable }) => result.isUsed(variable)),
    );
    if (combinable.length === groups.length) return result.outputs;
    groups = combinable;
  }
}
