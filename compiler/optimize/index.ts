import type { Output } from "../plan/nodes.js";
import { batchPython } from "./batch-python.js";
import { combineAggregates } from "./combine-aggregates.js";
import { narrowBags } from "./narrow-bags.js";
import { readPositionalColumns } from "./positional-columns.js";
import { prune } from "./prune.js";
import { pushFilters } from "./push-filters.js";
import { aggregateBeforeSubtotals } from "./subtotals.js";
import { lookUpInText } from "./text-lookups.js";
import { makeOnlyUsedParts } from "./text-parts.js";
import { keepTopRows } from "./top-rows.js";
import { dropUnseenOrder } from "./unordered-groups.js";

/** Rewrites one batch's plan. No rule changes a result. */
export function optimize(outputs: readonly Output[]): Output[] {
  const rules = [
    pushFilters,
    keepTopRows,
    combineAggregates,
    aggregateBeforeSubtotals,
    readPositionalColumns,
    lookUpInText,
    dropUnseenOrder,
  ];
  const pruned = prune(rules.reduce((plan, rule) => rule(plan), outputs)).outputs;
  return batchPython(makeOnlyUsedParts(narrowBags(pruned)));
}
