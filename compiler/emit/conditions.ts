// Comparisons, three-valued logic and choices.
import type {
  Argument,
  Choice,
  Comparison,
  Expression,
  Logic,
  Ordering,
} from "../plan/expressions.js";
import { childrenOf, contains } from "../plan/traverse.js";
import type { PigType } from "../plan/types.js";
import { type Block, codeOf, mayBeNull, NULL, type Value } from "./block.js";
import { castMayGiveNull } from "./operators.js";
import { operandsOf, valueOf } from "./expressions.js";
import {
  always,
  assume,
  combined,
  compares,
  holds,
  negated,
  present,
  type Test,
  testCode,
} from "./tests.js";

/** A longer chain of tests is written as several statements, which tools can parse without recursing. */
const LONGEST_CHAIN = 40;
/** More branches than this read better as statements. */
const LONGEST_CONDITIONAL = 3;

const ORDERED_NATIVELY = ["int", "long", "biginteger"];

/** Negative, zero or positive, for two values that aren't null. */
function orderCode(left: string, right: string, type: PigType, block: Block): string {
  if (type.kind === "chararray") return `pig.compareText(${left}, ${right})`;
  if (type.kind === "float" || type.kind === "double")
    return `pig.compareDoubles(${left}, ${right})`;
  if (ORDERED_NATIVELY.includes(type.kind)) return `pig.compareOrdered(${left}, ${right})`;
  return `${block.module.descriptor(type)}.compare(${left}, ${right})`;
}

/** A test for when neither side is null, and the names that might be. */
function comparisonTest(
  { operator, left, right }: Comparison,
  block: Block,
): [Test, readonly string[]] | null {
  const operands = operandsOf([left, right], block);
  if (!operands) return null;
  const {
    values: [a, b],
    guards,
  } = operands;
  const { type } = left;
  const symbol = operator === "==" ? "===" : operator === "!=" ? "!==" : operator;
  const equality = (test: Test) => (operator === "==" ? test : negated(test));
  const isEquality = operator === "==" || operator === "!=";
  if (type.kind === "chararray" && isEquality)
    return [equality(holds(`pig.sameText(${a.code}, ${b.code})`)), guards];
  const isNarrowed = (value: Value) => value.narrow || block.knows("compared", value.code);
  const isNative = ORDERED_NATIVELY.includes(type.kind);
  // Where TypeScript may know too much about the sides, `===` could be an error, and `Object.is` can't.
  const isRisky =
    isNarrowed(a) ||
    (isNarrowed(b) && (right.kind !== "constant" || typeof right.value === "bigint")) ||
    (type.kind === "long" && !a.simple && right.kind !== "constant");
  if (isEquality && (isNative ? isRisky : ["boolean", "float", "double"].includes(type.kind))) {
    return [equality(holds(`Object.is(${a.code}, ${b.code})`)), guards];
  }
  return [
    isNative
      ? compares(a.code, symbol, b.code)
      : compares(orderCode(a.code, b.code, type, block), symbol, "0"),
    guards,
  ];
}

/** A test that succeeds exactly if the condition is `wanted`, and so fails if it is null. */
export function testOf(condition: Expression, wanted: boolean, block: Block): Test {
  const as = (test: Test) => (wanted ? test : negated(test));
  switch (condition.kind) {
    case "constant":
      return always(condition.value === wanted);
    case "not":
      return testOf(condition.operand, !wanted, block);
    case "logic":
      return chained(
        (condition.operator === "and") === wanted ? "all" : "any",
        condition.operands,
        wanted,
        block,
      );
    case "isNull": {
      const { code, guards, nullable } = valueOf(condition.operand, block);
      return negated(
        code === "null"
          ? as(always(false))
          : as(combined("all", present(nullable ? [...guards, code] : guards))),
      );
    }
    case "comparison": {
      const [test, guards] = comparisonTest(condition, block) ?? [];
      return test && guards ? combined("all", [...present(guards), as(test)]) : always(false);
    }
    default: {
      const operands = operandsOf([condition], block);
      if (!operands) return always(false);
      const [{ code, narrow }] = operands.values;
      return combined("all", [
        ...present(operands.guards),
        as(holds(narrow ? `Boolean(${code})` : code)),
      ]);
    }
  }
}

/** Whether it surely needs no statement before it, and if so whether its code can be null. */
function inlineForm(part: Argument): "nullable" | "present" | undefined {
  // An operand that may be null gets a name first, unless it is one.
  const isOperand = (inner: Argument) =>
    inner.kind === "reference" || inlineForm(inner) === "present";
  const given = (parts: readonly Argument[], form: "nullable" | "present" = "present") =>
    parts.every(isOperand) ? form : undefined;
  switch (part.kind) {
    case "reference":
      return "nullable";
    case "constant":
    case "parameter":
    case "literal":
    case "descriptor":
      return "present";
    case "member":
      return given([part.tuple], "nullable");
    case "cast":
      return given([part.operand], castMayGiveNull(part) ? "nullable" : "present");
    case "arithmetic":
      return given(part.operands, "/%".includes(part.operator) ? "nullable" : "present");
    case "call":
      return given(part.arguments, part.nullable ? "nullable" : "present");
    case "prepared":
    case "comparison":
      return given(childrenOf(part));
    default:
      return undefined;
  }
}

/** Whether a test of it surely needs no statement before it. */
function isInline(condition: Expression): boolean {
  if (condition.kind === "not") return isInline(condition.operand);
  if (condition.kind === "isNull") return inlineForm(condition.operand) !== undefined;
  if (condition.kind === "logic")
    return condition.operands.length <= LONGEST_CHAIN && condition.operands.every(isInline);
  return condition.kind === "reference" || inlineForm(condition) === "present";
}

/** Each operand is computed only if those before it haven't decided. */
function chained(
  kind: "all" | "any",
  operands: readonly Expression[],
  wanted: boolean,
  block: Block,
): Test {
  // Only the first operand of a run may need statements.
  const runs: Expression[][] = [];
  for (const operand of operands) {
    const last = runs.at(-1);
    if (last && last.length < LONGEST_CHAIN && isInline(operand)) last.push(operand);
    else runs.push([operand]);
  }
  const testOfRun = (run: readonly Expression[], start: Block) => {
    let reached = start;
    const tests = run.map((operand) => {
      const test = testOf(operand, wanted, reached);
      if (reached === start) reached = start.child();
      assume(kind === "all" ? test : negated(test), reached);
      return test;
    });
    return combined(kind, tests);
  };
  const first = testOfRun(runs[0], block);
  if (runs.length === 1) return first;
  const result = block.names.take("holds");
  block.add(`let ${result} = ${testCode(first)};`);
  for (const run of runs.slice(1)) {
    const inner = block.child();
    inner.add(`${result} = ${testCode(testOfRun(run, inner))};`);
    block.addBlock(`if (${kind === "all" ? "" : "!"}${result}) {`, inner);
  }
  return holds(result);
}

function threeValued({ operator, operands }: Logic, block: Block): Value {
  // A few tests that cost nothing and can't fail needn't be lazy.
  const isCheap = (operand: Expression) =>
    !contains(operand, ({ kind }) => ["call", "cast", "scalar"].includes(kind));
  if (
    operands.length <= LONGEST_CONDITIONAL &&
    operands.slice(1).every((operand) => isInline(operand) && isCheap(operand))
  ) {
    const codes = operands.map((operand) => codeOf(valueOf(operand, block)));
    return {
      code: codes.reduce((a, b) => `pig.${operator}(${a}, ${b})`),
      guards: [],
      nullable: true,
    };
  }
  const result = block.names.take("holds");
  const [first, ...rest] = operands;
  block.add(
    `let ${result}${block.module.typeOnly(": boolean | null")} = ${codeOf(valueOf(first, block))};`,
  );
  for (const operand of rest) {
    const inner = block.child();
    inner.add(`${result} = pig.${operator}(${result}, ${codeOf(valueOf(operand, inner))});`);
    const opening = `if (${operator === "and" ? `${result} ?? true` : `!${result}`})`;
    if (inner.lines.length === 1) block.add(`${opening} ${inner.lines[0]}`);
    else block.addBlock(`${opening} {`, inner);
  }
  return { code: result, guards: [], nullable: true, simple: true };
}

function isNeverNull(condition: Expression, block: Block): boolean {
  const inner = (parts: readonly Expression[]) => parts.every((part) => isNeverNull(part, block));
  if (condition.kind === "logic") return inner(condition.operands);
  if (condition.kind === "not") return inner([condition.operand]);
  if (condition.kind === "comparison") return inner([condition.left, condition.right]);
  if (condition.kind === "reference") return !block.valueOf(condition.variable).nullable;
  return condition.kind === "isNull" || (condition.kind === "constant" && condition.value !== null);
}

/** A condition as true, false or null. */
export function conditionValue(condition: Expression, block: Block): Value {
  if (condition.kind === "logic" && !isNeverNull(condition, block))
    return threeValued(condition, block);
  if (condition.kind === "not" && !isNeverNull(condition, block)) {
    const operands = operandsOf([condition.operand], block);
    return operands
      ? { code: `(!${operands.values[0].code})`, guards: operands.guards, nullable: false }
      : NULL;
  }
  const [test, guards] =
    condition.kind === "comparison"
      ? (comparisonTest(condition, block) ?? [])
      : [testOf(condition, true, block), []];
  return test && guards ? { code: `(${testCode(test)})`, guards, nullable: false } : NULL;
}

/** A test of a condition, and the names that make it null. */
function decision(condition: Expression, block: Block): [Test, readonly string[]] | null {
  if (condition.kind === "comparison") return comparisonTest(condition, block);
  if (isNeverNull(condition, block)) return [testOf(condition, true, block), []];
  const operands = operandsOf([condition], block);
  return operands && [holds(operands.values[0].code), operands.guards];
}

interface Branch {
  /** What must run before the test. */
  readonly before: Block;
  /** Null for the last branch. */
  readonly test: Test | null;
  readonly body: Block;
  readonly value: Value;
}

export function choiceValue({ branches, otherwise, type }: Choice, block: Block): Value {
  const steps: Branch[] = [];
  let reached = block.child();
  const step = (test: Test | null, result: Expression | null) => {
    const body = reached.child();
    if (test) assume(test, body);
    steps.push({ before: reached, test, body, value: result ? valueOf(result, body) : NULL });
    reached = reached.successor(block);
    if (test) assume(negated(test), reached);
  };
  const allCanHold = branches.every(({ condition, result }) => {
    const [test, guards] = decision(condition, steps.length === 0 ? block : reached) ?? [];
    if (guards?.length) step(negated(combined("all", present(guards))), null);
    if (test) step(test, result);
    return test !== undefined;
  });
  step(null, allCanHold ? otherwise : null);
  if (steps.every(({ value }) => value === NULL)) return NULL;
  const nullable = steps.some(({ value }) => mayBeNull(value));
  const needsStatements = steps.some(
    ({ before, body }) => before.lines.length + body.lines.length > 0,
  );
  if (!needsStatements && steps.length <= LONGEST_CONDITIONAL + 1) {
    const code = steps
      .map(({ test, value }) => (test ? `${testCode(test)} ? ${codeOf(value)} : ` : codeOf(value)))
      .join("");
    const plain = { code: `(${code})`, guards: [], nullable, narrow: true };
    return type.kind === "tuple" ? block.named("choice", plain, type) : plain;
  }
  return choiceStatements(steps, nullable, type, block);
}

/** A labelled block keeps any number of branches at one depth. */
function choiceStatements(
  steps: readonly Branch[],
  nullable: boolean,
  type: PigType,
  block: Block,
): Value {
  const { module } = block;
  const name = block.names.take("choice");
  const inner = block.child();
  for (const { before, test, body, value } of steps) {
    inner.add(...before.lines);
    body.add(`${name} = ${codeOf(value)};`, ...(test ? [`break ${name};`] : []));
    if (test) inner.addBlock(`if (${testCode(test)}) {`, body);
    else inner.add(...body.lines);
  }
  block.add(
    `let ${name}${module.typed ? `: ${module.typeCode(type)}${nullable ? " | null" : ""}` : ""};`,
  );
  block.addBlock(`${name}: {`, inner);
  return {
    code: name,
    guards: [],
    nullable,
    simple: true,
    narrow: type.kind === "long" || type.kind === "boolean",
  };
}

export function orderingValue({ pairs }: Ordering, block: Block): Value {
  const parts = pairs.map((pair) => {
    const [left, right] = [pair.left, pair.right].map((side) => codeOf(valueOf(side, block)));
    const { type } = pair.left;
    if (type.kind === "chararray") return `pig.orderTexts(${left}, ${right})`;
    if (["int", "long", "float", "double"].includes(type.kind))
      return `pig.orderNumbers(${left}, ${right})`;
    return `pig.compareValues(${left}, ${right}, ${block.module.descriptor(type)})`;
  });
  return { code: `(${parts.join(" || ") || "0"})`, guards: [], nullable: false };
}
