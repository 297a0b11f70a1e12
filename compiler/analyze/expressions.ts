// Types an expression, and works out the name that it gives its field.
import { mapOf, TOBAG, TOMAP, TOTUPLE } from "../catalog/functions/constructors.js";
import { reject } from "../diagnostics/diagnostic.js";
import * as build from "../plan/build.js";
import type { Expression, Template } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import { textOf } from "../preprocess/parameters.js";
import type * as Tree from "../syntax/tree.js";
import { applyFunction, callFunction } from "./calls.js";
import { caseOf, inList, matches } from "./conditions.js";
import { arithmetic, asCondition, checkedCast, comparison } from "./conversions.js";
import { lookUp, project, resolveName } from "./dereference.js";
import { fieldAt, fieldsInRange, indexOfColumn, type Named, type Row, rowOf } from "./fields.js";

/** Where an expression stands. Names are looked for in the locals, the row, and then further out. */
export interface Scope extends Row {
  readonly locals?: ReadonlyMap<string, Named>;
  readonly outer?: Scope;
}

/** A long sum is computed in parts of this many terms, which keeps its tree shallow. */
const TERMS_PER_PART = 32;

const NULL_TESTS = new Map([
  ["==", "IS NULL"],
  ["!=", "IS NOT NULL"],
]);

const unnamed = (value: Expression): Named => ({ value, name: null });

export function stringExpression(template: Template): Expression {
  const text = textOf(template);
  return text === null
    ? { kind: "parameter", template, type: t.chararray }
    : build.constant(text, t.chararray);
}

function isLiteral(tree: Tree.Expression): boolean {
  if (tree.kind === "literal") return tree.span.file.text[tree.span.start] !== "-";
  if (tree.kind === "brackets") return tree.items.every(isLiteral);
  return tree.kind === "string" || tree.kind === "parameter" || tree.kind === "map";
}

/** Round brackets around one constant make a tuple, but where no tuple can stand they only group. */
export function ungrouped(tree: Tree.Expression): Tree.Expression {
  const isGroup = tree.kind === "brackets" && tree.bracket === "(" && tree.items.length === 1;
  return isGroup && tree.items[0].kind !== "range" ? ungrouped(tree.items[0]) : tree;
}

export function valueOf(tree: Tree.Expression, scope: Scope): Expression {
  return analyzeExpression(tree, scope).value;
}

export function operandOf(tree: Tree.Expression, scope: Scope): Expression {
  return valueOf(ungrouped(tree), scope);
}

export function conditionOf(tree: Tree.Expression, scope: Scope): Expression {
  return asCondition(operandOf(tree, scope), tree.span);
}

/** A list in which a range stands for each of its fields. */
export function analyzeList(trees: readonly Tree.Expression[], scope: Scope): Named[] {
  return trees.flatMap((tree) =>
    tree.kind === "range" ? fieldsInRange(tree, scope) : analyzeExpression(tree, scope),
  );
}

export function analyzeExpression(tree: Tree.Expression, scope: Scope): Named {
  const { analysis } = scope;
  switch (tree.kind) {
    case "name":
      return resolveName(tree, scope);
    case "position":
      return fieldAt(scope.row, indexOfColumn(tree, scope));
    case "range":
      return unnamed(rowOf(fieldsInRange(tree, scope)));
    case "literal":
      return unnamed(tree.constant);
    case "string":
      return unnamed(stringExpression(tree.value));
    case "parameter": {
      const type = t[analysis.open.useAsNumber(tree.name, tree.span)];
      return unnamed({ kind: "parameter", template: [{ parameter: tree.name }], type });
    }
    case "call": {
      const args = analyzeList(tree.arguments, scope);
      const grouped = tree.arguments.some(
        (argument) => isLiteral(argument) && ungrouped(argument) !== argument,
      );
      const alternative = grouped
        ? [tree.arguments.flatMap((argument) => analyzeList([ungrouped(argument)], scope))]
        : [];
      return callFunction(tree.name, [args, ...alternative], tree.span, analysis);
    }
    case "brackets":
      return brackets(tree, scope);
    case "map":
      return unnamed(
        mapOf(
          tree.entries.map((entry) => valueOf(entry, scope)),
          t.bytearray,
        ),
      );
    case "projection":
      return project(tree, scope);
    case "lookup":
      return unnamed(lookUp(valueOf(tree.operand, scope), tree.key, tree.span));
    case "cast": {
      const operand = analyzeExpression(
        t.isScalar(tree.type) ? ungrouped(tree.operand) : tree.operand,
        scope,
      );
      return { ...operand, value: checkedCast(operand.value, tree.type, tree.span) };
    }
    case "negate":
      return unnamed(arithmetic("negate", [operandOf(tree.operand, scope)], tree.span));
    case "arithmetic":
      return unnamed(chain(tree, operandOf(tree.operands[0], scope), 0, scope));
    case "comparison":
      return unnamed(compared(tree, scope));
    case "logic":
      return unnamed(
        build.logic(
          tree.operator,
          tree.operands.map((operand) => conditionOf(operand, scope)),
        ),
      );
    case "not":
      return unnamed(build.not(conditionOf(tree.operand, scope)));
    case "isNull":
      return unnamed(build.isNull(operandOf(tree.operand, scope)));
    case "in":
      return unnamed(inList(operandOf(tree.operand, scope), tree.items, scope));
    case "case":
      return caseOf(tree, scope);
    case "flatten":
      return reject("misplaced", tree.span, "FLATTEN", "it must be a whole item of GENERATE");
  }
}

/** The two sides of something that needs one type. A constant in brackets follows the other side. */
export function alike(trees: readonly Tree.Expression[], scope: Scope): Named[] {
  const values = trees.map((tree) => analyzeExpression(tree, scope));
  if (values.every(({ value }) => value.type.kind === "tuple" || build.isNullConstant(value)))
    return values;
  return values.map((value, i) =>
    isLiteral(trees[i]) ? analyzeExpression(ungrouped(trees[i]), scope) : value,
  );
}

function compared(
  tree: Extract<Tree.Expression, { kind: "comparison" }>,
  scope: Scope,
): Expression {
  const [left, right] = alike([tree.left, tree.right], scope).map(({ value }) => value);
  const nullTest = NULL_TESTS.get(tree.operator);
  if (nullTest && tree.right.kind === "literal" && build.isNullConstant(right))
    scope.analysis.diagnostics.warn("compared-with-null", tree.span, tree.operator, nullTest);
  return tree.operator === "matches"
    ? matches(left, right, tree.span)
    : comparison(tree.operator, left, right, tree.span);
}

function chain(tree: Tree.Chain, left: Expression, done: number, scope: Scope): Expression {
  const end = Math.min(tree.operators.length, done + TERMS_PER_PART);
  for (let i = done; i < end; i++) {
    left = arithmetic(tree.operators[i], [left, operandOf(tree.operands[i + 1], scope)], tree.span);
  }
  return end === tree.operators.length
    ? left
    : build.shared(left, (sum) => chain(tree, sum, end, scope));
}

function brackets(tree: Tree.Brackets, scope: Scope): Named {
  if (ungrouped(tree) !== tree && !isLiteral(tree)) return analyzeExpression(tree.items[0], scope);
  if (tree.bracket === "(" && tree.items.length === 0) return unnamed(build.looseTupleOf([]));
  const declaration = { "(": TOTUPLE, "{": TOBAG, "[": TOMAP }[tree.bracket];
  const name = { kind: "name", text: declaration.name, span: tree.span } as Tree.Name;
  return applyFunction(
    declaration,
    name,
    [analyzeList(tree.items, scope)],
    [],
    tree.span,
    scope.analysis,
  );
}
