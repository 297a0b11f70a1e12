// The items of GENERATE, with FLATTEN and AS. They mean the same at the top level and in a block.
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { asProjection, call, member } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import { substituted } from "../plan/traverse.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import { checkedCast, declaredType } from "./conversions.js";
import { analyzeExpression, analyzeList, type Scope } from "./expressions.js";
import { allFields, type Named, prefixed, rowOf, shownFields } from "./fields.js";

/** Takes what a GENERATE does, in order. */
export interface RowBuilder {
  /** Gives something that stands for the value and costs nothing. */
  define(name: string | null, value: Expression): Expression;
  /** Repeats the row for each tuple of a bag, and gives that tuple. */
  expand(name: string | null, bag: Expression): Expression;
}

function expanded(value: Expression, name: string | null, builder: RowBuilder): Expression {
  const { bag = value, lambda } = asProjection(value) ?? {};
  const wish = bag.kind === "reference" ? bag.variable.name : name;
  const row = builder.expand(wish && `${wish}Row`, bag);
  return lambda
    ? {
        ...substituted(lambda.body, new Map([[lambda.parameters[0], row]])),
        type: (value.type as t.BagType).row,
      }
    : row;
}

/** The fields that FLATTEN makes of a value. */
function flattened({ value, name }: Named, { as }: Tree.Generated, builder: RowBuilder): Named[] {
  const { type } = value;
  if (type.kind === "tuple") return prefixed(name, allFields(value));
  if (type.kind === "bag") return prefixed(name, allFields(expanded(value, name, builder)));
  if (type.kind === "map") {
    const entries = t.bagType([t.field("key", t.chararray), t.field("value", type.value)]);
    return prefixed(name, allFields(builder.expand(null, call("entriesOf", [value], entries))));
  }
  if (type.kind !== "bytearray" || name === "group") return [{ value, name }];
  const row = builder.expand(null, call("rowsOfUntyped", [value], t.looseBag));
  if ((as?.fields.length ?? 1) > 1) return allFields(row);
  return [{ value: call("onlyField", [row], t.bytearray, { nullable: true, warns: true }), name }];
}

export function declared(fields: readonly Named[], as: Tree.Declaration | undefined): Named[] {
  if (!as) return [...fields];
  const [first] = fields;
  // Names give a schema to fields that had none.
  const given =
    fields.length === 1 && first.spread
      ? as.fields.map((_, i) => ({ value: member(first.value, i), name: null }))
      : fields;
  if (given.length !== as.fields.length) {
    const schema = given.map(({ name, value }) => t.field(name, value.type));
    reject("name-count", as.span, as.fields.length, given.length, shownFields(schema));
  }
  return given.map(({ value, name }, i) => ({
    value: checkedCast(value, declaredType(value.type, as.fields[i].type), as.span),
    name: as.fields[i].name ?? name,
  }));
}

function checkNames(fields: readonly Named[], spans: readonly Span[]): void {
  const names = new Set<string>();
  for (const [i, { name, borrowed }] of fields.entries()) {
    if (name === null || borrowed) continue;
    if (names.has(name)) reject("duplicate-field", spans[i], name);
    names.add(name);
  }
}

/** Gives the new row. */
export function generate(
  items: readonly Tree.Generated[],
  scope: Scope,
  builder: RowBuilder,
): Expression {
  const settled = (field: Named): Named => ({
    ...field,
    value: builder.define(field.name, field.value),
  });
  // Whatever doesn't depend on a FLATTEN is computed before the first, and so once for each input row.
  const values = scope.analysis.diagnostics.each(items, ({ value, as }) => {
    if (value.kind !== "flatten")
      return declared(
        analyzeList([value], scope).map((field) => (field.spread ? settled(field) : field)),
        as,
      ).map(settled);
    const operand = analyzeExpression(value.operand, scope);
    const isOnlyBag =
      operand.value.type.kind === "bag" &&
      items.filter((item) => item.value.kind === "flatten").length === 1;
    return [isOnlyBag ? operand : settled(operand)];
  });
  const lists = items.map((item, i) =>
    item.value.kind === "flatten"
      ? declared(flattened(values[i][0], item, builder), item.as).map(settled)
      : values[i],
  );
  const fields = lists.flat();
  checkNames(
    fields,
    lists.flatMap((list, i) => list.map(() => items[i].as?.span ?? items[i].value.span)),
  );
  const row = rowOf(fields);
  return row.kind === "tuple" ? row : builder.define("row", row);
}
