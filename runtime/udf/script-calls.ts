// What functions in JavaScript and Python share. They declare a schema that nothing holds them to.
import { fail, quote } from "../errors.js";
import { text } from "../values/byte-writer.js";
import { cast } from "../values/cast.js";
import { toText } from "../values/cast-text.js";
import type { PigMap } from "../values/pig-map.js";
import { fromPlain } from "../values/plain.js";
import { bytearray, fieldType, looseTuple } from "../values/untyped.js";
import type { Bag, LooseTuple, Tuple, Type, Untyped, Value } from "../values/value.js";
import { Typed } from "../values/value.js";

export type ScriptFunction<Result> = (args: Tuple) => Result | null;

export function callWithRow<Result>(call: ScriptFunction<Result>, args: Tuple): Result | null {
  return call(args);
}

type Entries = PigMap<Untyped | null>;

function refuse(value: Untyped, declared: string): never {
  const shown = quote(toText(value, bytearray).toString());
  return fail(
    "bad-value",
    `its result ${shown} doesn't fit ${declared}`,
    "correct its outputSchema",
  );
}

/** A map fills a tuple by name, and any other single value fills its first field. */
function asTuple(value: Untyped | null, type: Type): Tuple {
  const { fields } = type;
  const kind = value instanceof Typed && value.type.kind;
  let items: LooseTuple = kind === "tuple" ? ((value as Typed).value as LooseTuple) : [value];
  if (!fields) return items;
  if (kind === "map")
    items = fields.map(([name]) => ((value as Typed).value as Entries).get(text(name ?? "")));
  if (value && items.length > fields.length) refuse(value, `a tuple of ${fields.length}`);
  return fields.map((_, i) => asDeclared(items[i] ?? null, fieldType(type, i)));
}

/** Converts a result to its declared type. What would lose digits or fields is an error. */
export function asDeclared(value: Untyped | null, type: Type): Value {
  if (value === null || type.kind === "bytearray") return value;
  if (type.kind === "tuple") return asTuple(value, type);
  if (!(value instanceof Typed)) return cast(value, bytearray, type);
  const element = type.element ?? bytearray;
  const { kind } = value.type;
  if (type.kind === "bag" && kind === "bag")
    return Array.from(value.value as Bag, (row) => asTuple(new Typed(looseTuple, row), element));
  if (type.kind === "bag" && kind === "tuple")
    return (value.value as LooseTuple).map((item) => asTuple(item, element));
  if (type.kind === "map" && kind === "map")
    return (value.value as Entries).withValues((entry) => asDeclared(entry, element));
  const isNumber = typeof value.value === "number" || typeof value.value === "bigint";
  const isWhole = type.kind === "int" || type.kind === "long" || type.kind === "biginteger";
  return isNumber && isWhole ? fromPlain(value.value, type) : cast(value, bytearray, type);
}
