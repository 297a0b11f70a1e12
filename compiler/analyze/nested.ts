// The operators of a nested block. Each is a call on a bag, with lambdas over its rows.
import { reject } from "../diagnostics/diagnostic.js";
import { checkType } from "../limits.js";
import * as build from "../plan/build.js";
import { call, reference } from "../plan/build.js";
import type { Expression, Lambda, Variable } from "../plan/expressions.js";
import { substituted } from "../plan/traverse.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import { asType, typeName } from "./conversions.js";
import { analyzeExpression, conditionOf, operandOf, type Scope } from "./expressions.js";
import { allFields, type Named, prefixed, rowOf } from "./fields.js";
import { generate, type RowBuilder } from "./generate.js";
import { variable } from "./node-builder.js";
import { sortKeys } from "./ordering.js";

/** Nested operators take a null bag as an empty one. */
const NULL_IS_EMPTY = { acceptsNull: "all" } as const;

const OPERATORS = ["foreach", "filter", "order", "distinct", "limit", "cross"];

function isOperator(tree: Tree.NestedStatement["value"]): tree is Tree.NestedOperator {
  return OPERATORS.includes(tree.kind);
}

/** Analyzes a block's statements, and gives the scope of its GENERATE. */
export function analyzeBlock(
  block: readonly Tree.NestedStatement[],
  outer: Scope,
  define: (statement: Tree.NestedStatement, value: Expression) => Expression,
): Scope {
  const locals = new Map<string, Named>();
  const scope = { ...outer, locals };
  for (const statement of block) {
    const { name, value: tree } = statement;
    const named = isOperator(tree)
      ? { value: nestedOperator(tree, scope), name: null }
      : analyzeExpression(tree, scope);
    checkType(named.value.type, statement.span);
    // The name of a bag operator or projection reaches the schema, but that of an expression doesn't.
    const namesField =
      isOperator(tree) || (tree.kind === "projection" && named.value.type.kind === "bag");
    locals.set(name.text, {
      ...named,
      value: define(statement, named.value),
      name: namesField ? name.text : named.name,
    });
  }
  return scope;
}

function bagInput(tree: Tree.Expression, scope: Scope): Named {
  const { value, name } = analyzeExpression(tree, scope);
  if (value.type.kind === "bag") return { value, name };
  if (value.type.kind === "bytearray") return { value: build.cast(value, t.looseBag), name };
  return reject(
    "wrong-type",
    tree.span,
    "the input of a nested operator",
    "a bag",
    typeName(value.type),
  );
}

function nestedOperator(tree: Tree.NestedOperator, scope: Scope): Expression {
  if (tree.kind === "cross")
    return cross(
      tree.inputs.map((input) => bagInput(input, scope)),
      [],
    );
  const { value: bag, name } = bagInput(tree.input, scope);
  const { row: rowType } = bag.type as t.BagType;
  const owner = name === null ? "this bag" : `\`${name}\``;
  const inner = (row: Expression): Scope => ({
    row,
    owner,
    analysis: scope.analysis,
    outer: scope,
  });
  switch (tree.kind) {
    case "filter":
      return call(
        "filterBag",
        [bag, build.rowLambda(bag, (row) => conditionOf(tree.condition, inner(row)))],
        bag.type,
        NULL_IS_EMPTY,
      );
    case "distinct":
      return call("distinctBag", [bag, build.descriptor(rowType)], bag.type, NULL_IS_EMPTY);
    case "limit": {
      const count = asType(
        operandOf(tree.count, scope),
        t.long,
        "the count of LIMIT",
        tree.count.span,
      );
      return call("limitBag", [bag, count], bag.type, NULL_IS_EMPTY);
    }
    case "order":
      return call(
        "sortBag",
        [bag, comparator(tree.by, rowType, inner), build.descriptor(rowType)],
        bag.type,
        NULL_IS_EMPTY,
      );
    case "foreach":
      return nestedForeach(tree, bag, inner);
  }
}

function comparator(
  by: readonly Tree.SortColumn[],
  rowType: t.TupleType,
  inner: (row: Expression) => Scope,
): Lambda {
  const [a, b] = [variable("a", rowType, true), variable("b", rowType, true)];
  const orders = sortKeys(by, inner(reference(a))).map(({ value, descending }) => {
    const sides = [value, substituted(value, new Map([[a, reference(b)]]))];
    return descending ? sides.reverse() : sides;
  });
  return {
    kind: "lambda",
    parameters: [a, b],
    body: {
      kind: "ordering",
      pairs: orders.map(([left, right]) => ({ left, right })),
      type: t.int,
    },
  };
}

function flatMap(
  callee: "flatMapBag" | "expandBag",
  bag: Expression,
  row: Variable,
  body: Expression,
): Expression {
  return call(callee, [bag, { kind: "lambda", parameters: [row], body }], body.type, NULL_IS_EMPTY);
}

function cross([first, ...rest]: readonly Named[], before: readonly Named[]): Expression {
  const fieldsWith = (row: Expression) => [...before, ...prefixed(first.name, allFields(row))];
  if (rest.length === 0)
    return build.mapBag(first.value, (row) => rowOf(fieldsWith(row)), NULL_IS_EMPTY);
  const row = variable("row", (first.value.type as t.BagType).row, true);
  return flatMap("flatMapBag", first.value, row, cross(rest, fieldsWith(reference(row))));
}

function nestedForeach(
  tree: Tree.Foreach<Tree.Expression>,
  bag: Expression,
  inner: (row: Expression) => Scope,
): Expression {
  const input = variable("row", (bag.type as t.BagType).row, true);
  /** Each puts what comes after it in its place. */
  const wrappers: ((body: Expression) => Expression)[] = [];
  const flattens = tree.items.some(({ value }) => value.kind === "flatten");
  const share = (name: string | null, value: Expression) => {
    if (build.isTrivial(value)) return value;
    const defined = variable(name, value.type);
    wrappers.push((body) => ({
      kind: "let",
      variable: defined,
      value,
      body,
      strict: false,
      type: body.type,
    }));
    return reference(defined);
  };
  const builder: RowBuilder = {
    define: (name, value) => (flattens && value.kind !== "member" ? share(name, value) : value),
    expand(name, rows) {
      const row = variable(name ?? "row", (rows.type as t.BagType).row);
      wrappers.push((body) => flatMap("expandBag", rows, row, body));
      return reference(row);
    },
  };
  const scope = analyzeBlock(tree.block, inner(reference(input)), ({ name }, value) =>
    share(name.text, value),
  );
  const row = generate(tree.items, scope, builder);
  const type: t.BagType = { kind: "bag", row: row.type as t.TupleType };
  const body = wrappers.reduceRight<Expression>(
    (rest, wrap) => wrap(rest),
    flattens ? { kind: "bag", rows: [row], type } : row,
  );
  if (flattens) return flatMap("flatMapBag", bag, input, body);
  return call("mapBag", [bag, { kind: "lambda", parameters: [input], body }], type, NULL_IS_EMPTY);
}
