import type { Output } from "../plan/nodes.js";
import { cutLongStages } from "./cut-long-stages.js";
import { type StageGraph, stageGraph } from "./stage-graph.js";
import { waitForScalars } from "./wait-for-scalars.js";

/** Cuts a batch's plan into stages. */
export function planStages(outputs: readonly Output[]): StageGraph {
  return stageGraph(cutLongStages(waitForScalars(outputs)));
}
