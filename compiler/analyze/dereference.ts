// Names, `.` and `#`.
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { call, cast, constant, ifPresent, isNullConstant, mapBag } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import type { PlanNode, Scalar } from "../plan/nodes.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import { describeRelation, type Relation } from "./analysis.js";
import { typeName } from "./conversions.js";
import { analyzeExpression, type Scope, stringExpression } from "./expressions.js";
import {
  fieldAt,
  fieldsInRange,
  fieldsNamed,
  findField,
  indexOfColumn,
  type Named,
  rejectUnknownField,
  rowOf,
} from "./fields.js";

function findName(name: Tree.Name, innermost: Scope): Named | undefined {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
    const local = scope.locals?.get(name.text);
    if (local) return local;
    const index = findField(name, scope);
    if (index !== undefined) return fieldAt(scope.row, index);
  }
  return undefined;
}

export function resolveName(name: Tree.Name, scope: Scope): Named {
  const found = findName(name, scope);
  if (!found && scope.analysis.aliases.has(name)) reject("relation-as-value", name.span, name.text);
  return found ?? rejectUnknownField(name, scope);
}

const scalarsByRow = new WeakMap<Expression, Map<PlanNode, Scalar>>();

/** All uses of a relation as a value share one node. */
function scalarRow({ node, row, alias }: Relation): Expression {
  const scalars = scalarsByRow.get(row) ?? new Map<PlanNode, Scalar>();
  const origin = { ...node.origin, alias: alias ?? node.origin.alias };
  const scalar = scalars.get(node) ?? { kind: "scalar", origin, inputs: [node], row };
  scalarsByRow.set(row, scalars.set(node, scalar));
  return { kind: "scalar", relation: scalar, type: row.type };
}

/** What stands before a dot. A name that is no field may be a relation of one row. */
function subjectOf({ operand, columns: [column], span }: Tree.Projection, scope: Scope) {
  const { aliases, diagnostics } = scope.analysis;
  const relation = operand.kind === "name" && !findName(operand, scope) && aliases.find(operand);
  if (!relation) {
    const { value, name } = analyzeExpression(operand, scope);
    return {
      value,
      owner: name === null ? `this ${value.type.kind}` : `\`${name}\``,
      isRelation: false,
    };
  }
  const schema = (scope.row.type as t.TupleType).fields ?? [];
  if (column.kind === "name") {
    const meant = relation.row === scope.row ? column.text : `${relation.alias}::${column.text}`;
    if (fieldsNamed(schema, meant).length > 0)
      diagnostics.warn("dot-after-join", span, operand.text, column.text, meant);
  }
  return { value: scalarRow(relation), owner: describeRelation(relation), isRelation: true };
}

export function project(tree: Tree.Projection, scope: Scope): Named {
  const { value, owner, isRelation } = subjectOf(tree, scope);
  const pick = (row: Expression) => {
    const within = { row, owner, analysis: scope.analysis };
    return tree.columns.flatMap((column) =>
      column.kind === "range"
        ? fieldsInRange(column, within)
        : fieldAt(row, indexOfColumn(column, within)),
    );
  };
  if (value.type.kind === "bag")
    return { value: mapBag(value, (row) => rowOf(pick(row))), name: null };
  if (value.type.kind !== "tuple" && value.type.kind !== "bytearray") {
    const wanted = `a tuple or a bag${value.type.kind === "map" ? " (a map takes `#'key'`)" : ""}`;
    reject("wrong-type", tree.span, "what stands before `.`", wanted, typeName(value.type));
  }
  const tuple = value.type.kind === "tuple" ? value : cast(value, t.looseTuple);
  if (tree.columns.length === 1 && tree.columns[0].kind !== "range")
    return { ...pick(tuple)[0], borrowed: isRelation };
  return { value: ifPresent(tuple, (row) => rowOf(pick(row))), name: null };
}

export function lookUp(operand: Expression, key: Tree.Expression, span: Span): Expression {
  const map = operand.type.kind === "bytearray" ? cast(operand, t.looseMap) : operand;
  if (map.type.kind !== "map")
    reject("wrong-type", span, "what stands before `#`", "a map", typeName(map.type));
  if (key.kind === "literal" && isNullConstant(key.constant)) return constant(null, map.type.value);
  if (key.kind !== "string")
    reject("misplaced", key.span, "this", "a map's key must be a string in quotes");
  return call("lookUp", [map, stringExpression(key.value)], map.type.value, { nullable: true });
}
