// IN, MATCHES, CASE and `?:`.
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import {
  call,
  cast,
  constant,
  isNullConstant,
  literal,
  logic,
  prepared,
  shared,
} from "../plan/build.js";
import type { Choice, Expression } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import { checkPrepared } from "./constants.js";
import { asType, comparison, comparisonType, unified } from "./conversions.js";
import { alike, conditionOf, operandOf, type Scope, valueOf } from "./expressions.js";
import type { Named } from "./fields.js";

/** From this many constants, a set beats comparing with each. */
const LONG_LIST = 6;

export function matches(text: Expression, pattern: Expression, span: Span): Expression {
  const [subject, source] = [text, pattern].map((side) =>
    asType(side, t.chararray, "each side of MATCHES", span),
  );
  const compiled = prepared("pattern", source);
  checkPrepared(compiled, [], span);
  return call("matches", [subject, compiled], t.boolean);
}

/** What a subject is compared with, and the subject in the type of them all if they have just one. */
function comparands(subject: Expression, trees: readonly Tree.Expression[], scope: Scope) {
  const items = trees.map((tree) =>
    (subject.type.kind === "tuple" ? valueOf : operandOf)(tree, scope),
  );
  const types = items.map((item, i) =>
    t.isScalar(item.type)
      ? comparisonType("==", subject.type, item.type, trees[i].span)
      : subject.type,
  );
  const oneType = types.every((type) => t.sameType(type, types[0]));
  return { items, subject: oneType ? cast(subject, types[0]) : subject, oneType };
}

export function inList(
  operand: Expression,
  trees: readonly Tree.Expression[],
  scope: Scope,
): Expression {
  const { items, subject, oneType } = comparands(operand, trees, scope);
  const constants = items.flatMap((item) =>
    item.kind === "constant" && item.value !== null ? [item.value] : [],
  );
  const set = ({ int: "numberSet", long: "numberSet", chararray: "textSet" } as const)[
    subject.type.kind as string
  ];
  if (set && oneType && constants.length === items.length && items.length >= LONG_LIST) {
    return call("isMember", [subject, prepared(set, literal(constants))], t.boolean);
  }
  return shared(subject, (value) =>
    logic(
      "or",
      items.map((item, i) => comparison("==", value, item, trees[i].span)),
    ),
  );
}

export function caseOf(tree: Tree.Case, scope: Scope): Named {
  const trees = [
    ...tree.branches.map(({ then }) => then),
    ...(tree.otherwise ? [tree.otherwise] : []),
  ];
  const named = alike(trees, scope);
  const values = named.map(({ value }) => value);
  if (!tree.otherwise) values.push(constant(null, t.bytearray));
  if (tree.unbracketed)
    reject("misplaced", tree.span, "`?:` without brackets", "write `(condition ? a : b)`");
  const results = unified(values, "the branches of a choice", tree.span);
  const choose = (conditions: Expression[]): Choice => {
    const branches = conditions.map((condition, i) => ({ condition, result: results[i] }));
    const otherwise = results[conditions.length];
    const { type } = results[0];
    if (otherwise.kind !== "choice") return { kind: "choice", branches, otherwise, type };
    return { ...otherwise, branches: [...branches, ...otherwise.branches], type };
  };
  const whens = tree.branches.map(({ when }) => when);
  // A bare null takes on the other branch's field, unless a plain cast gives it its type.
  const takesField = isNullConstant(values[0]) && !t.isScalar(results[0].type);
  const name = named.at(takesField ? 1 : 0)?.name ?? null;
  if (!tree.subject)
    return { value: choose(whens.map((when) => conditionOf(when, scope))), name, borrowed: true };
  const { items, subject } = comparands(operandOf(tree.subject, scope), whens, scope);
  const value = shared(subject, (known) =>
    choose(items.map((item, i) => comparison("==", known, item, whens[i].span))),
  );
  return { value, name, borrowed: true };
}
