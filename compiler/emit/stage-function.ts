import type { Variable } from "../plan/expressions.js";
import type { Origin, PlanNode } from "../plan/nodes.js";
import type { StageGraph, StageSource } from "../stages/stage-graph.js";
import { Block, type FunctionScope } from "./block.js";
import { type ModuleScope, placeCode, templateCode } from "./module-scope.js";
import { type Operator, type OperatorScope, wishFor } from "./operator-scope.js";
import { capitalized, Names } from "./spelling.js";

interface Port {
  readonly name: string;
  readonly type: string;
  /** What `script` passes for it. */
  readonly argument: string;
}

/** The function of one stage, while it is written. */
export class StageFunction implements FunctionScope {
  readonly names: Names;
  readonly body: Block;
  /** The parameter that gives the rows. */
  readonly source: string;
  private readonly ports = new Map<string, Port>();
  private readonly prologue: { name: string; code: string }[] = [];
  private readonly places = new Set<string>();
  private readonly scalarRows = new Map<PlanNode, Variable>();
  private output?: Operator;

  constructor(
    private readonly from: StageSource,
    readonly graph: StageGraph,
    readonly module: ModuleScope,
    readonly operators: OperatorScope,
  ) {
    this.names = new Names(module.names);
    this.body = new Block(this);
    operators.nameOf(from);
    this.source = this.names.take(from.origin.alias);
  }

  /** The parameter for an operator, or for one part of it. */
  port(node: Operator, type: string, part?: string): string {
    const argument = this.operators.nameOf(node) + (part ? `.${part}` : "");
    const suffix = part && part !== "value" ? capitalized(part) : "";
    const port = this.ports.get(argument) ?? {
      name: this.names.take(wishFor(node) + suffix),
      type,
      argument,
    };
    this.ports.set(argument, port);
    if (node.kind === "store" || node.kind === "dump") this.output ??= node;
    return port.name;
  }

  scalar(relation: PlanNode): Variable {
    const node = relation as Operator & { kind: "scalar" };
    const { alias } = node.origin;
    const port = this.port(
      node,
      `pig.Scalar<${this.module.typeCode(node.row.type, alias)}>`,
      "value",
    );
    const row = this.scalarRows.get(node) ?? { name: `${alias}Row`, type: node.row.type };
    this.scalarRows.set(node, row);
    this.body.readLater(row, () => `${port}.row()`);
    return row;
  }

  useParams(): void {
    this.ports.set("params", { name: "params", type: "pig.Params", argument: "params" });
  }

  beforeLoop(wish: string, code: string, hasState = false): string {
    const known = hasState ? undefined : this.prologue.find((constant) => constant.code === code);
    const name = known?.name ?? this.names.take(wish);
    if (!known) this.prologue.push({ name, code });
    return name;
  }

  /** The line that names a statement for messages. */
  placeLine(origin: Origin): string {
    const line = `pig.at(${placeCode(origin)});`;
    this.places.add(line);
    return line;
  }

  /** Adds the function to the module, and gives the code that makes its stage. */
  finish(sourceType: string): string {
    const { module, from, output } = this;
    const verb = from.kind === "load" ? "scan" : (output?.kind ?? "after");
    const name = module.names.take(
      verb + capitalized((from.kind === "load" ? from : (output ?? from)).origin.alias),
    );
    const ports = [...this.ports.values()];
    const parameters = [{ name: this.source, type: sourceType }, ...ports].map(
      (port) => port.name + module.typeOnly(`: ${port.type}`),
    );
    // A stage with one statement that can fail needs to say so only once.
    const once = this.places.size === 1 ? [...this.places] : [];
    const lines = [
      `function ${name}(${parameters.join(", ")})${module.typeOnly(": void")} {`,
      ...once,
      ...this.prologue.map((constant) => `const ${constant.name} = ${constant.code};`),
      `while (${this.source}.next()) {`,
      ...this.body.lines.filter((line) => line !== once[0]),
      "}\n}",
    ];
    module.functions.push(lines.join("\n"));
    const stage = `pig.stage(${[name, this.operators.nameOf(from), ...ports.map((port) => port.argument)].join(", ")})`;
    const { parallel } = from.origin;
    return parallel && from.kind !== "load"
      ? `${stage}.inParallel(${templateCode(parallel)})`
      : stage;
  }
}
