// Conditions as JavaScript tests. A test is kept as a tree until it is printed, so that it can be
// negated into something readable, and so that the code after it can use what it shows.
import type { Block } from "./block.js";

type Operator = "===" | "!==" | "<" | "<=" | ">" | ">=";

export type Test =
  | { readonly kind: "all" | "any"; readonly parts: readonly Test[] }
  | {
      readonly kind: "compare";
      readonly left: string;
      readonly operator: Operator;
      readonly right: string;
    }
  | { readonly kind: "holds"; readonly code: string; readonly negated: boolean };

const OPPOSITES = {
  "===": "!==",
  "!==": "===",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
} as const;

export function holds(code: string): Test {
  return { kind: "holds", code, negated: false };
}

/** Neither side may be NaN. */
export function compares(left: string, operator: Operator, right: string): Test {
  return { kind: "compare", left, operator, right };
}

/** A plain `true` or `false` would make TypeScript take the other branch for dead code. */
export function always(result: boolean): Test {
  return holds(`Boolean(${result})`);
}

export function combined(kind: "all" | "any", tests: readonly Test[]): Test {
  const parts = tests.flatMap((test) => (test.kind === kind ? test.parts : [test]));
  return parts.length === 1
    ? parts[0]
    : parts.length === 0
      ? always(kind === "all")
      : { kind, parts };
}

export function present(names: readonly string[]): Test[] {
  return names.map((name) => compares(name, "!==", "null"));
}

export function negated(test: Test): Test {
  if (test.kind === "holds") return { ...test, negated: !test.negated };
  if (test.kind === "compare") return { ...test, operator: OPPOSITES[test.operator] };
  return { kind: test.kind === "all" ? "any" : "all", parts: test.parts.map(negated) };
}

export function testCode(test: Test): string {
  if (test.kind === "holds") return `${test.negated ? "!" : ""}${test.code}`;
  if (test.kind === "compare") return `(${test.left} ${test.operator} ${test.right})`;
  return `(${test.parts.map(testCode).join(test.kind === "all" ? " && " : " || ")})`;
}

/** Tells a block that a test has succeeded. */
export function assume(test: Test, block: Block, isCertain = true): void {
  if (test.kind === "all" || test.kind === "any") {
    for (const part of test.parts) assume(part, block, isCertain && test.kind === "all");
  } else if (test.kind === "compare" && test.right === "null") {
    if (isCertain && test.operator === "!==") block.learn("present", test.left);
  } else if (test.kind === "compare" && test.operator === "===") {
    for (const side of [test.left, test.right]) block.learn("compared", side);
  }
}
