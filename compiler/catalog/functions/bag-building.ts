// What the declarations of functions on bags have in common.
import { call, cast, descriptor, literal, looseTupleOf, mapBag } from "../../plan/build.js";
import { member, reference, tupleOf } from "../../plan/build.js";
import type { Callee, Expression, Lambda } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { Accepted, CallSite, FunctionDeclaration, Overload } from "../declaration.js";

type Signature = Pick<Overload, "rest" | "resultName"> & {
  readonly parameters: readonly Accepted[];
  readonly returns: Accepted;
};

/** A function with one overload. `path` is its class name, or the short one of a built-in. */
export function define(
  path: string,
  summary: string,
  signature: Signature,
  build: (values: readonly Expression[], site: CallSite) => Expression,
): FunctionDeclaration {
  const dot = path.lastIndexOf(".");
  return {
    name: path.slice(dot + 1),
    package: dot < 0 ? undefined : path.slice(0, dot),
    summary,
    overloads: [{ ...signature, build: (site) => build(site.arguments, site) }],
  };
}

export const BAG_TO_BAG: Signature = { parameters: ["bag"], returns: "bag" };
export const BAGS_TO_BAG: Signature = { ...BAG_TO_BAG, rest: "bag" };

/** For a result that is named as its first argument is. */
export const firstName = (site: CallSite) => site.names[0];

/** Such as the `'2'` of `DEFINE Second Enumerate('2')`. */
export function wholeOption(site: CallSite, index: number, otherwise?: number): number {
  const option = site.options.at(index) ?? String(otherwise);
  if (/^[+-]?\d{1,10}$/.test(option)) return Number(option);
  return site.reject("this function needs a whole number from its DEFINE, such as ('1')");
}

export function rowTypeOf(bag: Expression): t.TupleType {
  return (bag.type as t.BagType).row;
}

export function describeRows(bag: Expression) {
  return descriptor(rowTypeOf(bag));
}

/** Refuses a position, counted from 0, that the tuples of a bag are known to lack. */
export function checkColumn(site: CallSite, bag: Expression, column: number): number {
  const width = rowTypeOf(bag).fields?.length ?? Infinity;
  if (column < 0 || column >= width) site.reject(`the bag's tuples have no field $${column}`);
  return column;
}

/** A bag of just the first field of each row. */
export function firstColumn(bag: Expression, type: t.PigType): Expression {
  return mapBag(bag, (row) => tupleOf([cast(member(row, 0), type)]));
}

/** Converts bags to one type. If they have none in common, they lose their schemas. */
function alike(bags: readonly Expression[]): Expression[] {
  const common = bags.reduce<t.PigType | null>(
    (type, bag) => type && t.commonType(type, bag.type),
    bags[0].type,
  );
  return bags.map((bag) => cast(bag, common ?? t.looseBag));
}

export function concatenated(bags: readonly Expression[]): Expression {
  const parts = alike(bags);
  return call("concatenateBags", parts, parts[0].type, { acceptsNull: "all" });
}

export function distinct(bag: Expression): Expression {
  return call("distinctBag", [bag, describeRows(bag)], bag.type, { acceptsNull: [0] });
}

/** Compares bags from left to right, and keeps the tuples that the first, both or only one have. */
export function setOperation(
  keep: "first" | "both" | "one",
  bags: readonly Expression[],
): Expression {
  return alike(bags).reduce((a, b) =>
    call("compareBags", [a, b, describeRows(a), literal(keep)], a.type, { acceptsNull: "all" }),
  );
}

/** The rows of bags side by side. */
export function sideBySide(callee: Callee, bags: readonly Expression[]): Expression {
  const schemas = bags.map((bag) => rowTypeOf(bag).fields);
  const known = schemas.every((schema) => schema !== null);
  const type = known ? t.bagType(schemas.flat()) : t.looseBag;
  const parts = known ? bags : bags.map((bag) => cast(bag, t.looseBag));
  const width = literal(type.row.fields?.length ?? 0);
  return call(callee, [width, ...parts], type, { fails: callee === "zipBags" });
}

/** A row with one more field. */
export function withField(row: Expression, name: string, value: Expression): Expression {
  const { fields } = row.type as t.TupleType;
  if (!fields) return call("concatenate", [row, looseTupleOf([value])], t.looseTuple);
  const items = [...fields.map((_, i) => member(row, i)), value];
  return tupleOf(items, [...fields.map((field) => field.name), name]);
}

/** A function of two values that are never null. */
export function lambdaOfTwo(
  first: [name: string, type: t.PigType],
  second: [name: string, type: t.PigType],
  body: (first: Expression, second: Expression) => Expression,
): Lambda {
  const parameters = [first, second].map(([name, type]) => ({ name, type, neverNull: true }));
  const [a, b] = parameters.map(reference);
  return { kind: "lambda", parameters, body: body(a, b) };
}

/** For a runtime function that has a value for each row: how to add it, and the resulting type. */
export function addingField(bag: Expression, name: string, type: t.PigType): [Lambda, t.BagType] {
  const lambda = lambdaOfTwo(["row", rowTypeOf(bag)], [name, type], (row, value) =>
    withField(row, name, value),
  );
  return [lambda, { kind: "bag", row: lambda.body.type as t.TupleType }];
}
