// The limits of a script, well above real use. docs/language.md states them.
import { reject } from "./diagnostics/diagnostic.js";
import type { Span } from "./diagnostics/span.js";

const LIMITS = {
  characters: [16_000_000, "the script, with its parameters and macros expanded,", "characters"],
  statements: [50_000, "the script, with its macros expanded,", "statements"],
  calls: [64, "the nesting of macros and scripts", "levels"],
  nesting: [128, "the nesting of this statement", "levels"],
  terms: [10_000, "this sum or product", "terms"],
  fields: [20_000, "this row", "fields"],
  groupings: [4096, "this CUBE", "groupings"],
} as const;

export function checkLimit(name: keyof typeof LIMITS, amount: number, span: Span | null): void {
  const [limit, what, unit] = LIMITS[name];
  if (amount > limit)
    reject("limit-exceeded", span, what, `${limit.toLocaleString("en-US")} ${unit}`);
}
