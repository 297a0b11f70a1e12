// What the optimizer did to each statement, and what it left undone. It is read off the plans before
// and after, so that no rewrite has to keep a record.
import type { Entry } from "../analyze/outline.js";
import type { Filter, Load, Output, PlanNode } from "../plan/nodes.js";
import { contains, expressionsOf, isPinned, nodesInOrder, usesOf } from "../plan/traverse.js";
import type { StageGraph } from "../stages/stage-graph.js";
import { whyBagsAreMade } from "./bag-uses.js";

/** By the `serial` of a statement. */
export type Notes = Map<number, Set<string>>;

const listed = (names: readonly string[]) => [...new Set(names)].join(", ");

function columnsNote(load: Load, graph: StageGraph): string {
  const { schema, columns, row, convertsAll } = load;
  const live = graph.liveAfter(load);
  if (convertsAll) return "not pruned: --strict converts every column";
  if (row && live.has(row)) return "not pruned: rows without a schema are used whole";
  const used = [
    ...new Set(columns.filter(({ variable }) => live.has(variable)).map(({ index }) => index)),
  ];
  if (used.length === schema?.length) return "not pruned: every column is used";
  const names = used.sort((a, b) => a - b).map((index) => schema?.[index].name ?? `$${index}`);
  if (names.length === 0) return "pruned: no column is converted";
  return `pruned: converts only ${listed(names)}${schema ? ` (${names.length} of ${schema.length} columns)` : ""}`;
}

/** The nodes from a node's input back to where its loop starts or its rows multiply. */
function wayBack(from: PlanNode): PlanNode[] {
  const way = [from.inputs[0]];
  for (let [node] = way; node.kind === "compute" || node.kind === "filter";)
    way.push((node = node.inputs[0]));
  return way;
}

/** Whether a FILTER went ahead of the JOIN or ORDER before it. */
function filterNotes(
  filter: Filter,
  now: readonly PlanNode[],
  isShared: (node: PlanNode) => boolean,
): string[] {
  const way = wayBack(filter);
  const shuffle = way[way.length - 1];
  if (shuffle.kind !== "join" && shuffle.kind !== "order") return [];
  const stayed = now.map((part) => wayBack(part).at(-1)?.origin.serial === shuffle.origin.serial);
  const passed = `${shuffle.kind === "join" ? "the join" : "the sort"} on line ${shuffle.origin.line}`;
  if (!stayed.includes(true)) return [`moved ahead of ${passed}`];
  const reason = () => {
    if (way.some(isShared)) return "another statement needs the unfiltered rows";
    if ([filter, ...way].some((node) => node.kind === "filter" && isPinned(node.condition)))
      return "a condition is random, can fail or needs another relation";
    if (shuffle.kind === "order") return "it needs a rank, or a field that is computed later";
    return shuffle.sides.some(({ outer }) => outer)
      ? "it needs the nulls of the outer join, both sides, or a field that is computed later"
      : "it needs both sides, or a field that is computed later";
  };
  return stayed.includes(false)
    ? [`partly moved ahead of ${passed}. The rest stays: ${reason()}`]
    : [`not moved ahead of ${passed}: ${reason()}`];
}

function isAfterOwnAggregation({ inputs: [source], origin }: PlanNode): boolean {
  return source.kind === "aggregation" && source.origin.serial === origin.serial;
}

function computedBy(nodes: readonly PlanNode[]): string[] {
  const variables = nodes.flatMap((node) =>
    node.kind === "compute" ? node.definitions.map(({ variable }) => variable) : [],
  );
  return variables.filter(({ type }) => type.kind !== "bag").map(({ name }) => name);
}

function byStatement(nodes: readonly PlanNode[]): (serial: number) => PlanNode[] {
  const groups = new Map<number, PlanNode[]>();
  for (const node of nodes)
    groups.set(node.origin.serial, [...(groups.get(node.origin.serial) ?? []), node]);
  return (serial) => groups.get(serial) ?? [];
}

export function notesOn(
  written: readonly Output[],
  optimized: readonly Output[],
  graph: StageGraph,
  outline: readonly Entry[],
): Notes {
  const [before, after] = [nodesInOrder(written), nodesInOrder(optimized)];
  const [was, is, uses] = [byStatement(before), byStatement(after), usesOf(before)];
  const isShared = (node: PlanNode) => uses(node).length > 1;
  const sources = byStatement(graph.sources);

  function notesFor({ origin: { serial }, operator }: Entry): string[] {
    const [old, now] = [was(serial), is(serial)];
    if (old.length > 0 && now.length === 0) return ["pruned: nothing uses its result"];
    const kept = computedBy(now);
    const dropped =
      operator === "FOREACH" ? computedBy(old).filter((name) => !kept.includes(name)) : [];
    const notes = dropped.length > 0 ? [`pruned: never computes ${listed(dropped)}`] : [];
    if (operator === "JOIN" && now.some(({ kind }) => kind === "filter"))
      notes.push("drops rows with a null key first, where they could match nothing");
    for (const node of sources(serial))
      if (node.kind === "load") notes.push(columnsNote(node, graph));
    for (const node of old) {
      if (node.kind === "filter" && operator === "FILTER")
        notes.push(
          ...filterNotes(
            node,
            now.filter(({ kind }) => kind === "filter"),
            isShared,
          ),
        );
      if (node.kind === "buffer" && node.limit && now.some(({ kind }) => kind === "buffer")) {
        const way = wayBack(node);
        if (way.at(-1)?.kind === "order" && way.some(isShared))
          notes.push("not combined with the sort: another statement needs all of the sorted rows");
      }
    }
    for (const node of now) {
      if (node.kind === "group")
        notes.push(`not combined: makes bags, because ${whyBagsAreMade(node, after)}`);
      if (node.kind === "aggregation" && old.some(({ kind }) => kind === "group")) {
        const names = node.accumulations.map(({ variable }) => variable.name);
        if (names.length > 0)
          notes.push(`combined: computes ${listed(names)} as the rows come, and makes no bags`);
        else notes.push("combined: keeps only distinct keys, and makes no bags");
      }
      if (node.kind === "expand" && isAfterOwnAggregation(node))
        notes.push("combined: aggregates first, and repeats only the results for each subtotal");
      if (node.kind === "order" && node.limit)
        notes.push("combined with the LIMIT after it: keeps only the first rows");
      if (
        expressionsOf(node).some((value) =>
          contains(value, (part) => part.kind === "call" && part.callee === "topOfBag"),
        )
      )
        notes.push("combined: the nested ORDER keeps only the rows that its LIMIT takes");
    }
    return notes;
  }

  return new Map(outline.map((entry) => [entry.origin.serial, new Set(notesFor(entry))]));
}
