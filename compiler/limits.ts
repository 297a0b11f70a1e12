// The limits of a script, well above real use. docs/language.md states them.
import { reject } from "./diagnostics/diagnostic.js";
import type { Span } from "./diagnostics/span.js";
import { isScalar, type PigType } from "./plan/types.js";

const LIMITS = {
  characters: [16_000_000, "the script, with its parameters and macros expanded,", "characters"],
  statements: [50_000, "the script, with its macros expanded,", "statements"],
  calls: [64, "the nesting of macros and scripts", "levels"],
  nesting: [128, "the nesting of this statement", "levels"],
  terms: [10_000, "this sum or product", "terms"],
  fields: [20_000, "this row, with what is nested in it,", "fields"],
  inputs: [127, "this GROUP", "inputs"],
  groupings: [4096, "this CUBE", "groupings"],
} as const;

export function checkLimit(name: keyof typeof LIMITS, amount: number, span: Span | null): void {
  const [limit, what, unit] = LIMITS[name];
  if (amount > limit)
    reject("limit-exceeded", span, what, `${limit.toLocaleString("en-US")} ${unit}`);
}

const sizes = new WeakMap<PigType, { fields: number; depth: number }>();

function sizeOf(type: PigType): { fields: number; depth: number } {
  if (isScalar(type)) return { fields: 1, depth: 0 };
  let size = sizes.get(type);
  if (!size) {
    const inner =
      type.kind === "tuple"
        ? (type.fields ?? []).map((field) => field.type)
        : [type.kind === "bag" ? type.row : type.value];
    size = inner.map(sizeOf).reduce(
      (all, one) => ({
        fields: all.fields + one.fields,
        depth: Math.max(all.depth, one.depth + 1),
      }),
      { fields: 0, depth: 1 },
    );
    sizes.set(type, size);
  }
  return size;
}

/** Each statement can make a type deeper or double it, so a short script can make a huge one. */
export function checkType(type: PigType, span: Span): void {
  const { fields, depth } = sizeOf(type);
  checkLimit("fields", fields, span);
  checkLimit("nesting", depth, span);
}
