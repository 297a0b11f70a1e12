// A call of Python on its own mostly waits for the answer. So the calls for a relation's rows are moved
// into a cut of the stage, which makes them a block at a time, and those for a bag's rows are made together.
import { call, mapBag, member, rowLambda, tupleOf } from "../plan/build.js";
import type { Argument, Expression, Lambda, Variable } from "../plan/expressions.js";
import type { Output, PlanNode } from "../plan/nodes.js";
import { contains, expressionsOf, mapExpressions, rewrite } from "../plan/traverse.js";
import { substituted, transformed } from "../plan/traverse.js";
import * as t from "../plan/types.js";
import { isPythonCall, PythonSteps } from "./python-steps.js";

const OVER_ROWS = ["mapBag", "filterBag", "flatMapBag"];

/** Unlike a member, it is known not to be null. */
function innerRow(row: Expression): Expression {
  return call("innerRow", [row], member(row, 0).type);
}

/** Each row is put in a tuple, to which each step adds its value. */
function batchedInBag(part: Argument): Argument {
  if (part.kind !== "call" || !OVER_ROWS.includes(part.callee)) return part;
  const [source, { parameters, body }] = part.arguments as [Expression, Lambda];
  const isFilter = part.callee === "filterBag";
  const python = new PythonSteps();
  const rest = python.take(body, undefined, isFilter || undefined);
  if (python.steps.length === 0) return part;
  const known: Variable[] = [parameters[0]];
  const within = (value: Expression) => (row: Expression) =>
    substituted(
      value,
      new Map(known.map((variable, i) => [variable, i === 0 ? innerRow(row) : member(row, i)])),
    );
  let bag = mapBag(source, (row) => tupleOf([row]), { acceptsNull: part.acceptsNull });
  for (const { variable, value, callee } of python.steps) {
    const type = t.bagType([...known, variable].map((field) => t.field(null, field.type)));
    const wider = (row: Expression) =>
      tupleOf([...known.map((_, i) => member(row, i)), within(value)(row)]);
    bag = callee
      ? call("addResults", [callee, bag, rowLambda(bag, within(value))], type, {
          fails: true,
          random: true,
        })
      : mapBag(bag, wider);
    known.push(variable);
  }
  const args = [bag, rowLambda(bag, within(rest))];
  if (!isFilter) return { ...part, arguments: args, acceptsNull: undefined };
  const kept = call("filterBag", args, bag.type);
  return call("mapBag", [kept, rowLambda(kept, innerRow)], part.type);
}

function withBatches(node: PlanNode): PlanNode {
  const { origin } = node;
  const inputs = [...node.inputs];
  const batched = (whole: Expression, i: number, wanted?: boolean) => {
    const python = new PythonSteps();
    const rest = python.take(transformed(whole, batchedInBag), undefined, wanted);
    for (const { callee, ...step } of python.steps) {
      inputs[i] = callee
        ? { kind: "buffer", origin, inputs: [inputs[i]], call: { ...step, callee } }
        : { kind: "compute", origin, inputs: [inputs[i]], definitions: [step] };
    }
    return rest;
  };
  if (node.kind === "compute") {
    // Each definition may use those before it, so they can't wait until after a later cut.
    for (const { variable, value } of node.definitions) {
      const definitions = [{ variable, value: batched(value, 0) }];
      inputs[0] = { ...node, inputs: [inputs[0]], definitions };
    }
    return inputs[0];
  }
  if (node.kind === "filter") {
    const { condition: whole } = node;
    const parts = whole.kind === "logic" && whole.operator === "and" ? whole.operands : [whole];
    for (const part of parts) {
      const condition = batched(part, 0, true);
      inputs[0] = { ...node, inputs: [inputs[0]], condition };
    }
    return inputs[0];
  }
  return { ...mapExpressions(node, (value, i) => batched(value, i)), inputs };
}

export function batchPython(outputs: readonly Output[]): Output[] {
  const callsPython = (node: PlanNode) =>
    expressionsOf(node).some((value) => contains(value, isPythonCall));
  return rewrite(outputs, (node) => (callsPython(node) ? withBatches(node) : node));
}
