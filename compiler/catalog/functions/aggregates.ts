import {
  aggregate,
  call,
  cast,
  compare,
  constant,
  countRows,
  member,
  shared,
} from "../../plan/build.js";
import type { Callee, Expression, Fold } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { FunctionDeclaration, FunctionFamily, Overload } from "../declaration.js";

const first = (row: Expression) => member(row, 0);

/** An overload for a bag of one column. */
function overColumn(
  column: t.PigType,
  returns: t.PigType,
  build: (bag: Expression) => Expression,
): Overload {
  return {
    parameters: [t.bagType([t.field(null, column)])],
    returns,
    build: (site) => build(site.arguments[0]),
  };
}

export const LONG_SUM: Fold<Callee> = { combine: "addLongs", accumulator: ["LongFold", "sum"] };

/** Each type that can be summed, the type of its sum, and how. Bytearrays take the first. */
export const SUMS: readonly [column: t.PigType, sum: t.PigType, fold: Fold<Callee>][] = [
  [t.double, t.double, { combine: "addDoubles", accumulator: ["NumberFold", "sum"] }],
  [t.float, t.double, { combine: "addDoubles", accumulator: ["NumberFold", "sum"] }],
  [t.int, t.long, LONG_SUM],
  [t.long, t.long, LONG_SUM],
  [t.biginteger, t.biginteger, { combine: "addBigIntegers" }],
  [t.bigdecimal, t.bigdecimal, { combine: "addDecimals" }],
];

function sum(bag: Expression, type: t.PigType, fold: Fold): Expression {
  return aggregate(bag, (row) => cast(first(row), type), fold);
}

export function average(total: Expression, count: Expression): Expression {
  if (t.numberRank(total.type) > t.numberRank(t.double)) {
    return call("averageOfDecimals", [cast(total, t.bigdecimal), count], t.bigdecimal);
  }
  const operands = [cast(total, t.double), cast(count, t.double)];
  return { kind: "arithmetic", operator: "/", operands, type: t.double };
}

/** The names that Pig gives to the forms for one type, such as `IntSum`. */
function typedNames(suffix: string, ...more: string[]): string[] {
  return ["Int", "Long", "Float", "Double", "BigInteger", "BigDecimal", ...more].map(
    (type) => type + suffix,
  );
}

/** Each type that has a smallest and a largest value, and how to find one of them. */
export function extremeFolds(which: "min" | "max"): [t.PigType, Fold<Callee>][] {
  const pick = (min: Callee, max: Callee) => (which === "min" ? min : max);
  const numbers: Fold<Callee> = { combine: `Math.${which}`, accumulator: ["NumberFold", which] };
  return [
    [t.double, numbers],
    [t.float, numbers],
    [t.int, numbers],
    [t.long, { combine: pick("smaller", "larger"), accumulator: ["LongFold", which] }],
    [t.biginteger, { combine: pick("smaller", "larger") }],
    [t.bigdecimal, { combine: pick("smallerDecimal", "largerDecimal") }],
    [t.datetime, { combine: pick("earlier", "later") }],
    [
      t.chararray,
      { combine: pick("smallerText", "largerText"), accumulator: ["TextExtreme", which] },
    ],
  ];
}

function extreme(which: "min" | "max", summary: string): FunctionDeclaration {
  return {
    name: which.toUpperCase(),
    aliases: typedNames(which === "min" ? "Min" : "Max", "String", "DateTime"),
    summary,
    overloads: extremeFolds(which).map(([type, fold]) =>
      overColumn(type, type, (bag) => aggregate(bag, first, fold)),
    ),
  };
}

/** The mean of a double that is made from each row. */
export function meanOf(bag: Expression, valueOf: (row: Expression) => Expression): Expression {
  return average(aggregate(bag, valueOf, SUMS[0][2]), aggregate(bag, valueOf, "count"));
}

const isZero = (size: Expression) => compare("==", size, constant(0, t.long));

export const AGGREGATES: FunctionFamily = {
  title: "Aggregates",
  functions: [
    {
      name: "COUNT",
      summary: "The number of tuples whose first field isn't null.",
      overloads: [
        {
          parameters: ["bag"],
          returns: t.long,
          build: (site) => aggregate(site.arguments[0], first, "count"),
        },
      ],
    },
    {
      name: "COUNT_STAR",
      summary: "The number of tuples.",
      overloads: [
        { parameters: ["bag"], returns: t.long, build: (site) => countRows(site.arguments[0]) },
      ],
    },
    {
      name: "SUM",
      aliases: typedNames("Sum"),
      summary: "The sum of the values that aren't null, or null if there are none.",
      overloads: SUMS.map(([column, type, fold]) =>
        overColumn(column, type, (bag) => sum(bag, type, fold)),
      ),
    },
    {
      name: "AVG",
      aliases: typedNames("Avg"),
      summary: "The mean of the values that aren't null, or null if there are none.",
      overloads: SUMS.map(([column, type, fold]) =>
        overColumn(
          column,
          t.numberRank(type) > t.numberRank(t.double) ? t.bigdecimal : t.double,
          (bag) =>
            shared(bag, (rows) => average(sum(rows, type, fold), aggregate(rows, first, "count"))),
        ),
      ),
    },
    extreme("min", "The smallest value that isn't null. Bytearrays are compared as doubles."),
    extreme("max", "The largest value that isn't null. Bytearrays are compared as doubles."),
    {
      name: "IsEmpty",
      summary: "Whether a bag or map has nothing in it.",
      overloads: [
        {
          parameters: ["bag"],
          returns: t.boolean,
          build: (site) => isZero(countRows(site.arguments[0])),
        },
        {
          parameters: ["map"],
          returns: t.boolean,
          build: (site) => isZero(call("mapSize", site.arguments, t.long)),
        },
      ],
    },
  ],
};
