import { call, cast, choice, constant, isNull, literal, mapBag } from "../../plan/build.js";
import { member, rowLambda, shared, tupleOf } from "../../plan/build.js";
import type { Argument, Callee, Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionFamily } from "../declaration.js";
import { PIGGYBANK } from "../packages.js";
import { average, extremeFolds, SUMS } from "./aggregates.js";
import { BAGS_TO_BAG, checkColumn, define, describeRows, firstColumn } from "./bag-building.js";
import { lambdaOfTwo, rowTypeOf, sideBySide } from "./bag-building.js";

/** A call of Over, with its defaults filled in. */
interface Window {
  readonly site: CallSite;
  readonly bag: Expression;
  /** The type of the bag's first field. */
  readonly column: t.PigType;
  readonly before: Expression;
  readonly after: Expression;
  /** The arguments of the window function itself. */
  readonly extras: readonly Expression[];
}

const int = (value: number) => constant(value, t.int);

function results(callee: Callee, values: readonly Argument[], type: t.PigType): Expression {
  // Only lead and lag take a null, as their default.
  return call(callee, values, t.bagType([t.field(null, type)]), {
    acceptsNull: callee === "lead" || callee === "lag" ? [2] : [],
  });
}

function folded(
  { bag, before, after }: Window,
  combine: Callee,
  valueOf: (first: Expression) => Expression,
): Expression {
  const value = rowLambda(bag, (row) => valueOf(member(row, 0)));
  const { type } = value.body;
  const both = lambdaOfTwo(["a", type], ["b", type], (a, b) => call(combine, [a, b], type));
  return results("foldWindows", [bag, value, both, before, after], type);
}

function count(window: Window): Expression {
  const [none, one] = [constant(0, t.long), constant(1, t.long)];
  return folded(window, "addLongs", (value) => choice(isNull(value), none, one));
}

function refuseColumn({ site, column }: Window): never {
  return site.reject(`Over can't compute that from a ${column.kind}`);
}

function sum(window: Window): Expression {
  const { column } = window;
  const [, type, fold] = SUMS.find(([own]) => own.kind === column.kind) ?? refuseColumn(window);
  return folded(window, fold.combine, (value) => cast(cast(value, column), type));
}

function mean(window: Window): Expression {
  return shared(window.bag, (bag) => {
    const totals = sideBySide("stitch", [sum({ ...window, bag }), count({ ...window, bag })]);
    return mapBag(totals, (row) => tupleOf([average(member(row, 0), member(row, 1))]));
  });
}

function extreme(window: Window, which: "min" | "max"): Expression {
  const [type, fold] =
    extremeFolds(which).find(([own]) => own.kind === window.column.kind) ?? refuseColumn(window);
  return folded(window, fold.combine, (value) => cast(value, type));
}

function shifted({ bag, column, extras }: Window, callee: Callee): Expression {
  const [distance = int(1), otherwise = constant(null, column)] = extras;
  const isNone = otherwise.kind === "constant" && otherwise.value === null;
  const type = isNone || t.sameType(otherwise.type, column) ? column : t.bytearray;
  const values = [firstColumn(bag, type), cast(distance, t.int), cast(otherwise, type)];
  return results(callee, values, type);
}

function ranked({ site, bag, extras }: Window, style: string, type = t.int): Expression {
  const positions = extras.map((extra) => (extra.kind === "constant" ? Number(extra.value) : NaN));
  if (positions.length === 0 || !positions.every(Number.isInteger)) {
    site.reject(
      `${style} needs the positions of the fields that the bag is ordered by`,
      `for example Over(sorted, '${style}', -1, -1, 0)`,
    );
  }
  const columns = literal(positions.map((position) => checkColumn(site, bag, position)));
  return results("ranks", [bag, describeRows(bag), columns, literal(style)], type);
}

function tiles({ site, bag, extras }: Window): Expression {
  const buckets = extras.at(0) ?? site.reject("ntile needs a number of buckets after the window");
  return results("tiles", [bag, cast(buckets, t.int)], t.int);
}

const WINDOW_FUNCTIONS = new Map<string, (window: Window) => Expression>([
  ["count", count],
  ["sum", sum],
  ["avg", mean],
  ["min", (window) => extreme(window, "min")],
  ["max", (window) => extreme(window, "max")],
  ["row_number", ({ bag }) => results("rowNumbers", [bag], t.int)],
  [
    "first_value",
    (w) => results("firstValues", [firstColumn(w.bag, w.column), w.before], w.column),
  ],
  ["last_value", (w) => results("lastValues", [firstColumn(w.bag, w.column), w.after], w.column)],
  ["lead", (window) => shifted(window, "lead")],
  ["lag", (window) => shifted(window, "lag")],
  ["rank", (window) => ranked(window, "rank")],
  ["dense_rank", (window) => ranked(window, "dense_rank")],
  ["percent_rank", (window) => ranked(window, "percent_rank", t.double)],
  ["cume_dist", ({ bag }) => results("cumulativeShares", [bag], t.double)],
  ["ntile", tiles],
]);

const typeNamed = (name = "") => t.SCALAR_TYPES.find(({ kind }) => kind === name.toLowerCase());

/** Names the results as DEFINE says. Its type counts only where no value would be changed by it. */
function asDefined(bag: Expression, { site, bag: input }: Window): Expression {
  const option = site.options.at(0);
  if (option === undefined) return bag;
  const source = rowTypeOf(input).fields?.at(0);
  const [name, typeName] = option.includes(":") ? option.split(":") : ["result", option];
  const field =
    option.toLowerCase() === "true"
      ? { name: `${source?.name ?? "result"}_over`, type: source?.type }
      : { name: name.trim(), type: typeNamed(typeName.trim()) };
  const own = t.memberType(rowTypeOf(bag), 0);
  const widens = own.kind === "bytearray" || (own.kind === "int" && field.type?.kind === "long");
  return cast(bag, t.bagType([t.field(field.name, widens ? (field.type ?? own) : own)]));
}

function over(values: readonly Expression[], site: CallSite): Expression {
  const [bag, named, before = int(-1), after = int(0), ...extras] = values;
  const spelling = named.kind === "constant" ? String(named.value).toLowerCase() : "";
  const [, name = "", typeName] = /^(\w+)(?:\((\w+)\))?$/.exec(spelling) ?? [];
  const build =
    WINDOW_FUNCTIONS.get(name) ??
    site.reject(
      "the second argument of Over must be the name of a window function, in quotes",
      `it has ${[...WINDOW_FUNCTIONS.keys()].join(", ")}`,
    );
  let column = t.memberType(rowTypeOf(bag), 0);
  // The type in `sum(int)` matters only for a field that has none.
  if (column.kind === "bytearray" && ["sum", "avg", "min", "max"].includes(name)) {
    column = typeName === "bytearray" ? t.double : (typeNamed(typeName) ?? t.double);
  }
  const [from, to] = [cast(before, t.int), cast(after, t.int)];
  const window = { site, bag, column, before: from, after: to, extras };
  return asDefined(build(window), window);
}

export const WINDOWS: FunctionFamily = {
  title: "Piggybank: windows",
  functions: [
    define(
      `${PIGGYBANK}.Over`,
      `A value for each tuple of an ordered bag. It takes a function's name, then how many tuples before and after make the window (-1 for all, by default -1 and 0), then the function's own arguments. The functions are ${[...WINDOW_FUNCTIONS.keys()].map((name) => `\`${name}\``).join(", ")}. DEFINE may name the result, as in \`Over('total:long')\`.`,
      { parameters: ["bag", t.chararray], rest: "any", returns: "bag" },
      over,
    ),
    define(
      `${PIGGYBANK}.Stitch`,
      "Joins bags tuple by tuple. The first bag sets the length.",
      { ...BAGS_TO_BAG, resultName: "stitched" },
      (bags) => sideBySide("stitch", bags),
    ),
  ],
};
