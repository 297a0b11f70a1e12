import { call, cast, choice, coalesce, compare, constant, countRows } from "../../plan/build.js";
import { descriptor, literal, mapBag, member, prepared } from "../../plan/build.js";
import { rowLambda, shared, tupleOf } from "../../plan/build.js";
import type { Argument, Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionDeclaration, FunctionFamily } from "../declaration.js";
import { DATAFU } from "../packages.js";
import { addingField, BAG_TO_BAG, BAGS_TO_BAG, checkColumn, concatenated } from "./bag-building.js";
import { define, describeRows, distinct, firstName, rowTypeOf } from "./bag-building.js";
import { setOperation, sideBySide, wholeOption, withField } from "./bag-building.js";
import { bagOf } from "./constructors.js";

const BAGS = `${DATAFU}.bags`;

function ifEmpty(bag: Expression, instead: Expression): Expression {
  return shared(bag, (rows) =>
    choice(compare("==", countRows(rows), constant(0, t.long)), instead, rows),
  );
}

function orEmpty(bag: Expression): Expression {
  return coalesce([bag, { kind: "bag", rows: [], type: bag.type }]);
}

function concatenate(bags: readonly Expression[], site: CallSite): Expression {
  if (bags.length > 1) return concatenated(bags);
  const inner = rowLambda(bags[0], (row) => {
    const bag = member(row, 0);
    if (bag.type.kind === "bytearray") return orEmpty(cast(bag, t.looseBag));
    if (bag.type.kind !== "bag") site.reject("BagConcat needs several bags, or a bag of bags");
    return orEmpty(bag);
  });
  return call("flatMapBag", [bags[0], inner], inner.body.type);
}

/** A bag with just a tuple, under the names of another bag's fields. */
function asBagLike(bag: Expression, row: Expression): Expression {
  const type = t.commonType(rowTypeOf(bag), row.type);
  return bagOf([type ? cast(row, type) : row]);
}

function rowAt(bag: Expression, index: Expression, site: CallSite, otherwise?: Expression) {
  const type = rowTypeOf(bag);
  const row = call("rowAt", [bag, index], type, { nullable: true });
  if (!otherwise) return row;
  if (!t.commonType(type, otherwise.type)) site.reject("the default must be like the bag's tuples");
  return coalesce([row, cast(otherwise, type)]);
}

const rowName = (site: CallSite) => (site.arguments[0].type as t.BagType).rowName ?? null;

function distinctBy(bag: Expression, keyOf: (row: Expression) => Expression, ...most: Argument[]) {
  const key = rowLambda(bag, keyOf);
  return call("distinctBy", [bag, key, descriptor(key.body.type), ...most], bag.type);
}

function countEach([bag]: readonly Expression[], site: CallSite): Expression {
  const type = t.bagType([t.field("tuple_schema", rowTypeOf(bag)), t.field("count", t.int)]);
  const counts = call("countEach", [bag, describeRows(bag)], type);
  if (site.options.at(0)?.toLowerCase() !== "flatten") return counts;
  return mapBag(counts, (row) => withField(member(row, 0), "count", member(row, 1)));
}

function group([bag, keys]: readonly Expression[], site: CallSite): Expression {
  const names = rowTypeOf(keys).fields?.map((field) => field.name) ?? [null];
  const columns = names.map(
    (name) => rowTypeOf(bag).fields?.findIndex((field) => name && field.name === name) ?? -1,
  );
  if (columns.includes(-1)) {
    site.reject("the second bag must be named fields of the first", "as in BagGroup(b, b.(x, y))");
  }
  const key = rowLambda(bag, (row) => {
    const parts = columns.map((column) => member(row, column));
    return parts.length === 1 ? parts[0] : tupleOf(parts, names);
  });
  const type = t.bagType([t.field("group", key.body.type), t.field(site.names[0], bag.type)]);
  return call("groupBag", [bag, key, descriptor(key.body.type)], type);
}

function split([size, bag]: readonly Expression[], site: CallSite): Expression {
  const type = t.bagType([t.field("data", bag.type), t.field("index", t.int)]);
  const pieces = call("splitBag", [size, bag], type);
  if (site.options.at(0)?.toLowerCase() === "true") return pieces;
  return mapBag(pieces, (row) => tupleOf([member(row, 0)], ["data"]));
}

/** The arguments that find the sessions of a bag: its times, and the longest pause. */
function sessionRule(bag: Expression, site: CallSite): Argument[] {
  const pause = site.options.at(0) ?? site.reject("DEFINE must give a pause, such as ('30m')");
  const timeOf = rowLambda(bag, (row) => {
    const time = member(row, 0);
    if (t.isNumber(time.type) || time.type.kind === "datetime") return cast(time, t.long);
    if (time.type.kind !== "chararray") {
      site.reject("the first field must be a time: ISO 8601 text, milliseconds or a datetime");
    }
    return cast(call("dateFromIso", [time], t.datetime, { fails: true }), t.long);
  });
  return [bag, timeOf, prepared("sessionPause", literal(pause))];
}

function setFunction(
  name: string,
  summary: string,
  build: (bags: readonly Expression[]) => Expression,
): FunctionDeclaration {
  const signature = { ...BAGS_TO_BAG, parameters: ["bag", "bag"] } as const;
  const declaration = define(`${DATAFU}.sets.${name}`, summary, signature, build);
  return { ...declaration, aliases: [`${BAGS}.sets.${name}`] };
}

const SAME_BAG = { ...BAG_TO_BAG, resultName: firstName };
const BAG_AND_TUPLE = { parameters: ["bag", "tuple"], returns: "bag" } as const;

const FUNCTIONS: readonly FunctionDeclaration[] = [
  define(
    `${BAGS}.Enumerate`,
    "Adds a field `i` that counts from 0, or from a number that DEFINE gives.",
    BAG_TO_BAG,
    ([bag], site) => {
      const [numbered, type] = addingField(bag, "i", t.long);
      const first = literal(wholeOption(site, 0, 0));
      return call("enumerate", [bag, first, literal(1), numbered], type);
    },
  ),
  define(
    `${BAGS}.ReverseEnumerate`,
    "Like `Enumerate`, but counts from the last tuple.",
    BAG_TO_BAG,
    ([bag], site) => {
      const [numbered, type] = addingField(bag, "i", t.long);
      return call("enumerateBackwards", [bag, literal(wholeOption(site, 0, 0)), numbered], type);
    },
  ),
  define(
    `${BAGS}.FirstTupleFromBag`,
    "The first tuple, or the second argument if there is none.",
    { parameters: ["bag", "any"], returns: "tuple", resultName: rowName },
    ([bag, otherwise], site) => rowAt(bag, constant(0, t.int), site, otherwise),
  ),
  define(
    `${BAGS}.TupleFromBag`,
    "The tuple at a position, from 0. If there is none, the third argument or null.",
    { parameters: ["bag", t.int], rest: "any", returns: "tuple", resultName: rowName },
    ([bag, index, otherwise], site) => rowAt(bag, index, site, otherwise),
  ),
  define(
    `${BAGS}.BagConcat`,
    "The tuples of several bags, or of a bag of bags, in one.",
    BAGS_TO_BAG,
    concatenate,
  ),
  define(`${BAGS}.AppendToBag`, "Adds a tuple at the end.", BAG_AND_TUPLE, ([bag, row]) =>
    concatenated([bag, asBagLike(bag, row)]),
  ),
  define(`${BAGS}.PrependToBag`, "Adds a tuple at the start.", BAG_AND_TUPLE, ([bag, row]) =>
    concatenated([asBagLike(bag, row), bag]),
  ),
  define(
    `${BAGS}.ZipBags`,
    "Joins bags tuple by tuple. None may be shorter than the first.",
    { ...BAGS_TO_BAG, resultName: "zipped" },
    (bags) => sideBySide("zipBags", bags),
  ),
  define(
    `${BAGS}.BagSplit`,
    "Cuts a bag into bags of a size. Defined with `'true'`, it numbers them.",
    { parameters: [t.int, "bag"], returns: "bag" },
    split,
  ),
  define(
    `${BAGS}.BagGroup`,
    "Groups a bag by some of its fields, as in `BagGroup(b, b.(x, y))`.",
    { parameters: ["bag", "bag"], returns: "bag" },
    group,
  ),
  define(
    `${BAGS}.DistinctBy`,
    "The first tuple with each value of the fields whose positions DEFINE gives.",
    BAG_TO_BAG,
    ([bag], site) => {
      const columns = site.options.map((_, i) => checkColumn(site, bag, wholeOption(site, i)));
      return distinctBy(bag, (row) => tupleOf(columns.map((column) => member(row, column))));
    },
  ),
  define(
    `${BAGS}.CountEach`,
    "Each different tuple with its `count`. Defined with `'flatten'`, the count is one more field of the tuple.",
    BAG_TO_BAG,
    countEach,
  ),
  define(
    `${BAGS}.CountDistinctUpTo`,
    "The number of different tuples, but no more than DEFINE gives.",
    { parameters: ["bag"], returns: t.int },
    ([bag], site) => {
      const rows = distinctBy(orEmpty(bag), (row) => row, literal(wholeOption(site, 0)));
      return cast(countRows(rows), t.int);
    },
  ),
  define(`${BAGS}.UnorderedPairs`, "Each tuple with each later one.", BAG_TO_BAG, ([bag]) => {
    const type = t.bagType(["elem1", "elem2"].map((name) => t.field(name, rowTypeOf(bag))));
    return call("unorderedPairs", [bag], type, { acceptsNull: "all" });
  }),
  define(`${BAGS}.NullToEmptyBag`, "Turns null into an empty bag.", SAME_BAG, ([bag]) =>
    orEmpty(bag),
  ),
  define(`${BAGS}.EmptyBagToNull`, "Turns an empty bag into null.", SAME_BAG, ([bag]) =>
    ifEmpty(bag, constant(null, bag.type)),
  ),
  define(
    `${BAGS}.EmptyBagToNullFields`,
    "Puts a tuple of nulls in an empty bag, so that FLATTEN keeps the row.",
    SAME_BAG,
    ([bag]) => ifEmpty(bag, cast(bagOf([constant(null, t.bytearray)]), bag.type)),
  ),
  setFunction("SetUnion", "The different tuples of all the bags.", (bags) =>
    distinct(concatenated(bags)),
  ),
  setFunction("SetIntersect", "The different tuples that every bag has.", (bags) =>
    setOperation("both", bags),
  ),
  setFunction("SetDifference", "The different tuples that only the first bag has.", (bags) =>
    setOperation("first", bags),
  ),
  define(
    `${DATAFU}.sessions.Sessionize`,
    "Adds a random `session_id` that changes after a pause longer than DEFINE gives, such as `('30m')`. The bag must be ordered by its first field, which is ISO 8601 text, milliseconds or a datetime.",
    BAG_TO_BAG,
    ([bag], site) => {
      const [labelled, type] = addingField(bag, "session_id", t.chararray);
      const traits = { fails: true, random: true };
      return call("sessionize", [...sessionRule(bag, site), labelled], type, traits);
    },
  ),
  define(
    `${DATAFU}.sessions.SessionCount`,
    "The number of sessions that `Sessionize` would find.",
    { parameters: ["bag"], returns: t.long },
    ([bag], site) => call("countSessions", sessionRule(bag, site), t.long, { fails: true }),
  ),
];

/** As in Pig, a result has a name, so that its flattened fields can't clash with others. */
function withResultName(declaration: FunctionDeclaration): FunctionDeclaration {
  const resultName = ({ names }: CallSite) =>
    [declaration.name.toLowerCase(), ...names.filter(Boolean)].join("_");
  const overloads = declaration.overloads.map((overload) =>
    overload.returns === "bag" ? { resultName, ...overload } : overload,
  );
  return { ...declaration, overloads };
}

export const DATAFU_BAGS: FunctionFamily = {
  title: "DataFu: bags, sets and sessions",
  functions: FUNCTIONS.map(withResultName),
};
