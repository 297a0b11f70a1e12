// STRSPLIT and REGEX_EXTRACT_ALL give tuples without a schema. Where a script only picks fields out of
// one, just those are made, and as the chararrays that they are.
import { cast, literal, member, reference } from "../plan/build.js";
import type { Argument, Call, Callee, Expression, Variable } from "../plan/expressions.js";
import type { Definition, Output, PlanNode } from "../plan/nodes.js";
import { expressionsOf, mapExpressions, nodesInOrder, rewrite } from "../plan/traverse.js";
import { transformed, walk } from "../plan/traverse.js";
import { bytearray, chararray, field, isScalar, tupleType } from "../plan/types.js";

/** The functions that do the same for a list of fields. */
const SELECTIVE: Partial<Record<Callee, Callee>> = {
  split: "splitSome",
  extractGroups: "extractSomeGroups",
};

function givesParts(value: Argument): value is Call {
  return value.kind === "call" && value.callee in SELECTIVE;
}

function selecting(call: Call, indexes: readonly number[]): Call {
  return {
    ...call,
    callee: SELECTIVE[call.callee] ?? call.callee,
    arguments: [...call.arguments, literal(indexes)],
    type: tupleType(indexes.map(() => field(null, chararray))),
  };
}

/** A new definition for each such tuple that is never used as a whole. */
function selections(nodes: readonly PlanNode[]) {
  const tuples = new Map<Variable, { call: Call; picks: number[]; uses: number }>();
  for (const node of nodes) {
    for (const { variable, value } of node.kind === "compute" ? node.definitions : []) {
      if (givesParts(value)) tuples.set(variable, { call: value, picks: [], uses: 0 });
    }
  }
  const tupleOf = (part: Argument) =>
    part.kind === "reference" ? tuples.get(part.variable) : undefined;
  for (const expression of tuples.size > 0 ? nodes.flatMap((node) => expressionsOf(node)) : []) {
    walk(expression, (part) => {
      const used = tupleOf(part);
      if (used) used.uses++;
      if (part.kind === "member") tupleOf(part.tuple)?.picks.push(part.index);
    });
  }
  const selected = new Map<Variable, Definition & { indexes: number[] }>();
  for (const [variable, { call, picks, uses }] of tuples) {
    if (picks.length < uses) continue;
    const indexes = [...new Set(picks)].sort((a, b) => a - b);
    const value = selecting(call, indexes);
    selected.set(variable, { variable: { ...variable, type: value.type }, value, indexes });
  }
  return selected;
}

export function makeOnlyUsedParts(outputs: readonly Output[]): Output[] {
  const selected = selections(nodesInOrder(outputs));
  const part = (tuple: Expression, index: number) => cast(member(tuple, index), bytearray);
  const direct = (value: Argument): Argument => {
    if (value.kind === "cast" && value.operand.kind === "cast") {
      const { operand, type } = value.operand;
      const isDetour = operand.type.kind === "chararray" && type.kind === "bytearray";
      return isDetour && isScalar(value.type) ? cast(operand, value.type) : value;
    }
    if (value.kind !== "member") return value;
    if (givesParts(value.tuple)) return part(selecting(value.tuple, [value.index]), 0);
    const selection = value.tuple.kind === "reference" && selected.get(value.tuple.variable);
    if (!selection) return value;
    return part(reference(selection.variable), selection.indexes.indexOf(value.index));
  };
  const redefined = (node: PlanNode): PlanNode =>
    node.kind === "compute"
      ? { ...node, definitions: node.definitions.map((one) => selected.get(one.variable) ?? one) }
      : node;
  return rewrite(outputs, (node) =>
    mapExpressions(redefined(node), (value) => transformed(value, direct)),
  );
}
