// `m#'key'` on a map from a text file finds the key in the text, and converts only its value. If
// nothing else uses the map, it is then never built.
import { call, cast, reference } from "../plan/build.js";
import type { Argument, Variable } from "../plan/expressions.js";
import type { Output } from "../plan/nodes.js";
import { mapExpressions, nodesInOrder, rewrite, transformed } from "../plan/traverse.js";
import { bytearray, chararray } from "../plan/types.js";

export function lookUpInText(outputs: readonly Output[]): Output[] {
  const texts = new Map<Variable, Variable>();
  for (const node of nodesInOrder(outputs)) {
    for (const { variable } of node.kind === "load" && node.isText ? node.columns : []) {
      if (variable.type.kind === "map" || variable.type.kind === "bytearray")
        texts.set(variable, { name: variable.name, type: chararray });
    }
  }
  const used = new Set<Variable>();
  const direct = (part: Argument): Argument => {
    if (part.kind !== "call" || part.callee !== "lookUp") return part;
    const [map, key] = part.arguments;
    const column = map.kind === "cast" && map.operand.type.kind === "bytearray" ? map.operand : map;
    const text = column.kind === "reference" && texts.get(column.variable);
    if (!text) return part;
    used.add(text);
    return cast(
      call("lookUpInText", [reference(text), key], bytearray, { nullable: true, warns: true }),
      part.type,
    );
  };
  const changed = rewrite(outputs, (node) =>
    mapExpressions(node, (value) => transformed(value, direct)),
  );
  return rewrite(changed, (node) => {
    if (node.kind !== "load") return node;
    const columns = node.columns.flatMap((column) => {
      const text = texts.get(column.variable);
      return text && used.has(text) ? [column, { ...column, variable: text }] : [column];
    });
    return { ...node, columns };
  });
}
