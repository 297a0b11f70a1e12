// Constructors for expressions. They simplify what is plain, so that no pass has to.
import type {
  Argument,
  Callee,
  CallTraits,
  ComparisonOperator,
  Constant,
  Descriptor,
  Expression,
  Fold,
  Lambda,
  Literal,
  LiteralValue,
  Prepared,
  Reference,
  TupleOf,
  Variable,
} from "./expressions.js";
import * as types from "./types.js";
import type { BagType, PigType, TupleType } from "./types.js";

export function constant(value: Constant["value"], type: PigType): Constant {
  return { kind: "constant", value, type };
}

export const TRUE = constant(true, types.boolean);
export const FALSE = constant(false, types.boolean);

export function isNullConstant(expression: Expression): boolean {
  return expression.kind === "constant" && expression.value === null;
}

export function reference(variable: Variable): Reference {
  return { kind: "reference", variable, type: variable.type };
}

export function descriptor(of: PigType): Descriptor {
  return { kind: "descriptor", of };
}

export function literal(value: LiteralValue): Literal {
  return { kind: "literal", value };
}

export function prepared(callee: Callee, ...args: Argument[]): Prepared {
  return { kind: "prepared", callee, arguments: args };
}

export function call(
  callee: Callee,
  args: readonly Argument[],
  type: PigType,
  traits: CallTraits = {},
): Expression {
  return { kind: "call", callee, arguments: args, type, ...traits };
}

export function tupleOf(
  items: readonly Expression[],
  names: readonly (string | null)[] = [],
): TupleOf {
  const type = types.tupleType(items.map((item, i) => types.field(names[i] ?? null, item.type)));
  return { kind: "tuple", items, type };
}

/** A tuple without a schema. */
export function looseTupleOf(items: readonly Expression[]): TupleOf {
  return {
    kind: "tuple",
    items: items.map((item) => cast(item, types.bytearray)),
    type: types.looseTuple,
  };
}

export function member(tuple: Expression, index: number): Expression {
  const type = types.memberType(tuple.type as TupleType, index);
  if (tuple.kind === "tuple") return tuple.items.at(index) ?? constant(null, type);
  return isNullConstant(tuple) ? constant(null, type) : { kind: "member", tuple, index, type };
}

/** Whether computing it again costs nothing. */
export function isTrivial(expression: Expression): boolean {
  if (expression.kind === "tuple") return expression.items.every(isTrivial);
  return ["constant", "reference", "parameter"].includes(expression.kind);
}

/** Lets `use` mention a value several times while it is computed once. */
export function shared(value: Expression, use: (value: Expression) => Expression): Expression {
  if (isTrivial(asProjection(value)?.bag ?? value)) return use(value);
  const variable = { name: "value", type: value.type };
  const body = use(reference(variable));
  return { kind: "let", variable, value, body, strict: false, type: body.type };
}

/** The same, but null if the value is. */
export function ifPresent(value: Expression, use: (value: Expression) => Expression): Expression {
  if (value.kind === "tuple") return shared(value, use);
  const variable = { name: "value", type: value.type, neverNull: true };
  const body = use(reference(variable));
  return { kind: "let", variable, value, body, strict: true, type: body.type };
}

/** For `bag.(a, b)`, the bag and what makes a row of one of its own. Such a bag needn't be built. */
export function asProjection(value: Expression): { bag: Expression; lambda: Lambda } | undefined {
  if (value.kind !== "call" || value.callee !== "mapBag" || value.acceptsNull) return undefined;
  const [bag, lambda] = value.arguments as [Expression, Lambda];
  const isField = (item: Expression): boolean =>
    item.kind === "cast"
      ? isField(item.operand)
      : item.kind === "member" && item.tuple.kind === "reference";
  return lambda.body.kind === "tuple" && lambda.body.items.every(isField)
    ? { bag, lambda }
    : undefined;
}

/** A bag and a function of its rows, or else of the rows that it is a projection of. */
function overRows(bag: Expression, body: (row: Expression) => Expression): [Expression, Lambda] {
  const projection = asProjection(bag);
  if (!projection) return [bag, rowLambda(bag, body)];
  return [projection.bag, { ...projection.lambda, body: body(projection.lambda.body) }];
}

/** A function of one row of a bag. */
export function rowLambda(bag: Expression, body: (row: Expression) => Expression): Lambda {
  const row = { name: "row", type: (bag.type as BagType).row, neverNull: true };
  return { kind: "lambda", parameters: [row], body: body(reference(row)) };
}

/** Changes each row of a bag. A null bag stays null, unless `traits` accepts it as an empty one. */
export function mapBag(
  bag: Expression,
  change: (row: Expression) => Expression,
  traits?: CallTraits,
): Expression {
  const [source, lambda] = overRows(bag, change);
  return call(
    "mapBag",
    [source, lambda],
    { kind: "bag", row: lambda.body.type as TupleType },
    traits,
  );
}

export function aggregate(
  bag: Expression,
  valueOf: (row: Expression) => Expression,
  operation: "count" | Fold,
): Expression {
  const [source, value] = overRows(bag, valueOf);
  const type = operation === "count" ? types.long : value.body.type;
  return { kind: "aggregate", bag: source, value, operation, type };
}

export function countRows(bag: Expression): Expression {
  return aggregate(bag, () => TRUE, "count");
}

export function compare(
  operator: ComparisonOperator,
  left: Expression,
  right: Expression,
): Expression {
  if (isNullConstant(left) || isNullConstant(right)) return constant(null, types.boolean);
  return { kind: "comparison", operator, left, right, type: types.boolean };
}

export function logic(operator: "and" | "or", parts: readonly Expression[]): Expression {
  const operands = parts
    .flatMap((part) =>
      part.kind === "logic" && part.operator === operator ? part.operands : [part],
    )
    .filter((part) => part.kind !== "constant" || part.value !== (operator === "and"));
  if (operands.length === 0) return operator === "and" ? TRUE : FALSE;
  return operands.length === 1
    ? operands[0]
    : { kind: "logic", operator, operands, type: types.boolean };
}

export function not(operand: Expression): Expression {
  if (operand.kind === "constant")
    return constant(operand.value === null ? null : !operand.value, types.boolean);
  return operand.kind === "not" ? operand.operand : { kind: "not", operand, type: types.boolean };
}

export function isNull(operand: Expression): Expression {
  if (operand.kind === "constant") return constant(operand.value === null, types.boolean);
  return { kind: "isNull", operand, type: types.boolean };
}

/** The results must have one type. */
export function choice(
  condition: Expression,
  result: Expression,
  otherwise: Expression,
): Expression {
  return { kind: "choice", branches: [{ condition, result }], otherwise, type: result.type };
}

/** The first that isn't null. */
export function coalesce([first, ...rest]: readonly Expression[]): Expression {
  if (rest.length === 0) return first;
  return shared(first, (value) => choice(isNull(value), coalesce(rest), value));
}

function castRow(row: Expression, type: TupleType): Expression {
  if (!type.fields) return cast(row, type);
  const items = type.fields.map((field, i) => cast(member(row, i), field.type));
  return { kind: "tuple", items, type };
}

/** Converts to a type. The caller has checked that there is such a cast. */
export function cast(operand: Expression, type: PigType): Expression {
  if (types.sameType(operand.type, type))
    return types.isScalar(type) ? operand : ({ ...operand, type } as Expression);
  if (operand.kind === "constant") {
    const { value } = operand;
    if (value === null) return constant(null, type);
    if (typeof value === "number" && type.kind === "double") return constant(value, type);
    if (typeof value === "number" && type.kind === "float")
      return constant(Math.fround(value), type);
    if (operand.type.kind === "int" && type.kind === "long") return constant(value, type);
  }
  if (operand.kind === "tuple" && type.kind === "tuple") {
    return type.fields ? castRow(operand, type) : looseTupleOf(operand.items);
  }
  if (operand.kind === "bag" && type.kind === "bag") {
    return { kind: "bag", rows: operand.rows.map((row) => castRow(row, type.row)), type };
  }
  if (operand.kind === "call" && operand.callee === "mapOf" && type.kind === "map") {
    // The values of a map literal needn't lose their type only to get it back.
    const { items } = operand.arguments[0] as TupleOf;
    const typed = items.map((item, i) =>
      i % 2 === 1 && item.kind === "cast" && item.type.kind === "bytearray" ? item.operand : item,
    );
    if (typed.every((item, i) => i % 2 === 0 || types.sameType(item.type, type.value)))
      return { ...operand, arguments: [tupleOf(typed)], type };
  }
  // As a map over its rows, the cast doesn't keep a GROUP from being aggregated as it is read.
  if (operand.type.kind === "bag" && type.kind === "bag") {
    return { ...mapBag(operand, (row) => castRow(row, type.row)), type } as Expression;
  }
  return { kind: "cast", operand, type };
}
