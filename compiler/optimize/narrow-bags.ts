// Pruning leaves nulls where a group's rows have fields that nothing uses. This takes them out, so that
// the rows are small, wherever they are only ever taken apart.
import { constant, descriptor, isNullConstant, member, reference } from "../plan/build.js";
import type { Argument, Call, Expression, Variable } from "../plan/expressions.js";
import type { Group, Output, PlanNode } from "../plan/nodes.js";
import { mapChildren, mapExpressions, rewrite } from "../plan/traverse.js";
import { type BagType, type PigType, tupleType } from "../plan/types.js";
import { KEEP_ROWS, MAKE_ROWS } from "./prune.js";

interface Layout {
  /** The group's bag, as it was. */
  readonly bag: Variable;
  /** The former position of each field. */
  readonly kept: readonly number[];
}

class Narrowing {
  /** The bags whose rows turn out to be used whole. */
  readonly usedWhole = new Set<Variable>();
  /** By the very type object of the narrow rows, which every value that holds them is given. */
  private readonly layouts = new Map<PigType, Layout>();
  private readonly retyped = new Map<Variable, Variable>();

  constructor(private readonly excluded: ReadonlySet<Variable> = new Set()) {}

  private layoutOf(type: PigType): Layout | undefined {
    return this.layouts.get(type.kind === "bag" ? type.row : type);
  }

  /** The variable to define for a value of this type. */
  private bound(variable: Variable, type: PigType): Variable {
    const now = this.layoutOf(type) ? { ...variable, type } : variable;
    this.retyped.set(variable, now);
    return now;
  }

  /** For a place that needs the value as it was. */
  private whole<A extends Argument>(argument: A): A {
    const part = this.changed(argument);
    const layout = "type" in part && this.layoutOf(part.type);
    if (layout) this.usedWhole.add(layout.bag);
    return part as A;
  }

  private narrow(value: Expression): Expression {
    return this.changed(value) as Expression;
  }

  /** A further argument of something that goes through a bag's rows. */
  private over<A extends Argument>({ type }: Expression, argument: A): A {
    if (!this.layoutOf(type)) return this.whole(argument);
    const { row } = type as BagType;
    if (argument.kind === "descriptor") return descriptor(row) as A;
    if (argument.kind !== "lambda") return this.whole(argument);
    const parameters = argument.parameters.map((one) => this.bound(one, row));
    const body = this.whole(argument.body);
    for (const one of argument.parameters) this.retyped.delete(one);
    return { ...argument, parameters, body };
  }

  private overRows(call: Call): Call {
    const [first, ...rest] = call.arguments;
    const bag = this.narrow(first as Expression);
    const type = this.layoutOf(bag.type) && KEEP_ROWS.includes(call.callee) ? bag.type : call.type;
    return { ...call, type, arguments: [bag, ...rest.map((other) => this.over(bag, other))] };
  }

  private changed(part: Argument): Argument {
    switch (part.kind) {
      case "reference": {
        const variable = this.retyped.get(part.variable) ?? part.variable;
        return variable === part.variable ? part : reference(variable);
      }
      case "member": {
        const tuple = this.narrow(part.tuple);
        const index = this.layoutOf(tuple.type)?.kept.indexOf(part.index) ?? part.index;
        return index < 0 ? constant(null, part.type) : { ...part, tuple, index };
      }
      case "let": {
        const value = this.narrow(part.value);
        const variable = this.bound(part.variable, value.type);
        const body = this.narrow(part.body);
        const type = this.layoutOf(body.type) ? body.type : part.type;
        return { ...part, variable, value, body, type };
      }
      case "aggregate": {
        const bag = this.narrow(part.bag);
        return { ...part, bag, value: this.over(bag, part.value) };
      }
      case "call":
        if ([...KEEP_ROWS, ...MAKE_ROWS].includes(part.callee)) return this.overRows(part);
        break;
      default:
    }
    return mapChildren(part, (child) => this.whole(child));
  }

  private bagOf({ variable, row }: Group["bags"][number]): Group["bags"][number] {
    const fields = row.kind === "tuple" && row.type.fields;
    if (!fields || this.excluded.has(variable)) return { variable, row };
    const used = [...row.items.keys()].filter((i) => !isNullConstant(row.items[i]));
    // A tuple without fields would pass for one without a schema.
    const kept = used.length > 0 ? used : [0];
    if (kept.length >= fields.length) return { variable, row };
    const type = tupleType(kept.map((i) => fields[i]));
    this.layouts.set(type, { bag: variable, kept });
    return {
      variable: this.bound(variable, { kind: "bag", row: type }),
      row: { kind: "tuple", items: kept.map((i) => member(row, i)), type },
    };
  }

  node(node: PlanNode): PlanNode {
    if (node.kind === "compute") {
      const definitions = node.definitions.map((definition) => {
        const value = this.narrow(definition.value);
        return { variable: this.bound(definition.variable, value.type), value };
      });
      return { ...node, definitions };
    }
    if (node.kind === "expand") {
      const bag = this.narrow(node.bag);
      return { ...node, bag, row: this.bound(node.row, (bag.type as BagType).row) };
    }
    const changed = mapExpressions(node, (value) => this.whole(value));
    return changed.kind === "group"
      ? { ...changed, bags: changed.bags.map((bag) => this.bagOf(bag)) }
      : changed;
  }
}

/** Tries every bag, and then again without those whose rows are used whole. */
export function narrowBags(outputs: readonly Output[]): Output[] {
  const trial = new Narrowing();
  const result = rewrite(outputs, (node) => trial.node(node));
  if (trial.usedWhole.size === 0) return result;
  const narrowing = new Narrowing(trial.usedWhole);
  return rewrite(outputs, (node) => narrowing.node(node));
}
