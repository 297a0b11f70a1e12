import { unescaped } from "../../runtime/index.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { constant } from "../plan/build.js";
import type { Constant, Template } from "../plan/expressions.js";
import * as types from "../plan/types.js";
import { templateOf } from "../preprocess/parameters.js";
import type { Brackets, Expression } from "./tree.js";

/** The value of a number as it was written, with its minus if it has one. */
export function numberConstant(spelling: string, span: Span): Constant {
  const [, digits, letters] = /^(.*?)(bi|bd|l|f|)$/i.exec(spelling) ?? [];
  const suffix = letters.toLowerCase();
  const whole = /^-?\d+$/.test(digits) ? BigInt(digits) : null;
  if (suffix === "bd") return constant(digits, types.bigdecimal);
  if (suffix === "f") return constant(Math.fround(Number(digits)), types.float);
  if (whole === null) {
    if (suffix) reject("syntax", span, `a whole number before \`${letters}\``, `\`${digits}\``);
    return constant(Number(digits), types.double);
  }
  if (suffix === "bi") return constant(whole, types.biginteger);
  if (whole !== BigInt.asIntN(64, whole))
    reject("number-out-of-range", span, digits, "a long", "BI");
  if (suffix === "l")
    return constant(Number.isSafeInteger(Number(whole)) ? Number(whole) : whole, types.long);
  if (whole !== BigInt.asIntN(32, whole))
    reject("number-out-of-range", span, digits, "an int", "L");
  return constant(Number(whole), types.int);
}

/** The text between quotes, with its escapes read. */
export function stringValue(inner: string, span: Span): Template {
  for (const [escape, known] of inner.matchAll(/\\(?:(u[\da-fA-F]{4}|[tnrbf\\'"\0])|[^])/g)) {
    if (!known) reject("unknown-escape", span, escape);
  }
  return templateOf(inner).map((part) => (typeof part === "string" ? unescaped(part) : part));
}

/** The entries of `['a'#1]` have been read as lookups in strings, which nothing else can be. */
export function bracketed(
  bracket: Brackets["bracket"],
  items: Expression[],
  span: Brackets["span"],
): Expression {
  if (bracket === "(" && items.length === 1 && items[0].kind === "case")
    return { ...items[0], unbracketed: false };
  const entries = items.flatMap((item) =>
    item.kind === "lookup" && item.operand.kind === "string" ? [item.operand, item.key] : [],
  );
  if (bracket === "[" && entries.length === 2 * items.length) return { kind: "map", entries, span };
  return { kind: "brackets", bracket, items, span };
}
