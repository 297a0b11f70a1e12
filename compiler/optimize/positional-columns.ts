// `$3` of a LOAD without a schema reads that one column, and not the whole row.
import { reference } from "../plan/build.js";
import type { Argument, Variable } from "../plan/expressions.js";
import type { Output } from "../plan/nodes.js";
import { mapExpressions, nodesInOrder, rewrite, transformed } from "../plan/traverse.js";

export function readPositionalColumns(outputs: readonly Output[]): Output[] {
  const columnsByRow = new Map<Variable | undefined, Map<number, Variable>>();
  for (const node of nodesInOrder(outputs))
    if (node.kind === "load" && node.row) columnsByRow.set(node.row, new Map());
  if (columnsByRow.size === 0) return [...outputs];
  const column = (part: Argument): Argument => {
    const columns =
      part.kind === "member" &&
      part.tuple.kind === "reference" &&
      columnsByRow.get(part.tuple.variable);
    if (!columns) return part;
    const variable = columns.get(part.index) ?? { name: `$${part.index}`, type: part.type };
    columns.set(part.index, variable);
    return reference(variable);
  };
  const direct = rewrite(outputs, (node) =>
    mapExpressions(node, (value) => transformed(value, column)),
  );
  return rewrite(direct, (node) => {
    const columns = node.kind === "load" && columnsByRow.get(node.row);
    return columns
      ? { ...node, columns: Array.from(columns, ([index, variable]) => ({ variable, index })) }
      : node;
  });
}
