// A FILTER that equates the two sides of a CROSS or an inner JOIN becomes a key of it.
import { isNull, not } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import type { Join, JoinSide, Origin } from "../plan/nodes.js";
import { freeVariables, substituted } from "../plan/traverse.js";

/** Values of these types are equal exactly if their keys are. */
const EXACT = ["int", "long", "chararray"];

/** An expression as it would be before the join, if it uses one side and only that. */
function onSide({ carried }: JoinSide, value: Expression): Expression | undefined {
  const values = new Map(carried.map((column) => [column.variable, column.value]));
  const needed = [...freeVariables(value)];
  const fits = needed.length > 0 && needed.every((variable) => values.has(variable));
  return fits ? substituted(value, values) : undefined;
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
    const [first, second] = join.sides.map((side, i) => ({
      ...side,
      keys: [...side.keys, keys[i]],
    }));
    const inputs = join.inputs.map((input, i) => ({
      kind: "filter" as const,
      origin,
      inputs: [input],
      condition: not(isNull(keys[i])),
    }));
    return { ...join, inputs, sides: [first, second] };
  }
  return undefined;
}
