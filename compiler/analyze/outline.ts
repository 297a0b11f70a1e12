// The script as its author sees it: statements and the rows that pass between them. The plan can't tell
// this, since one statement may be many nodes, or none.
import type { Expression } from "../plan/expressions.js";
import type { Origin, PlanNode } from "../plan/nodes.js";

/** A statement that gives or writes rows, or one branch of a SPLIT. */
export interface Entry {
  /** Its place in the outline. */
  readonly id: number;
  readonly origin: Origin;
  /** In upper case. */
  readonly operator: string;
  /** The last of its nodes, before the plan is optimized. */
  readonly node: PlanNode;
  readonly row: Expression;
  readonly inputs: readonly Entry[];
}

export class Outline {
  readonly entries: Entry[] = [];
  private inputs: Entry[] = [];

  startStatement(): void {
    this.inputs = [];
  }

  /** Notes that the statement reads a relation. */
  read<R extends { readonly entry?: Entry }>(relation: R): R {
    if (relation.entry) this.inputs.push(relation.entry);
    return relation;
  }

  /** Gives the relation with an entry of its own. */
  add<R extends Pick<Entry, "node" | "row">>(kind: string, origin: Origin, relation: R): R {
    const { entries, inputs } = this;
    const { node, row } = relation;
    const operator = /^(name|previous)$/.test(kind) ? "ALIAS" : kind.toUpperCase();
    const entry = { id: entries.length, origin, operator, node, row, inputs };
    entries.push(entry);
    return { ...relation, entry };
  }
}
