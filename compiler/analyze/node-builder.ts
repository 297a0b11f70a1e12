import { isTrivial, reference } from "../plan/build.js";
import type { Expression, Variable } from "../plan/expressions.js";
import type { Definition, Origin, PlanNode } from "../plan/nodes.js";
import type { BagType, PigType } from "../plan/types.js";
import type { RowBuilder } from "./generate.js";

export function variable(name: string | null, type: PigType, neverNull = false): Variable {
  return { name: name?.slice(name.lastIndexOf(":") + 1) ?? "value", type, neverNull };
}

/** Adds row operators after a node. */
export class NodeBuilder implements RowBuilder {
  private definitions: Definition[] = [];

  constructor(
    private last: PlanNode,
    private origin: Origin,
  ) {}

  /** The node after which everything so far is defined. */
  get node(): PlanNode {
    const { definitions, origin } = this;
    if (definitions.length > 0)
      this.last = { kind: "compute", origin, inputs: [this.last], definitions };
    this.definitions = [];
    return this.last;
  }

  /** Goes on at another line of the statement. */
  moveTo(origin: Origin): void {
    this.last = this.node;
    this.origin = origin;
  }

  /** Makes the statement show in the emitted code, even if it only picks fields. */
  mention(): void {
    const { node, origin } = this;
    if (node.origin.text !== origin.text)
      this.last = { kind: "compute", origin, inputs: [node], definitions: [] };
  }

  define(name: string | null, value: Expression): Expression {
    if (isTrivial(value)) return value;
    if (value.kind === "tuple")
      return {
        ...value,
        items: value.items.map((item, i) => this.define(value.type.fields?.[i].name ?? null, item)),
      };
    const defined = variable(
      name,
      value.type,
      value.kind === "call" && value.callee === "concatenate",
    );
    this.definitions.push({ variable: defined, value });
    return reference(defined);
  }

  expand(name: string | null, bag: Expression): Expression {
    const row = variable(name ?? "row", (bag.type as BagType).row);
    this.last = { kind: "expand", origin: this.origin, inputs: [this.node], bag, row };
    return reference(row);
  }

  filter(condition: Expression): this {
    if (condition.kind === "constant" && condition.value === true) return this;
    this.last = { kind: "filter", origin: this.origin, inputs: [this.node], condition };
    return this;
  }
}
