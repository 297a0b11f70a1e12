import { doubleToString } from "../../../runtime/values/print-numbers.js";
import { aggregate, call, cast, constant, ifPresent, literal } from "../../plan/build.js";
import { looseTupleOf, member, shared, tupleOf } from "../../plan/build.js";
import type { Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionDeclaration, FunctionFamily } from "../declaration.js";
import { DATAFU, PIGGYBANK } from "../packages.js";
import { meanOf } from "./aggregates.js";
import { checkColumn, define, firstColumn, firstName, rowTypeOf } from "./bag-building.js";
import { wholeOption } from "./bag-building.js";

const DOUBLES = t.bagType([t.field(null, t.double)]);

/** Lets `use` mention each value several times. The result is null if any value is. */
function ifAllPresent(
  [first, ...rest]: readonly Expression[],
  use: (values: readonly Expression[]) => Expression,
): Expression {
  if (!first) return use([]);
  return ifPresent(first, (value) => ifAllPresent(rest, (others) => use([value, ...others])));
}

function association(name: "COR" | "COV", measure: string): FunctionDeclaration {
  const build = (columns: readonly Expression[], site: CallSite) => {
    if (site.options.length > 0 && site.options.length < columns.length) {
      site.reject(`${name} has ${columns.length} columns, but its DEFINE names fewer`);
    }
    const label = (i: number) => constant(site.options.at(i) ?? `var${i}`, t.chararray);
    return ifAllPresent(columns, (bags) => {
      const pairs = bags.flatMap((_, i) => bags.slice(i + 1).map((_, k) => [i, i + 1 + k]));
      const traits = { nullable: true, fails: true };
      const results = pairs.map(([i, j]) =>
        call("association", [bags[i], bags[j], literal(name)], t.double, traits),
      );
      return ifAllPresent(results, (values) => ({
        kind: "bag",
        rows: pairs.map((pair, k) => looseTupleOf([...pair.map(label), values[k]])),
        type: t.undeclaredBag,
      }));
    });
  };
  const summary = `The ${measure} of each pair of columns, as tuples of two names and a number. DEFINE may name the columns.`;
  return {
    ...define(name, summary, { parameters: [DOUBLES], rest: DOUBLES, returns: "bag" }, build),
    aliases: [`${PIGGYBANK}.stats.${name}`],
  };
}

/** The first row with the largest or smallest value in a column. Nulls don't count. */
function extremeRow(bag: Expression, column: number, largest: boolean): Expression {
  const keyed = (row: Expression) =>
    ifPresent(member(row, column), (key) => tupleOf([cast(key, t.bytearray), row]));
  return member(
    aggregate(bag, keyed, { combine: largest ? "withLargerKey" : "withSmallerKey" }),
    1,
  );
}

function variance(bag: Expression): Expression {
  const square = (row: Expression) =>
    shared(member(row, 0), (value) => ({
      kind: "arithmetic",
      operator: "*",
      operands: [value, value],
      type: t.double,
    }));
  return shared(bag, (rows) =>
    call("variance", [meanOf(rows, (row) => member(row, 0)), meanOf(rows, square)], t.double),
  );
}

const MOST_QUANTILES = 10_001;

/** The fractions that DEFINE asks for, each with the name of its field. */
function fractionsOf(options: readonly string[], site: CallSite): [string, number][] {
  const numbers = options.map(Number);
  const [count] = numbers;
  if (numbers.length === 1 && Number.isInteger(count) && count > 1 && count <= MOST_QUANTILES) {
    return Array.from({ length: count }, (_, i) => [`quantile_${i}`, i / (count - 1)]);
  }
  if (numbers.length === 0 || !numbers.every((fraction) => fraction >= 0 && fraction <= 1)) {
    site.reject(
      `DEFINE must give fractions from 0 to 1, or a number of quantiles up to ${MOST_QUANTILES}`,
      "for example Quantile('0.5', '0.9') or Quantile('5')",
    );
  }
  return numbers.map((k) => [`quantile_${doubleToString(k).replace(".", "_")}`, k]);
}

function quantiles(name: string, summary: string, fixed?: string[]): FunctionDeclaration {
  const signature = { parameters: ["bag"], returns: "tuple" } as const;
  return define(`${DATAFU}.stats.${name}`, summary, signature, ([bag], site) => {
    const column = t.memberType(rowTypeOf(bag), 0);
    if (!t.isNumber(column) && column.kind !== "bytearray") {
      site.reject(`${name} needs a bag of numbers, but its first field is a ${column.kind}`);
    }
    const wanted = fractionsOf(fixed ?? site.options, site);
    const type = t.tupleType(wanted.map(([field]) => t.field(field, t.double)));
    const fractions = literal(wanted.map(([, fraction]) => fraction));
    const midway = literal(!name.startsWith("Streaming"));
    const values = firstColumn(bag, t.double);
    return call("quantiles", [values, fractions, midway], type, { nullable: true });
  });
}

const BAG_TO_ROW = { parameters: ["bag"], returns: "tuple", resultName: firstName } as const;

export const STATISTICS: FunctionFamily = {
  title: "Statistics",
  functions: [
    association("COR", "correlation"),
    association("COV", "covariance"),
    define(
      `${PIGGYBANK}.ExtremalTupleByNthField`,
      "The tuple with the largest or smallest value in a field. DEFINE gives the field, counted from 1, and `'max'` or `'min'`.",
      BAG_TO_ROW,
      ([bag], site) => {
        const smallest = /^\s*(min|desc|-|small|least)/i.test(site.options.at(1) ?? "");
        return extremeRow(bag, checkColumn(site, bag, wholeOption(site, 0, 1) - 1), !smallest);
      },
    ),
    define(
      `${PIGGYBANK}.MaxTupleBy1stField`,
      "The tuple with the largest first field.",
      BAG_TO_ROW,
      ([bag]) => extremeRow(bag, 0, true),
    ),
    {
      ...define(
        `${DATAFU}.stats.VAR`,
        "The variance of the population of values that aren't null.",
        { parameters: [DOUBLES], returns: t.double },
        ([bag]) => variance(bag),
      ),
      aliases: ["IntVAR", "LongVAR", "FloatVAR", "DoubleVAR"],
    },
    quantiles(
      "Quantile",
      "The values at the fractions that DEFINE gives, such as `('0.5', '0.9')`, or at so many even steps, such as `('5')`. Between two values it takes their mean.",
    ),
    quantiles("Median", "`Quantile('0.5')`.", ["0.5"]),
    quantiles("StreamingQuantile", "Like `Quantile`, but between two values it takes the lower."),
    quantiles("StreamingMedian", "`StreamingQuantile('0.5')`.", ["0.5"]),
  ],
};
