// A column that is also its join's key is read back from the key, and not stored a second time.
import type { Variable } from "../plan/expressions.js";
import type { Definition, Join } from "../plan/nodes.js";
import { indexOfSameVariable } from "../plan/traverse.js";
import { isScalar } from "../plan/types.js";
import type { Block } from "./block.js";
import { readValues } from "./encoding.js";

/** The key that a side's column is, or -1. A side that may be missing has nulls instead. */
function keyIndex({ sides }: Join, input: number, { value }: Definition): number {
  if (sides[1 - input].outer || !isScalar(value.type)) return -1;
  return indexOfSameVariable(sides[input].keys, value);
}

export function storedBySide(node: Join, input: number): Definition[] {
  return node.sides[input].carried.filter((column) => keyIndex(node, input, column) < 0);
}

export function readJoinKeys(
  node: Join,
  reader: string,
  block: Block,
  isUsed: (variable: Variable) => boolean,
): void {
  const columns = node.sides[0].keys.map((_, index) =>
    node.sides.flatMap(({ carried }, input) =>
      carried
        .filter((column) => isUsed(column.variable) && keyIndex(node, input, column) === index)
        .map(({ variable }) => variable),
    ),
  );
  const keys = columns.map(
    ([first], i) => first ?? { name: "key", type: node.sides[0].keys[i].type },
  );
  readValues(reader, keys, block, isUsed);
  for (const [first, ...others] of columns)
    for (const other of others) block.define(other, block.valueOf(first));
}
