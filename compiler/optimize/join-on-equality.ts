// A FILTER that equates the two sides of a CROSS or an inner JOIN becomes a key of it.
import { isNull, isTrivial, not, reference } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import type { Join, JoinSide, Origin, PlanNode } from "../plan/nodes.js";
import { freeVariables, substituted } from "../plan/traverse.js";

/** Values of these types are equal exactly if their keys are. */
const EXACT = ["int", "long", "chararray"];

/** An expression as it would be before the join, if it needs nothing but that side. */
export function onSide({ carried }: JoinSide, value: Expression): Expression | undefined {
  const values = new Map(carried.map((column) => [column.variable, column.value]));
  const fits = [...freeVariables(value)].every((one) => values.has(one));
  return fits ? substituted(value, values) : undefined;
}

/** Computes a key once, and drops the rows in which it is null. */
function withKey(input: PlanNode, value: Expression, origin: Origin) {
  const defined = { name: "key", type: value.type };
  const key = isTrivial(value) ? value : reference(defined);
  const definitions = key === value ? [] : [{ variable: defined, value }];
  const computed: PlanNode = { kind: "compute", origin, inputs: [input], definitions };
  const node: PlanNode = {
    kind: "filter",
    origin,
    inputs: [computed],
    condition: not(isNull(key)),
  };
  return { node, key };
}

/** The join that gives only the rows that meet a condition, if a key can do that. */
export function keyedBy(join: Join, condition: Expression, origin: Origin): Join | undefined {
  if (condition.kind !== "comparison" || condition.operator !== "==") return undefined;
  const { left, right } = condition;
  if (!EXACT.includes(left.type.kind) || join.sides.some(({ outer }) => outer)) return undefined;
  for (const operands of [
    [left, right],
    [right, left],
  ]) {
    const keys = join.sides.flatMap((side, i) => onSide(side, operands[i]) ?? []);
    if (keys.length < 2) continue;
    const keyed = join.inputs.map((input, i) => withKey(input, keys[i], origin));
    const [first, second] = join.sides.map((side, i) => ({
      ...side,
      keys: [...side.keys, keyed[i].key],
    }));
    return { ...join, inputs: keyed.map(({ node }) => node), sides: [first, second] };
  }
  return undefined;
}
