// Which casts there are, and the ones that operators make by themselves.
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { cast, compare, constant, isNullConstant } from "../plan/build.js";
import type { ArithmeticOperator, ComparisonOperator, Expression } from "../plan/expressions.js";
import * as t from "../plan/types.js";

/** A type as a message names it. */
export function typeName(type: t.PigType): string {
  const described = t.describeType(type);
  const named =
    type.kind === "tuple" || type.kind === "bag" ? `${type.kind} ${described}` : described;
  return named.length > 200 ? type.kind : named;
}

function castable(from: t.PigType, to: t.PigType): boolean {
  if (from.kind === "bytearray" || to.kind === "bytearray") return true;
  if (from.kind === "bag" && to.kind === "bag") return castable(from.row, to.row);
  if (from.kind === "map" && to.kind === "map") return castable(from.value, to.value);
  if (from.kind === "tuple" && to.kind === "tuple") {
    if (!from.fields || !to.fields) return true;
    return (
      from.fields.length === to.fields.length &&
      from.fields.every(({ type }, i) => castable(type, t.memberType(to, i)))
    );
  }
  return (
    t.isScalar(from) &&
    t.isScalar(to) &&
    (from.kind === to.kind || ![from.kind, to.kind].includes("datetime"))
  );
}

/** A cast that the script asks for. */
export function checkedCast(value: Expression, type: t.PigType, span: Span): Expression {
  const toBytes = type.kind === "bytearray" && value.type.kind !== "bytearray";
  if (toBytes || !castable(value.type, type))
    reject("bad-cast", span, typeName(value.type), typeName(type));
  return cast(value, type);
}

/** The type that an AS clause gives. Where it says nothing, the value keeps its own. */
export function declaredType(actual: t.PigType, declared: t.PigType): t.PigType {
  if (declared.kind === "bytearray") return actual;
  if (actual.kind === "map" && declared.kind === "map")
    return t.mapType(declaredType(actual.value, declared.value));
  if (actual.kind === "bag" && declared.kind === "bag") {
    const row = declaredType(actual.row, declared.row) as t.TupleType;
    return { kind: "bag", row, rowName: declared.rowName ?? actual.rowName };
  }
  if (actual.kind !== "tuple" || declared.kind !== "tuple") return declared;
  if (!declared.fields) return actual;
  const inner = ({ name, type }: t.Field, i: number) =>
    t.field(name ?? actual.fields?.[i]?.name ?? null, declaredType(t.memberType(actual, i), type));
  return t.tupleType(declared.fields.map(inner));
}

export function asCondition(value: Expression, span: Span): Expression {
  if (value.type.kind === "boolean" || value.type.kind === "bytearray")
    return cast(value, t.boolean);
  return reject("wrong-type", span, "a condition", "boolean", typeName(value.type));
}

export function asType(value: Expression, type: t.PigType, what: string, span: Span): Expression {
  if (t.commonType(type, value.type)?.kind === type.kind) return cast(value, type);
  return reject("wrong-type", span, what, type.kind, typeName(value.type));
}

function hintFor(what: string, types: readonly t.PigType[]): string | undefined {
  const kinds = types.map(({ kind }) => kind);
  if (kinds.includes("bag"))
    return "a column of a bag is itself a bag. Aggregate it, or compute the value before the GROUP";
  if (!kinds.includes("chararray")) return undefined;
  if (what === "`+`" && !types.some(t.isNumber)) return "texts are joined with CONCAT(a, b)";
  return types.some(t.isNumber)
    ? "cast one of them, as in `(int)text` or `(chararray)number`"
    : undefined;
}

function mismatch(what: string, a: t.PigType, b: t.PigType, span: Span): never {
  return reject("type-mismatch", span, what, typeName(a), typeName(b), hintFor(what, [a, b]));
}

/** Converts values to the one type that they all fit. */
export function unified(values: readonly Expression[], what: string, span: Span): Expression[] {
  const type = values
    .map((value) => value.type)
    .reduce((a, b) => t.commonType(a, b) ?? mismatch(what, a, b, span));
  return values.map((value) => cast(value, type));
}

export function arithmetic(
  operator: ArithmeticOperator,
  operands: readonly Expression[],
  span: Span,
): Expression {
  const [a, b = a] = operands.map(({ type }) => type);
  const common = t.commonType(a, b);
  const type = common?.kind === "bytearray" ? (operator === "%" ? t.long : t.double) : common;
  const isWhole = type && ["int", "long", "biginteger"].includes(type.kind);
  if (!type || !t.isNumber(type) || (operator === "%" && !isWhole)) {
    if (operator === "negate")
      reject("wrong-type", span, "what follows `-`", "a number", typeName(a));
    mismatch(`\`${operator}\``, a, b, span);
  }
  if (operands.some(isNullConstant)) return constant(null, type);
  return {
    kind: "arithmetic",
    operator,
    operands: operands.map((operand) => cast(operand, type)),
    type,
  };
}

export function comparisonType(
  operator: ComparisonOperator,
  a: t.PigType,
  b: t.PigType,
  span: Span,
): t.PigType {
  const type = t.commonType(a, b);
  const onlyEquality = type && (!t.isScalar(type) || type.kind === "boolean");
  if (!type || type.kind === "bag" || (onlyEquality && operator !== "==" && operator !== "!=")) {
    mismatch(`\`${operator}\``, a, b, span);
  }
  return type;
}

export function comparison(
  operator: ComparisonOperator,
  left: Expression,
  right: Expression,
  span: Span,
): Expression {
  // Tuples of different widths are just unequal.
  const ragged =
    left.type.kind === "tuple" &&
    right.type.kind === "tuple" &&
    !t.commonType(left.type, right.type);
  const [a, b] = ragged ? [t.looseTuple, t.looseTuple] : [left.type, right.type];
  const type = comparisonType(operator, a, b, span);
  return compare(operator, cast(left, type), cast(right, type));
}
