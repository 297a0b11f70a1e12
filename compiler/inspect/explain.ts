// A plan as text: its stages, each with the statements that run in its loop.
import type { Entry } from "../analyze/outline.js";
import { printable } from "../diagnostics/render.js";
import { optimize } from "../optimize/index.js";
import type { Origin, Output, PlanNode, Step } from "../plan/nodes.js";
import { planStages } from "../stages/index.js";
import { isInLoop, type StageGraph } from "../stages/stage-graph.js";
import { type Notes, notesOn } from "./notes.js";
import { entriesBehind, isProbing } from "./probes.js";

const WIDEST_STATEMENT = 84;

const ENDS: Partial<Record<PlanNode["kind"], string>> = {
  group: "groups",
  aggregation: "aggregates",
  join: "joins",
  order: "sorts",
  buffer: "keeps the rows",
  stream: "runs the command",
};

/** The stages of a batch that hasn't been optimized yet, and the notes on its statements. */
export function examine(outputs: readonly Output[], outline: readonly Entry[]) {
  const optimized = optimize(outputs);
  const graph = planStages(optimized);
  return { graph, notes: notesOn(outputs, optimized, graph, entriesBehind(outputs, outline)) };
}

function quoted({ line, text }: Origin, depth = 0): string {
  const flat = printable(text.replace(/\s+/g, " "));
  const shown = flat.length > WIDEST_STATEMENT ? `${flat.slice(0, WIDEST_STATEMENT - 3)}...` : flat;
  return `${String(line).padStart(4)}  ${"  ".repeat(depth)}${shown}`;
}

const remark = (text: string, depth: number) => `${" ".repeat(8 + 2 * depth)}${text}`;

/** Each note is printed once, where its statement first appears, and is then taken from `notes`. */
function stageLines(
  graph: StageGraph,
  notes: Notes,
  firstNumber: number,
  outline: readonly Entry[],
): string[] {
  const numbers = new Map<PlanNode, number>(
    graph.sources.map((node, i) => [node, firstNumber + i]),
  );
  const starts = new Map(outline.map(({ origin }) => [origin.serial, origin]));
  const lines: string[] = [];
  const visit = (node: PlanNode, depth: number, last?: Origin) => {
    const { origin } = node;
    if (origin.serial !== last?.serial) {
      lines.push(
        quoted(starts.get(origin.serial) ?? origin, depth),
        ...Array.from(notes.get(origin.serial) ?? [], (note) => remark(`- ${note}`, depth)),
      );
      notes.delete(origin.serial);
    }
    if (node.kind === "scalar")
      lines.push(remark(`-> keeps the row of ${origin.alias}, for use as a value`, depth));
    else if (isInLoop(node) || node.kind === "load") visitUses(node, depth);
    else if (numbers.has(node))
      lines.push(remark(`-> ${ENDS[node.kind]} for stage ${numbers.get(node)}`, depth));
  };
  const visitUses = (node: PlanNode, depth: number) => {
    const uses = graph.uses(node);
    for (const [i, use] of uses.entries()) {
      if (uses.length === 1) visit(use.node, depth, node.origin);
      else {
        lines.push(remark(`branch ${i + 1} of ${uses.length}:`, depth - 1));
        visit(use.node, depth + 1);
      }
    }
  };
  for (const source of graph.sources) {
    const { alias, line } = source.origin;
    lines.push(
      "",
      `Stage ${numbers.get(source)}: ${source.kind === "load" ? `loads ${alias}` : `goes on with ${alias} (line ${line})`}`,
    );
    if (source.kind === "load") visit(source, 0);
    else visitUses(source, 0);
  }
  return lines;
}

/** The steps must not have been optimized. Without `isBrief`, it says what the optimizer does. */
export function explain(
  steps: readonly Step[],
  outline: readonly Entry[],
  isBrief = false,
): string {
  const lines: string[] = [];
  let stages = 0;
  let isAmongCommands = false;
  for (const step of steps.filter((step) => step.kind !== "print" && !isProbing(step))) {
    if (step.kind !== "batch") {
      if (!isAmongCommands) lines.push("", "Commands");
      lines.push(quoted(step.origin));
      isAmongCommands = true;
      continue;
    }
    isAmongCommands = false;
    const { graph, notes } = examine(step.outputs, outline);
    lines.push(
      ...stageLines(graph, isBrief ? new Map<number, Set<string>>() : notes, stages + 1, outline),
    );
    stages += graph.sources.length;
  }
  return lines.slice(1).join("\n");
}

/** The same for a whole script, and the statements that it never runs. */
export function explainScript(
  steps: readonly Step[],
  outline: readonly Entry[],
  isBrief = false,
): string {
  const outputs = steps.flatMap((step) => (step.kind === "batch" ? step.outputs : []));
  const needed = new Set(entriesBehind(outputs, outline).map(({ origin }) => origin.serial));
  const idle = new Set(
    outline.filter(({ origin }) => !needed.has(origin.serial)).map(({ origin }) => quoted(origin)),
  );
  const unused =
    idle.size > 0 && ["Never run, because no STORE or DUMP needs them", ...idle].join("\n");
  return [explain(steps, outline, isBrief), unused].filter(Boolean).join("\n\n");
}
