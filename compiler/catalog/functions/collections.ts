import {
  matches,
  MOST_DIMENSIONS,
  patternOrProblem,
  PigError,
  text,
} from "../../../runtime/index.js";
import { call, cast, choice, coalesce, compare, constant, descriptor } from "../../plan/build.js";
import { literal, looseTupleOf, mapBag, member, shared, tupleOf } from "../../plan/build.js";
import type { Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionDeclaration, FunctionFamily } from "../declaration.js";
import { PIGGYBANK } from "../packages.js";
import { BAG_TO_BAG, checkColumn, define, describeRows } from "./bag-building.js";
import { distinct, rowTypeOf, setOperation } from "./bag-building.js";
import { bagOf } from "./constructors.js";

const valueTypeOf = (map: Expression) => (map.type as t.MapType).value;

function withoutSchema(bag: Expression): Expression {
  const { fields } = rowTypeOf(bag);
  const byField = (row: Expression) => looseTupleOf((fields ?? []).map((_, i) => member(row, i)));
  return cast(fields ? mapBag(bag, byField) : bag, t.undeclaredBag);
}

function top([count, column, bag]: readonly Expression[], site: CallSite): Expression {
  if (column.kind === "constant") checkColumn(site, bag, Number(column.value));
  const sign = literal(site.options.at(0)?.toUpperCase() === "ASC" ? -1 : 1);
  const fails = column.kind !== "constant";
  return call("top", [count, column, bag, describeRows(bag), sign], bag.type, { fails });
}

function differenceOfValues({ arguments: [first, second] }: CallSite): Expression {
  const type = t.commonType(first.type, second.type) ?? t.bytearray;
  const none: Expression = { kind: "bag", rows: [], type: t.undeclaredBag };
  return shared(first, (a) =>
    shared(second, (b) => {
      const both = withoutSchema(bagOf([tupleOf([a]), tupleOf([b])]));
      return choice(compare("==", cast(a, type), cast(b, type)), none, both);
    }),
  );
}

function bagToString({ arguments: values }: CallSite): Expression {
  const [bag, delimiter = constant("_", t.chararray)] = values;
  return call("bagToString", [bag, delimiter, describeRows(bag)], t.chararray);
}

/** The keys or the values of a map, as a bag. */
function ofEntries(map: Expression, part: 0 | 1): Expression {
  const type = t.bagType([t.field(null, t.chararray), t.field(null, valueTypeOf(map))]);
  return mapBag(call("entriesOf", [map], type), (entry) => tupleOf([member(entry, part)]));
}

function pluck(values: readonly Expression[], site: CallSite): Expression {
  const prefix = site.options.at(0) ?? site.reject("PluckTuple needs a prefix from its DEFINE");
  const wanted = (site.options.at(1) ?? "true").toLowerCase() === "true";
  const pattern = patternOrProblem(text(prefix));
  if (pattern instanceof PigError) site.reject(pattern.message);
  const fits = (name: string) => name.startsWith(prefix) || matches(text(name), pattern);
  const kept = <T>(items: readonly T[]) =>
    items.filter((_, i) => fits(site.names[i] ?? "") === wanted);
  return tupleOf(kept(values), kept(site.names));
}

function dimensions(
  name: string,
  callee: "cubeOf" | "rollupOf",
  summary: string,
): FunctionDeclaration {
  const signature = { parameters: ["any"], rest: "any", returns: "bag" } as const;
  const markerOf = (site: CallSite) => constant(site.options.at(0) ?? null, t.chararray);
  const build = (values: readonly Expression[], site: CallSite) => {
    if (callee === "cubeOf" && values.length > MOST_DIMENSIONS) {
      site.reject(`a cube can have at most ${MOST_DIMENSIONS} dimensions`);
    }
    const marker = markerOf(site);
    const items = values.map((value) => {
      // Only a field without a type can hold both a number and the marker.
      const isText = value.type.kind === "chararray" || value.type.kind === "bytearray";
      if (!isText && marker.value === null) return value;
      const item = isText ? value : cast(value, t.bytearray);
      return coalesce([item, cast(constant("unknown", t.chararray), item.type)]);
    });
    const row = tupleOf(items, site.names);
    const markers = tupleOf(items.map((item) => cast(marker, item.type)));
    return call(callee, [row, markers], { kind: "bag", row: row.type });
  };
  return {
    ...define(name, summary, { ...signature, resultName: "dimensions" }, build),
    buildFromRow: (row, site) =>
      call(`${callee}Fields`, [row, cast(markerOf(site), t.bytearray)], t.looseBag, {
        acceptsNull: [1],
        fails: true,
      }),
  };
}

const MAP_TO_BAG = { parameters: ["map"], returns: "bag" } as const;

export const COLLECTIONS: FunctionFamily = {
  title: "Tuples, bags and maps",
  functions: [
    {
      ...define(
        "TOP",
        "So many tuples with the largest values at a position, the largest first. Defined as `TOP('ASC')`, it keeps the smallest.",
        { parameters: [t.int, t.int, "bag"], returns: "bag", resultName: (site) => site.names[2] },
        top,
      ),
      aliases: [`${PIGGYBANK}.util.Top`],
    },
    define("Distinct", "The different tuples of a bag.", BAG_TO_BAG, ([bag]) => distinct(bag)),
    {
      name: "DIFF",
      summary:
        "The different tuples that only one of two bags has. Of two other values, both if they differ.",
      overloads: [
        {
          parameters: ["bag", "bag"],
          returns: "bag",
          build: (site) => withoutSchema(setOperation("one", site.arguments)),
        },
        { parameters: ["any", "any"], returns: "bag", build: differenceOfValues },
      ],
    },
    define(
      "SUBTRACT",
      "The different tuples of the first bag that the second lacks. A null bag counts as empty.",
      { parameters: ["bag", "bag"], returns: "bag" },
      (bags) => withoutSchema(setOperation("first", bags)),
    ),
    {
      name: "BagToString",
      summary: "Joins every field of every tuple, with `_` or a given delimiter.",
      overloads: [
        { parameters: ["bag"], returns: t.chararray, build: bagToString },
        { parameters: ["bag", t.chararray], returns: t.chararray, build: bagToString },
      ],
    },
    define(
      "BagToTuple",
      "One tuple with every field of every tuple.",
      { parameters: ["bag"], returns: "tuple" },
      ([bag]) => call("bagToTuple", [bag, describeRows(bag)], t.looseTuple),
    ),
    define("KEYSET", "The keys of a map.", MAP_TO_BAG, ([map]) => ofEntries(map, 0)),
    define("VALUELIST", "The values of a map.", MAP_TO_BAG, ([map]) => ofEntries(map, 1)),
    define("VALUESET", "The different values of a map.", MAP_TO_BAG, ([map]) => {
      const values = ofEntries(map, 1);
      return call("distinctBag", [values, describeRows(values)], values.type);
    }),
    define(
      "INVERSEMAP",
      "Maps each value, as text, to the bag of the keys that had it.",
      { parameters: ["map"], returns: "map" },
      ([map]) =>
        call("inverseMap", [map, descriptor(valueTypeOf(map))], t.looseMap, { fails: true }),
    ),
    define(
      "PluckTuple",
      "The fields whose names start with a prefix or match it as a pattern, as in `DEFINE Mine PluckTuple('a::')`. A further `'false'` keeps the others instead.",
      { parameters: ["any"], rest: "any", returns: "tuple", resultName: "plucked" },
      pluck,
    ),
    dimensions(
      "CubeDimensions",
      "cubeOf",
      "A tuple for each choice of arguments to replace with null, or with a marker from DEFINE.",
    ),
    dimensions(
      "RollupDimensions",
      "rollupOf",
      "The arguments, and then ever more of the last ones replaced with null, or with a marker from DEFINE.",
    ),
    {
      ...define(
        "ARITY",
        "The number of its arguments. `ARITY(*)` is the width of the row.",
        { parameters: [], rest: "any", returns: t.int },
        (values) => constant(values.length, t.int),
      ),
      buildFromRow: (row) => call("tupleSize", [row], t.int),
    },
  ],
};
