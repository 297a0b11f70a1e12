// How a stage reads its source, and writes to the operators that end it.
import { reference } from "../plan/build.js";
import type { Variable } from "../plan/expressions.js";
import type { Aggregation, Order, Output, Shuffle } from "../plan/nodes.js";
import { isScalar } from "../plan/types.js";
import type { StageGraph, StageSource } from "../stages/stage-graph.js";
import type { Block } from "./block.js";
import {
  columnCode,
  readableKeys,
  readValues,
  writeField,
  writeSortKey,
  writeValues,
} from "./encoding.js";
import { inline } from "./expressions.js";
import { readJoinKeys, storedBySide } from "./join-keys.js";
import { storedItems } from "./operator-scope.js";
import type { StageFunction } from "./stage-function.js";

function withValues(type: string, node: Aggregation, { operators }: StageFunction): string {
  const { factory } = operators.accumulatorsOf(node);
  return factory ? `${type}<typeof ${factory}>` : type;
}

/** What an ORDER stores in its rows: all that is used after it, but for what its keys hold. */
function storedWith(node: Order, graph: StageGraph): Variable[] {
  const carried = graph.carriedBy(node);
  const inKeys = new Set(readableKeys(node, carried).map(({ variable }) => variable));
  return carried.filter((variable) => !inKeys.has(variable));
}

/** Defines the source's variables, and gives the type of the parameter that it is read from. */
export function readSource(node: StageSource, stage: StageFunction): string {
  const { body: block, source, module, graph, operators } = stage;
  const live = graph.liveAfter(node);
  const isUsed = live.has.bind(live);
  switch (node.kind) {
    case "load":
    case "stream": {
      const convertsAll = node.kind === "load" && node.convertsAll;
      for (const { variable, index } of node.columns) {
        const code = () => columnCode(source, index, variable.type, module);
        // Under --strict, a column that nothing uses is still converted, to find its faults.
        if (convertsAll && !isUsed(variable)) block.add(`${code()};`);
        else if (convertsAll) block.read(variable, code());
        else block.readLater(variable, code);
      }
      if (node.row) block.readLater(node.row, () => `${source}.row()`);
      return "pig.Source";
    }
    case "aggregation":
      readValues(`${source}.key`, node.keys, block, isUsed);
      for (const [variable, name] of operators.accumulatorsOf(node).names)
        block.readLater(variable, () => `${source}.values.${name}.result`);
      return withValues("pig.Aggregated", node, stage);
    case "group":
      readValues(`${source}.key`, node.keys, block, isUsed);
      for (const [input, { variable, row }] of node.bags.entries()) {
        if (!isUsed(variable)) continue;
        const decoder = operators.rowDecoder(variable.name, row);
        block.readLater(
          variable,
          () => `${source}.bag(${decoder}${node.inputs.length > 1 ? `, ${input}` : ""})`,
        );
      }
      return "pig.Groups";
    case "join":
      readJoinKeys(node, `${source}.key`, block, isUsed);
      for (const input of node.sides.keys()) {
        readValues(
          `${source}.${input === 0 ? "left" : "right"}`,
          storedBySide(node, input).map(({ variable }) => variable),
          block,
          isUsed,
        );
      }
      return "pig.Matches";
    case "order":
      for (const { variable, call } of readableKeys(node, graph.carriedBy(node)))
        block.read(variable, `${source}.key.${call}`, true);
      readValues(`${source}.row`, storedWith(node, graph), block);
      if (node.rank) block.readLater(node.rank, () => `${source}.rank`);
      if (node.newKey) block.readLater(node.newKey, () => `${source}.newKey`);
      return "pig.Sorted";
    case "buffer":
      readValues(`${source}.row`, graph.carriedBy(node), block);
      if (node.call) {
        const { variable } = node.call;
        const code = `${source}.result()`;
        block.add(stage.placeLine(node.origin));
        block.read(
          variable,
          isScalar(variable.type) ? code : module.asType(code, variable.type, true),
        );
        return `pig.Called<${isScalar(variable.type) ? module.typeCode(variable.type) : "pig.Value"}>`;
      }
      if (node.number && isUsed(node.number)) block.read(node.number, `${source}.number()`);
      else block.add(`${source}.number();`);
      return "pig.Buffered";
  }
}

export function writeTo(
  node: Exclude<Shuffle | Output, { kind: "probe" }>,
  input: number,
  block: Block,
  stage: StageFunction,
): void {
  const carried = () => stage.graph.carriedBy(node).map(reference);
  switch (node.kind) {
    case "store":
    case "dump":
    case "stream": {
      const row = node.kind === "stream" ? node.written : node.row;
      const sink = stage.port(node, "pig.Sink");
      if (row.kind === "tuple") for (const item of row.items) writeField(sink, item, block);
      else block.add(`pig.writeFields(${sink}, ${inline(row, block)});`);
      return block.add(`${sink}.endRow();`);
    }
    case "aggregation": {
      const port = stage.port(node, withValues("pig.Aggregation", node, stage));
      const { names } = stage.operators.accumulatorsOf(node);
      writeValues(`${port}.key`, node.keyValues[input], block);
      for (const { variable, value, operation, input: from } of node.accumulations) {
        if (from !== input && operation !== "count") continue;
        const code = from === input ? inline(value, block) : "null";
        block.add(`${port}.values.${names.get(variable)}.add(${code});`);
      }
      return block.add(`${port}.endRow();`);
    }
    case "group": {
      const port = stage.port(node, "pig.Grouping");
      writeValues(`${port}.key`, node.keyValues[input], block);
      block.add(
        `${port}.endKey();`,
        ...(node.inputs.length > 1 ? [`${port}.row.byte(${input});`] : []),
      );
      writeValues(`${port}.row`, storedItems(node.bags[input].row), block);
      return block.add(`${port}.endRow();`);
    }
    case "join": {
      const port = stage.port(node, "pig.JoinSide", input === 0 ? "left" : "right");
      writeValues(`${port}.key`, node.sides[input].keys, block);
      block.add(`${port}.endKey();`);
      writeValues(
        `${port}.row`,
        storedBySide(node, input).map(({ value }) => value),
        block,
      );
      return block.add(`${port}.endRow();`);
    }
    case "order": {
      const port = stage.port(node, "pig.Sorting");
      for (const { value, descending } of node.keys) {
        writeSortKey(`${port}.key`, value, block);
        if (descending) block.add(`${port}.key.descending();`);
      }
      const row = node.limit ? block.child() : block;
      if (!node.limit) block.add(`${port}.endKey();`);
      writeValues(`${port}.row`, storedWith(node, stage.graph).map(reference), row);
      row.add(`${port}.endRow();`);
      return node.limit && block.addBlock(`if (${port}.endKey()) {`, row);
    }
    case "buffer":
    case "scalar": {
      const call = node.kind === "buffer" ? node.call : undefined;
      const ending = call?.value ?? (node.kind === "buffer" ? node.counts : undefined);
      const port = stage.port(
        node,
        call ? "pig.Calling" : "pig.Buffering",
        node.kind === "scalar" ? "rows" : undefined,
      );
      writeValues(`${port}.row`, node.kind === "scalar" ? [node.row] : carried(), block);
      return block.add(`${port}.endRow(${ending ? inline(ending, block) : ""});`);
    }
  }
}
