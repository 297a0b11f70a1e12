import type { Kind } from "../../runtime/index.js";

export type ScalarKind = Exclude<Kind, "tuple" | "bag" | "map">;

export type PigType = ScalarType | TupleType | BagType | MapType;

export interface ScalarType {
  readonly kind: ScalarKind;
}

export interface TupleType {
  readonly kind: "tuple";
  /** Null if the tuple has no schema. Its fields are then bytearrays, and its width varies. */
  readonly fields: Schema | null;
}

export interface BagType {
  readonly kind: "bag";
  readonly row: TupleType;
  /** The `t` of `{t: (...)}`, which only DESCRIBE uses. */
  readonly rowName?: string;
  /** DESCRIBE prints `{}` for such a bag, and `{()}` for one whose tuples merely have no schema. */
  readonly undeclared?: boolean;
}

export interface MapType {
  readonly kind: "map";
  readonly value: PigType;
}

export interface Field {
  readonly name: string | null;
  readonly type: PigType;
  /** A second name, for the bag of a relation whose alias was written in the wrong case. */
  readonly alsoNamed?: string;
}

export type Schema = readonly Field[];

export const boolean: ScalarType = { kind: "boolean" };
export const int: ScalarType = { kind: "int" };
export const long: ScalarType = { kind: "long" };
export const float: ScalarType = { kind: "float" };
export const double: ScalarType = { kind: "double" };
export const biginteger: ScalarType = { kind: "biginteger" };
export const bigdecimal: ScalarType = { kind: "bigdecimal" };
export const datetime: ScalarType = { kind: "datetime" };
export const chararray: ScalarType = { kind: "chararray" };
export const bytearray: ScalarType = { kind: "bytearray" };

export const SCALAR_TYPES: readonly ScalarType[] = [
  boolean,
  int,
  long,
  float,
  double,
  biginteger,
  bigdecimal,
  datetime,
  chararray,
  bytearray,
];

export function field(name: string | null, type: PigType): Field {
  return { name, type };
}

export function tupleType(fields: Schema | null): TupleType {
  return { kind: "tuple", fields };
}

export function bagType(fields: Schema | null, rowName?: string): BagType {
  return { kind: "bag", row: tupleType(fields), rowName };
}

export function mapType(value: PigType = bytearray): MapType {
  return { kind: "map", value };
}

export const looseTuple = tupleType(null);
export const looseBag = bagType(null);
export const undeclaredBag: BagType = { ...looseBag, undeclared: true };
export const looseMap = mapType();
export const LOOSE_TYPES = { tuple: looseTuple, bag: looseBag, map: looseMap };

export function isScalar(type: PigType): type is ScalarType {
  return type.kind !== "tuple" && type.kind !== "bag" && type.kind !== "map";
}

/** From narrow to wide. Mixed arithmetic takes the wider type. */
const NUMBER_KINDS: readonly Kind[] = [
  "int",
  "long",
  "float",
  "double",
  "biginteger",
  "bigdecimal",
];

/** Negative for a type that isn't a number. */
export function numberRank(type: PigType): number {
  return NUMBER_KINDS.indexOf(type.kind);
}

export function isNumber(type: PigType): boolean {
  return numberRank(type) >= 0;
}

export function memberType(tuple: TupleType, index: number): PigType {
  return tuple.fields?.[index]?.type ?? bytearray;
}

/** Whether values of the two types are alike. Names don't count. */
export function sameType(a: PigType, b: PigType): boolean {
  if (a === b) return true;
  if (a.kind === "bag" && b.kind === "bag") return sameType(a.row, b.row);
  if (a.kind === "map" && b.kind === "map") return sameType(a.value, b.value);
  if (a.kind !== "tuple" || b.kind !== "tuple") return a.kind === b.kind;
  if (a.fields?.length !== b.fields?.length) return false;
  return (a.fields ?? []).every(({ type }, i) => sameType(type, memberType(b, i)));
}

/** The type that both convert to without a cast being written, if there is one. */
export function commonType(a: PigType, b: PigType): PigType | null {
  if (a.kind === "bytearray" || b.kind === "bytearray") return a.kind === "bytearray" ? b : a;
  if (isNumber(a) && isNumber(b)) return numberRank(a) >= numberRank(b) ? a : b;
  if (a.kind === "map" && b.kind === "map")
    return mapType(commonType(a.value, b.value) ?? bytearray);
  if (a.kind === "bag" && b.kind === "bag") {
    const row = commonTuple(a.row, b.row);
    return row && { ...(a.row.fields ? a : b), row };
  }
  if (a.kind === "tuple" && b.kind === "tuple") return commonTuple(a, b);
  return a.kind === b.kind ? a : null;
}

function commonTuple(a: TupleType, b: TupleType): TupleType | null {
  if (!a.fields || !b.fields) return a.fields ? a : b;
  if (a.fields.length !== b.fields.length) return null;
  const fields = [];
  for (const [i, { name, type }] of a.fields.entries()) {
    const common = commonType(type, b.fields[i].type);
    if (!common) return null;
    fields.push(field(name ?? b.fields[i].name, common));
  }
  return tupleType(fields);
}

/** A type as DESCRIBE prints it. */
export function describeType(type: PigType): string {
  switch (type.kind) {
    case "tuple":
      return `(${describeFields(type.fields ?? [])})`;
    case "bag":
      return type.undeclared
        ? "{}"
        : `{${describeFields([field(type.rowName ?? null, type.row)])}}`;
    case "map":
      return `map[${type.value.kind === "bytearray" ? "" : describeType(type.value)}]`;
    default:
      return type.kind;
  }
}

export function describeFields(fields: Schema, separator = ","): string {
  return fields
    .map(({ name, type }) => (name === null ? "" : `${name}: `) + describeType(type))
    .join(separator);
}

/** Whether equal values can be encoded differently, as 1.0 and 1.00 are. */
export function hasSpellings(type: PigType): boolean {
  if (type.kind === "tuple") return type.fields?.some((field) => hasSpellings(field.type)) ?? false;
  return ["bigdecimal", "datetime", "bag", "map"].includes(type.kind);
}
