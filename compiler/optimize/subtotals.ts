// CUBE and ROLLUP repeat each row for every grouping. Where the result is only aggregated, this
// aggregates by the plain dimensions first, and repeats just those results.
import { LONG_SUM } from "../catalog/functions/aggregates.js";
import {
  choice,
  coalesce,
  constant,
  isNullConstant,
  logic,
  reference,
  TRUE,
} from "../plan/build.js";
import type { Expression, Variable } from "../plan/expressions.js";
import type { Accumulation, Aggregation, Definition, Output, PlanNode } from "../plan/nodes.js";
import { freeVariables, isFixed, isPinned, rewrite, substituted } from "../plan/traverse.js";
import { hasSpellings, long } from "../plan/types.js";

/** Folds without an accumulator that give the same for their values in any order. */
const COMMUTATIVE = ["smaller", "larger", "addBigIntegers", "addDecimals"];

function takesAnyOrder({ operation }: Accumulation): boolean {
  if (operation === "count" || operation.accumulator) return true;
  return typeof operation.combine === "string" && COMMUTATIVE.includes(operation.combine);
}

/** A value that is `plain` in the groupings that meet a condition, and null in the others. */
interface Masked {
  readonly plain: Expression;
  readonly condition: Expression;
}

function masked(value: Expression, grouping: Variable): Masked | undefined {
  if (!freeVariables(value).has(grouping))
    return isPinned(value) ? undefined : { plain: value, condition: TRUE };
  if (value.kind === "cast") {
    const inner = masked(value.operand, grouping);
    const plain = inner && { ...value, operand: inner.plain };
    return plain && { plain, condition: inner.condition };
  }
  if (value.kind !== "choice" || value.branches.length > 1 || !isNullConstant(value.otherwise))
    return undefined;
  const [{ condition, result }] = value.branches;
  const inner = masked(result, grouping);
  if (!inner || isPinned(condition)) return undefined;
  const used = freeVariables(condition);
  if (!used.has(grouping))
    return { ...inner, plain: choice(condition, inner.plain, value.otherwise) };
  return used.size > 1
    ? undefined
    : { ...inner, condition: logic("and", [condition, inner.condition]) };
}

function unmasked(condition: Expression, variable: Variable): Expression {
  const value = reference(variable);
  return condition === TRUE ? value : choice(condition, value, constant(null, value.type));
}

/** The expansion into groupings that leads to a node, and how each value depends on the grouping. */
function expansionBefore(node: PlanNode) {
  const definitions: Definition[] = [];
  for (; node.kind === "compute"; node = node.inputs[0]) definitions.unshift(...node.definitions);
  if (node.kind !== "expand" || node.bag.kind !== "bag" || !isFixed(node.bag)) return undefined;
  // Copying definitions into each other could double the size of a value with each one.
  const values = new Map(definitions.map(({ variable, value }) => [variable, value]));
  const isDirect = (value: Expression) => ![...freeVariables(value)].some((one) => values.has(one));
  if (node.bag.rows.length < 2 || !definitions.every(({ value }) => isDirect(value)))
    return undefined;
  // Other statements may go on using this node, so its copy needs a variable of its own.
  const row = { ...node.row };
  const renamed = new Map([[node.row, reference(row)]]);
  return {
    expand: { ...node, row },
    maskOf: (value: Expression) => masked(substituted(substituted(value, values), renamed), row),
  };
}

/** The aggregation with one of its inputs aggregated before it is expanded, if that can be. */
function withSubtotals(node: Aggregation, input: number): Aggregation | undefined {
  const expansion = expansionBefore(node.inputs[input]);
  const own = node.accumulations.filter((one) => one.input === input);
  if (!expansion || !own.every(takesAnyOrder)) return undefined;
  const { expand, maskOf } = expansion;
  const dimensions = node.keyValues[input].flatMap((value) => maskOf(value) ?? []);
  const values = own.flatMap(({ value }) => maskOf(value) ?? []);
  if (dimensions.length < node.keys.length || values.length < own.length) return undefined;
  if (dimensions.some(({ plain }) => hasSpellings(plain.type))) return undefined;
  const plain: Aggregation = {
    kind: "aggregation",
    origin: { ...expand.origin, alias: `${expand.origin.alias}Details` },
    inputs: expand.inputs,
    keys: node.keys.map(({ name, type }) => ({ name, type })),
    keyValues: [dimensions.map(({ plain }) => plain)],
    accumulations: own.map(({ variable, operation }, i) => ({
      variable: { ...variable },
      input: 0,
      value: values[i].plain,
      operation,
    })),
    ordered: false,
  };
  const combined = (one: Accumulation): Accumulation => {
    const i = own.indexOf(one);
    if (i < 0) return one;
    const operation = one.operation === "count" ? LONG_SUM : one.operation;
    const value = unmasked(values[i].condition, plain.accumulations[i].variable);
    return { ...one, value, operation };
  };
  const keyValues = dimensions.map(({ condition }, i) => unmasked(condition, plain.keys[i]));
  return {
    ...node,
    inputs: node.inputs.with(input, { ...expand, inputs: [plain] }),
    keyValues: node.keyValues.with(input, keyValues),
    accumulations: node.accumulations.map(combined),
  };
}

/** A count that has become a sum would be null where it has nothing to add, and must be 0. */
function withCountsRestored(node: Aggregation, before: Aggregation): PlanNode {
  const definitions: Definition[] = [];
  const accumulations = node.accumulations.map((one, i) => {
    if (one.operation === before.accumulations[i].operation) return one;
    const sum = { name: one.variable.name, type: long };
    const value = coalesce([reference(sum), constant(0, long)]);
    definitions.push({ variable: one.variable, value });
    return { ...one, variable: sum };
  });
  if (definitions.length === 0) return node;
  return {
    kind: "compute",
    origin: node.origin,
    inputs: [{ ...node, accumulations }],
    definitions,
  };
}

export function aggregateBeforeSubtotals(outputs: readonly Output[]): Output[] {
  return rewrite(outputs, (node) => {
    if (node.kind !== "aggregation") return node;
    const changed = node.inputs.reduce<Aggregation>(
      (now, _, input) => withSubtotals(now, input) ?? now,
      node,
    );
    return withCountsRestored(changed, node);
  });
}
