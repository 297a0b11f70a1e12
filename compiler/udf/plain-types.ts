// What a TypeScript type means in Pig. docs/user-functions.md has the table.
import type { Node, Type } from "ts-morph";
import type { Shape } from "../../runtime/udf/shapes.js";
import * as t from "../plan/types.js";

/** A TypeScript type, as its Pig type and the form that its values have. */
export interface PlainType extends Shape {
  readonly type: t.PigType;
  /** Whether it takes any value, as `unknown` does. */
  readonly isOpen?: boolean;
  readonly parts?: readonly PlainType[];
}

export interface TypeContext {
  /** The declaration that the type belongs to. */
  readonly node: Node;
  /** Whether its values come from the user's code, and don't go to it. */
  readonly isResult: boolean;
  refuse(reason: string, hint?: string): never;
}

const DEEPEST = 16;
const OPEN: PlainType = { type: t.bytearray, isOpen: true, ifNull: "null" };
const CLASSES = new Map<string | undefined, t.PigType>([
  ["Date", t.datetime],
  ["Uint8Array", t.bytearray],
]);
const ITERABLE_RESULTS = ["Generator", "IterableIterator", "Set", "ReadonlySet"];

export function shapeOf({ form, ifNull, parts }: PlainType): Shape {
  return { form, ifNull, parts: parts?.map(shapeOf) };
}

function primitiveOf(type: Type, node: Node): t.PigType | undefined {
  if (type.isIntersection()) {
    const marked = type
      .getProperty("pigType")
      ?.getTypeAtLocation(node)
      .getNonNullableType()
      .getLiteralValue();
    const [base] = type.getIntersectionTypes().flatMap((part) => primitiveOf(part, node) ?? []);
    return t.SCALAR_TYPES.find(({ kind }) => kind === marked) ?? base;
  }
  if (type.isString() || type.isStringLiteral() || type.isTemplateLiteral()) return t.chararray;
  if (type.isNumber() || type.isNumberLiteral()) return t.double;
  if (type.isBigInt() || type.isBigIntLiteral()) return t.long;
  return type.isBoolean() || type.isBooleanLiteral() ? t.boolean : undefined;
}

/** The row of a bag whose elements have this type. */
export function rowFor(element: PlainType): PlainType {
  if (element.type.kind === "tuple" || element.isOpen) return element;
  return { type: t.tupleType([t.field(null, element.type)]), form: "field", parts: [element] };
}

class TypeReader {
  private depth = 0;

  constructor(private readonly context: TypeContext) {}

  private refuse(type: Type, hint?: string): never {
    return this.context.refuse(`Pig has no type for \`${type.getText(this.context.node)}\``, hint);
  }

  read(type: Type): PlainType {
    if (type.isAny() && (this.context.isResult || type.getAliasSymbol()))
      return this.refuse(
        type,
        "write out the type, with names that the file imports. Bytes are a Uint8Array",
      );
    const members = type.isUnion() ? type.getUnionTypes() : [type];
    const present = members.filter((member) => !member.isNull() && !member.isUndefined());
    const isPlain = present.some(
      (member) => member.getArrayElementType()?.getAliasSymbol()?.getName() === "Plain",
    );
    if (type.isAny() || type.isUnknown() || (isPlain && present.length > 1)) return OPEN;
    if (++this.depth > DEEPEST) this.refuse(type, "a type can't contain itself");
    const choices = present.map((member) => this.readPresent(member));
    this.depth--;
    // Of an `Int` and another number, the wider type holds both.
    const [first] = choices.toSorted((a, b) => t.numberRank(b.type) - t.numberRank(a.type));
    const spelled = ({ type }: PlainType) =>
      t.describeType(type).replace(/^(int|float)$/, "double");
    if (choices.length === 0 || choices.some((choice) => spelled(choice) !== spelled(first)))
      this.refuse(type, "give it one type, or `unknown` for a field without one");
    if (present.length === members.length) return first;
    return { ...first, ifNull: members.some((member) => member.isNull()) ? "null" : "undefined" };
  }

  private readPresent(type: Type): PlainType {
    const { node, isResult } = this.context;
    const name = type.getSymbol()?.getName();
    const scalar = primitiveOf(type, node) ?? CLASSES.get(name);
    if (scalar) return { type: scalar };
    const [first, second] = type.getTypeArguments();
    if (type.isTuple())
      return this.tuple(
        "tuple",
        type.getTupleElements().map((item) => [null, item]),
      );
    if (type.isArray() || (isResult && ITERABLE_RESULTS.includes(name ?? "")))
      return this.bag("array", first, type);
    if (name === "Iterable") return this.bag("iterable", first, type);
    if ((name === "Map" || name === "ReadonlyMap") && first.isString())
      return this.map("map", second);
    if (name === "Promise")
      this.refuse(type, "a function can't be async: it is called in the middle of a loop");
    const values = type.getStringIndexType();
    if (values) return this.map("record", values);
    const properties = type
      .getProperties()
      .map((property) => [property.getName(), property.getTypeAtLocation(node)] as const);
    const isData =
      properties.length > 0 &&
      properties.every(([, value]) => value.getCallSignatures().length === 0);
    return isData ? this.tuple("object", properties) : this.refuse(type);
  }

  private tuple(
    form: "tuple" | "object",
    fields: readonly (readonly [string | null, Type])[],
  ): PlainType {
    const parts = fields.map(([, type]) => this.read(type));
    return {
      type: t.tupleType(parts.map(({ type }, i) => t.field(fields[i][0], type))),
      form,
      parts,
    };
  }

  private bag(form: "array" | "iterable", elements: Type, whole: Type): PlainType {
    const element = this.read(elements);
    if (element.isOpen && element.type.kind === "bytearray" && form === "array")
      return { type: t.looseTuple, isOpen: true };
    if (this.context.isResult && !t.isScalar(element.type) && element.type.kind !== "tuple")
      this.refuse(whole, "a bag's rows are tuples: put each element in an object");
    const row = rowFor(element);
    return {
      type: { kind: "bag", row: row.type.kind === "tuple" ? row.type : t.looseTuple },
      form,
      parts: [row],
    };
  }

  private map(form: "record" | "map", values: Type): PlainType {
    const value = this.read(values);
    return { type: t.mapType(value.type), form, parts: [value] };
  }
}

export function plainTypeOf(type: Type, context: TypeContext): PlainType {
  return new TypeReader(context).read(type);
}
