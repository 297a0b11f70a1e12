// Schemas in data are read and written by the runtime's code, which has its own form for types.
import { bag, map, tuple } from "../../../runtime/values/complex-types.js";
import { looseTuple, typeOfKind } from "../../../runtime/values/untyped.js";
import type * as Runtime from "../../../runtime/values/value.js";
import * as t from "../../plan/types.js";

function fromRuntimeType({ kind, fields, element, rowName }: Runtime.Type): t.PigType {
  if (kind === "tuple") return t.tupleType(fields ? fromRuntime(fields) : null);
  if (kind === "bag")
    return t.bagType(element?.fields ? fromRuntime(element.fields) : null, rowName);
  return kind === "map" ? t.mapType(element && fromRuntimeType(element)) : t[kind];
}

export function fromRuntime(schema: Runtime.Schema): t.Schema {
  return schema.map(([name, type]) => t.field(name, fromRuntimeType(type)));
}

function toRuntimeTuple({ fields }: t.TupleType): Runtime.Type<Runtime.Tuple> {
  return fields ? tuple(toRuntime(fields)) : looseTuple;
}

function toRuntimeType(type: t.PigType): Runtime.Type {
  if (type.kind === "tuple") return toRuntimeTuple(type);
  if (type.kind === "bag") return bag(toRuntimeTuple(type.row));
  return type.kind === "map" ? map(toRuntimeType(type.value)) : typeOfKind(type.kind);
}

export function toRuntime(schema: t.Schema): Runtime.Schema {
  return schema.map(({ name, type }) => [name, toRuntimeType(type)]);
}
