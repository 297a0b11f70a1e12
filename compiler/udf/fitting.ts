// Fits a script's values to the TypeScript types that take them.
import { propertyNames } from "../../runtime/values/plain.js";
import { cast, ifPresent, mapBag, member, tupleOf } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import type { PlainType } from "./plain-types.js";

type Refuse = () => never;

/** The field for each of the type's parts: by name if all are there, and otherwise by position. */
function positionsIn({ fields }: t.TupleType, wanted: PlainType, refuse: Refuse): number[] {
  const names = ((wanted.type as t.TupleType).fields ?? []).map(({ name }) => name ?? "");
  const inOrder = [...names.keys()];
  if (!fields) return inOrder;
  const known = propertyNames(fields.map(({ name }) => name));
  const byName = names.map((name) => known.indexOf(name));
  if (!byName.includes(-1)) return byName;
  const isInOrder = byName.every((position, i) => position < 0 || position === i);
  return fields.length === names.length && isInOrder ? inOrder : refuse();
}

/** For a tuple that isn't null. */
export function fittedRow(row: Expression, wanted: PlainType, refuse: Refuse): Expression {
  const { parts } = wanted;
  // Of the types that take any row, `Plain[]` wants an array even where the fields have names.
  if (!parts) return wanted.type.kind === "tuple" ? cast(row, t.looseTuple) : row;
  const items = positionsIn(row.type as t.TupleType, wanted, refuse).map((position, i) =>
    fitted(member(row, position), parts[i], refuse),
  );
  return tupleOf(
    items,
    (wanted.type as t.TupleType).fields?.map(({ name }) => name),
  );
}

/** Converts as Pig does without a written cast, and keeps only the fields that the type names. */
export function fitted(given: Expression, wanted: PlainType, refuse: Refuse): Expression {
  const { type, parts = [] } = wanted;
  if (wanted.isOpen && type.kind === "bytearray") return given;
  const value =
    given.type.kind === "bytearray"
      ? cast(given, t.isScalar(type) ? type : t.LOOSE_TYPES[type.kind])
      : given;
  if (!t.isScalar(type) && value.type.kind !== type.kind) refuse();
  if (wanted.isOpen) return cast(value, type);
  if (type.kind === "tuple") return ifPresent(value, (row) => fittedRow(row, wanted, refuse));
  if (type.kind === "bag") {
    const [row] = parts;
    return mapBag(value, (each) => fittedRow(each, row, refuse));
  }
  if (type.kind === "map" && parts[0].isOpen) return value;
  const common = t.commonType(value.type, type);
  return common && t.sameType(common, type) ? cast(value, type) : refuse();
}
