// A field that a caller leaves out is null, so a misspelled one would be null too.
import { fail, quote } from "../errors.js";
import { propertyNames } from "../values/plain.js";
import type { Schema, Type } from "../values/value.js";

type NameCheck = (value: unknown) => void;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

function tupleCheck(fields: Schema): NameCheck {
  const names = propertyNames(fields.map(([name]) => name));
  const known = new Set(names);
  const inner = fields.map(([, type]) => nameCheckFor(type));
  return (row) => {
    if (!isObject(row) || row instanceof Date || row instanceof Uint8Array) return;
    const isArray = Array.isArray(row);
    inner.forEach((check, i) => check?.(Reflect.get(row, isArray ? i : names[i])));
    if (isArray || names.every((name) => name in row)) return;
    const stranger = Object.keys(row).find((key) => !known.has(key));
    if (stranger === undefined) return;
    const absent = names.filter((name) => !(name in row)).join(", ");
    fail(
      "bad-value",
      `the row has ${quote(stranger)}, which is no field, and lacks ${absent}`,
      "correct the name. If both are meant, give null for each field that is left out",
    );
  };
}

/** Refuses an object, at any depth, that both lacks a field and has a property that is none. */
export function nameCheckFor({ fields, element }: Type): NameCheck | undefined {
  if (fields) return tupleCheck(fields);
  const check = element && nameCheckFor(element);
  if (!check) return undefined;
  return (items) => {
    if (items instanceof Map || items instanceof Set) items.forEach((item) => check(item));
    else if (isObject(items)) Object.values(items).forEach((item) => check(item));
  };
}
