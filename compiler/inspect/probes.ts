// Further outputs of a batch that look at a statement's rows. To the optimizer they are outputs like
// any other, so no rewrite can change what they see.
import { LONGEST_SAMPLE } from "../../runtime/execute/probes.js";
import type { Entry } from "../analyze/outline.js";
import { call, cast, constant, ifPresent, tupleOf } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import type { Output, PlanNode, Probe, Step } from "../plan/nodes.js";
import { nodesInOrder } from "../plan/traverse.js";
import * as t from "../plan/types.js";

export function isWriting({ node }: Entry): boolean {
  return node.kind === "store" || node.kind === "dump";
}

export function titleOf(entry: Entry): string {
  const { operator, origin } = entry;
  return isWriting(entry) || operator === "ASSERT"
    ? `${operator} ${origin.alias}`
    : `${origin.alias} = ${operator}`;
}

/** The statements that some nodes come from or depend on. */
export function entriesBehind(nodes: readonly PlanNode[], outline: readonly Entry[]): Entry[] {
  const needed = new Set(nodesInOrder(nodes));
  return outline.filter(({ node }) => needed.has(node));
}

/** It counts ahead of what keeps every row, so that an ORDER before a LIMIT needn't sort them all. */
export function counterOf(entry: Entry): Probe {
  let { node } = entry;
  while (["store", "dump", "compute", "order"].includes(node.kind)) [node] = node.inputs;
  const reads = entry.inputs.map(({ id }) => id);
  const { id, origin } = entry;
  return {
    kind: "probe",
    origin,
    inputs: [node],
    row: tupleOf([]),
    id,
    title: titleOf(entry),
    reads,
  };
}

/** A tuple takes at least three characters, so no more of a bag than this is ever shown. */
const SHOWN_OF_A_BAG = Math.ceil(LONGEST_SAMPLE / 3);

function printed(value: Expression): Expression {
  const start = (bag: Expression) =>
    call("limitBag", [bag, constant(SHOWN_OF_A_BAG, t.long)], bag.type);
  return cast(value.type.kind === "bag" ? ifPresent(value, start) : value, t.chararray);
}

export function samplerOf(entry: Entry, rows: number): Probe {
  const { id, origin, node, row } = entry;
  const schema = row.kind === "tuple" ? row.type.fields : null;
  const fields = schema?.map((field, i) => `${field.name ?? `$${i}`}: ${field.type.kind}`) ?? [
    "(no schema)",
  ];
  const values = row.kind === "tuple" && schema ? row.items : [row];
  return {
    kind: "probe",
    origin,
    inputs: [node],
    row: tupleOf(values.map(printed)),
    id,
    title: titleOf(entry),
    reads: [],
    sample: { rows, fields },
  };
}

/** Whether a step belongs to an ILLUSTRATE. */
export function isProbing(step: Step): boolean {
  if (step.kind === "batch") return step.outputs.some(({ kind }) => kind === "probe");
  return step.kind === "command" && step.callee === "printSamples";
}

/** Makes a batch count the rows of every statement that it runs. */
export function withCounters(step: Step, outline: readonly Entry[]): Step {
  if (step.kind !== "batch" || isProbing(step)) return step;
  // As the first use of a node, a counter leaves the rest of its loop as flat as it was.
  const counters: Output[] = entriesBehind(step.outputs, outline).map(counterOf);
  return { ...step, outputs: [...counters, ...step.outputs] };
}
