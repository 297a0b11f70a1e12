import {
  call,
  cast,
  choice,
  constant,
  isNull,
  isNullConstant,
  looseTupleOf,
  member,
  shared,
  tupleOf,
} from "../../plan/build.js";
import type { Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionDeclaration, FunctionFamily } from "../declaration.js";
import { PIGGYBANK } from "../packages.js";

/** The type that all the values have, not counting bare nulls. */
function sharedType(values: readonly Expression[]): t.PigType | null {
  const typed = values.filter((value) => !isNullConstant(value) || value.type.kind !== "bytearray");
  const type = (typed.at(0) ?? values.at(0))?.type;
  return type && typed.every((value) => t.sameType(value.type, type)) ? type : null;
}

/** A bag can't hold a null, so a null tuple goes in as a tuple of nulls. */
function asRow(value: Expression): Expression {
  if (value.type.kind !== "tuple") return tupleOf([value]);
  if (value.kind === "tuple") return value;
  const nulls = cast(tupleOf([constant(null, t.bytearray)]), value.type);
  return shared(value, (tuple) => choice(isNull(tuple), nulls, tuple));
}

export function bagOf(values: readonly Expression[]): Expression {
  const common = sharedType(values);
  const rows = values.map((value) => asRow(common ? cast(value, common) : value));
  const width = rows[0]?.type.kind === "tuple" ? (rows[0].type.fields?.length ?? 0) : 0;
  const columns = Array.from({ length: width }, (_, i) =>
    sharedType(rows.map((row) => member(row, i))),
  );
  const alike = rows.every((row) => row.type.kind === "tuple" && row.type.fields?.length === width);
  if (width === 0 || !alike || columns.includes(null)) {
    const loose = rows.map((row) =>
      row.kind === "tuple" ? looseTupleOf(row.items) : cast(row, t.looseTuple),
    );
    return { kind: "bag", rows: loose, type: rows.length ? t.looseBag : t.undeclaredBag };
  }
  const names = (rows[0].type as t.TupleType).fields ?? [];
  const type = t.bagType(columns.map((column, i) => t.field(names[i].name, column ?? t.bytearray)));
  return { kind: "bag", rows: rows.map((row) => cast(row, type.row)), type };
}

/** Takes keys and values in turn. */
export function mapOf(items: readonly Expression[], valueType?: t.PigType): Expression {
  const type = valueType ?? sharedType(items.filter((_, i) => i % 2 === 1)) ?? t.bytearray;
  const entries = tupleOf(items.map((item, i) => cast(item, i % 2 === 0 ? t.chararray : type)));
  const fails = items.some(
    (item, i) => i % 2 === 0 && (item.kind !== "constant" || item.value === null),
  );
  return call("mapOf", [entries], t.mapType(type), { fails });
}

function mapOfBag(site: CallSite): Expression {
  const [bag] = site.arguments;
  const { row } = bag.type as t.BagType;
  if (row.fields && row.fields.length !== 2) site.reject("TOMAP needs a bag of pairs");
  const value = t.memberType(row, 1);
  const pairs = cast(bag, t.bagType([t.field(null, t.chararray), t.field(null, value)]));
  return call("mapOfPairs", [pairs], t.mapType(value), { fails: true });
}

const bagOfPresent = (row: Expression) => call("bagOfPresent", [row], t.looseBag);

export const TOTUPLE: FunctionDeclaration = {
  name: "TOTUPLE",
  summary: "A tuple of its arguments, also written `(a, b)`.",
  overloads: [
    {
      parameters: [],
      rest: "any",
      returns: "tuple",
      build: (site) => tupleOf(site.arguments, site.names),
    },
  ],
  buildFromRow: (row) => row,
};

export const TOBAG: FunctionDeclaration = {
  name: "TOBAG",
  summary: "A bag with a tuple for each argument, also written `{a, b}`. A tuple goes in as it is.",
  overloads: [
    { parameters: [], rest: "any", returns: "bag", build: (site) => bagOf(site.arguments) },
  ],
  buildFromRow: (row) => call("bagOfFields", [row], t.looseBag),
};

export const TOMAP: FunctionDeclaration = {
  name: "TOMAP",
  summary: "A map from keys and values in turn, also written `[k, v]`, or from a bag of pairs.",
  overloads: [
    { parameters: ["bag"], returns: "map", build: mapOfBag },
    {
      parameters: [],
      rest: "any",
      returns: "map",
      build(site) {
        const items = site.arguments;
        if (items.length % 2 === 1) site.reject("TOMAP needs a value for each key");
        if (items.some((item, i) => i % 2 === 0 && !t.isScalar(item.type))) {
          site.reject("the keys of a map must be chararrays");
        }
        return mapOf(items);
      },
    },
  ],
  buildFromRow: (row) => call("mapOfFields", [row], t.mapType(t.bytearray), { fails: true }),
};

const PIGGYBANK_TO_BAG: FunctionDeclaration = {
  name: "ToBag",
  package: `${PIGGYBANK}.util`,
  summary: "A bag with a tuple of one field for each argument that isn't null.",
  overloads: [
    {
      parameters: [],
      rest: "any",
      returns: "bag",
      build: (site) => bagOfPresent(looseTupleOf(site.arguments)),
    },
  ],
  buildFromRow: bagOfPresent,
};

const PIGGYBANK_TO_TUPLE: FunctionDeclaration = {
  ...TOTUPLE,
  name: "ToTuple",
  package: `${PIGGYBANK}.util`,
  summary: "The same as TOTUPLE.",
};

export const CONSTRUCTORS: FunctionFamily = {
  title: "Making tuples, bags and maps",
  functions: [TOTUPLE, TOBAG, TOMAP, PIGGYBANK_TO_TUPLE, PIGGYBANK_TO_BAG],
};
