// One stage as one loop, with each statement quoted above its code.
import type { Argument, Expression } from "../plan/expressions.js";
import type { Definition, Expand, PlanNode, Probe } from "../plan/nodes.js";
import {
  contains,
  expressionsOf,
  freeVariables,
  isFixed,
  mayFailToPrepare,
  type Use,
} from "../plan/traverse.js";
import { isInLoop, type StageGraph, type StageSource } from "../stages/stage-graph.js";
import { type Block, codeOf, mayBeNull } from "./block.js";
import { testOf } from "./conditions.js";
import { inline, operandsOf, valueOf } from "./expressions.js";
import { calleeCode, type ModuleScope } from "./module-scope.js";
import type { OperatorScope } from "./operator-scope.js";
import { castMayGiveNull } from "./operators.js";
import { readSource, writeTo } from "./stage-ends.js";
import { StageFunction } from "./stage-function.js";
import { assume, negated, testCode } from "./tests.js";

/** Whether computing it can lead to a message, which must then name the statement. */
function mayReport(part: Argument): boolean {
  if (part.kind === "call") return Boolean(part.fails || part.warns);
  if (part.kind === "arithmetic") return part.type.kind.startsWith("big");
  return (
    part.kind === "scalar" ||
    (part.kind === "cast" && castMayGiveNull(part)) ||
    mayFailToPrepare(part)
  );
}

class LoopWriter {
  private quoted = "";

  constructor(private readonly stage: StageFunction) {}

  quote({ origin }: PlanNode, block: Block): void {
    if (origin.text === this.quoted) return;
    this.quoted = origin.text;
    block.add(...(block.lines.length > 0 ? [""] : []), ...block.module.quote(origin));
  }

  /** Writes everything that takes a node's rows. Only the last of it may skip to the next row. */
  consumers(node: PlanNode, block: Block, isLast: boolean): void {
    const uses = this.stage.graph.uses(node);
    for (const [i, use] of uses.entries()) {
      if (i > 0) this.quoted = "";
      this.consume(use, block, isLast && i === uses.length - 1);
    }
  }

  private consume({ node, input }: Use, block: Block, isLast: boolean): void {
    if (node.kind === "probe") return this.probe(node, block);
    this.quote(node, block);
    const expressions = expressionsOf(node, input);
    if (expressions.some((value) => contains(value, mayReport)))
      block.add(this.stage.placeLine(node.origin));
    if (node.kind === "filter") return this.filter(node, node.condition, block, isLast);
    fetch(expressions, block);
    if (node.kind === "expand") return this.expand(node, block);
    if (!isInLoop(node))
      return node.kind === "load" ? undefined : writeTo(node, input, block, this.stage);
    const definitions: readonly Definition[] =
      node.kind === "union"
        ? node.variables.map((variable, i) => ({ variable, value: node.values[input][i] }))
        : node.definitions;
    for (const { variable, value } of definitions)
      block.define(variable, block.named(variable.name, valueOf(value, block), variable.type));
    this.consumers(node, block, isLast);
  }

  private probe(node: Probe, block: Block): void {
    const port = this.stage.port(node, node.sample ? "pig.Sampler" : "pig.Counter");
    if (!node.sample) return block.add(`${port}.add();`);
    const inner = block.child();
    fetch([node.row], inner);
    inner.add(`${port}.add(${inline(node.row, inner)});`);
    block.addBlock(`if (${port}.hasRoom()) {`, inner);
  }

  private filter(node: PlanNode, condition: Expression, block: Block, isLast: boolean): void {
    const isAnd = condition.kind === "logic" && condition.operator === "and";
    // Testing the parts one by one leaves the columns of the later ones unread for a dropped row.
    for (const part of isAnd && isLast ? condition.operands : [condition]) {
      fetch([part], block);
      const test = testOf(part, true, block);
      if (!isLast) {
        const inner = block.child();
        assume(test, inner);
        this.consumers(node, inner, false);
        return block.addBlock(`if (${testCode(test)}) {`, inner);
      }
      block.add(`if (${testCode(negated(test))}) continue;`);
      assume(test, block);
    }
    this.consumers(node, block, true);
  }

  private expand(node: Expand, block: Block): void {
    const { bag, row } = node;
    const { names, graph } = this.stage;
    for (const variable of graph.liveAfter(node)) block.fetch(variable);
    const inner = block.child();
    const [subject, ...settings] = bag.kind === "call" && bag.cursor ? bag.arguments : [];
    const fixed =
      bag.kind === "call" && bag.cursor && settings.every(isFixed) && operandsOf(settings, block);
    let opening;
    if (fixed && fixed.guards.length === 0 && bag.cursor) {
      const cursor = this.stage.beforeLoop(
        "tokens",
        `new ${calleeCode(bag.cursor)}(${fixed.values.map(codeOf).join(", ")})`,
        true,
      );
      block.add(`${cursor}.start(${inline(subject, block)});`);
      opening = `while (${cursor}.next()) {`;
      inner.defineSingleton(row, `${cursor}.value`);
    } else {
      const rows = valueOf(bag, block);
      const name = names.take(row.name);
      const source =
        rows.code === "null"
          ? "[null]"
          : mayBeNull(rows)
            ? `pig.flatten(${codeOf(rows)})`
            : rows.code;
      opening = `for (const ${name} of ${source}) {`;
      inner.define(
        row,
        rows.code === "null"
          ? rows
          : { code: name, guards: [], nullable: mayBeNull(rows), simple: true },
      );
    }
    this.consumers(node, inner, true);
    block.addBlock(opening, inner);
  }
}

/** Reads the columns that some expressions need, so that no branch within them has to. */
function fetch(expressions: readonly Expression[], block: Block): void {
  for (const value of expressions)
    for (const variable of freeVariables(value)) block.fetch(variable);
}

/** Adds a stage's function to the module, and gives the code that makes the stage. */
export function emitStage(
  source: StageSource,
  graph: StageGraph,
  module: ModuleScope,
  operators: OperatorScope,
): string {
  const stage = new StageFunction(source, graph, module, operators);
  const writer = new LoopWriter(stage);
  if (source.kind === "load") writer.quote(source, stage.body);
  const sourceType = readSource(source, stage);
  writer.consumers(source, stage.body, true);
  return stage.finish(sourceType);
}
