// Expressions as code. Null checks are collected as guards, so that `a + b * c` tests each name once.
import { isNullConstant } from "../plan/build.js";
import type {
  Aggregate,
  Argument,
  Call,
  Constant,
  Expression,
  Lambda,
  Let,
  Parameter,
  Prepared,
} from "../plan/expressions.js";
import { contains, isFixed } from "../plan/traverse.js";
import { isScalar } from "../plan/types.js";
import { type Block, codeOf, mayBeNull, NULL, type Value } from "./block.js";
import { choiceValue, conditionValue, orderingValue, testOf } from "./conditions.js";
import { calleeCode, templateCode } from "./module-scope.js";
import { arithmeticCode, castCode, castMayGiveNull } from "./operators.js";
import { literalCode, stringLiteral } from "./spelling.js";
import { testCode } from "./tests.js";

/** The runtime's signatures give these their exact type. Any other complex result is asserted. */
const PRECISELY_TYPED = /^(\w+Bag|lookUp|concatenate|fieldsFrom|tokenize|entriesOf|rowsOfUntyped)$/;
const OWN_BAG_OPERATORS = /^(filter|map|flatMap|expand|limit|sort|topOf|distinct)Bag$/;

const SYMBOL_NAMES = new Map([
  [" ", "space"],
  [",", "comma"],
  ["\t", "tab"],
  ["", "empty"],
  ["-", "dash"],
  ["/", "slash"],
]);

const computed = (code: string, guards: readonly string[] = [], nullable = false): Value => ({
  code,
  guards,
  nullable,
});
const simple = (code: string, narrow = false): Value => ({
  code,
  guards: [],
  nullable: false,
  simple: true,
  narrow,
});

export interface Operands {
  readonly values: readonly Value[];
  readonly guards: readonly string[];
}

/** Values for code that can't take null, with the names to test first. Null if one surely is. */
export function operandsOf(
  args: readonly Argument[],
  block: Block,
  acceptsNull: Call["acceptsNull"] = [],
): Operands | null {
  const guards = new Set<string>();
  const values: Value[] = [];
  for (const [i, argument] of args.entries()) {
    let value = valueOf(argument, block);
    if (argument.kind !== "prepared" && (acceptsNull === "all" || acceptsNull.includes(i))) {
      values.push(computed(codeOf(value)));
      continue;
    }
    if (value === NULL) return null;
    if (value.nullable && "type" in argument)
      value = block.named(nameFor(argument), value, argument.type);
    for (const guard of value.nullable ? [value.code] : value.guards) guards.add(guard);
    values.push(value);
  }
  return { values, guards: [...guards] };
}

const RESULT_NAMES = {
  "+": "sum",
  "-": "difference",
  "*": "product",
  "/": "quotient",
  "%": "remainder",
  negate: "negated",
};

function nameFor(value: Expression): string {
  if (value.kind === "member")
    return (
      (value.tuple.type.kind === "tuple" && value.tuple.type.fields?.[value.index].name) || "field"
    );
  if (value.kind === "cast" && value.operand.kind === "reference")
    return `${value.operand.variable.name}_${value.type.kind}`;
  if (value.kind === "call") return /^\w+$/.test(value.callee) ? `${value.callee}Result` : "result";
  if (value.kind === "arithmetic") return RESULT_NAMES[value.operator];
  if (value.kind === "aggregate") return value.operation === "count" ? "count" : "total";
  return value.type.kind === "boolean" ? "holds" : "value";
}

function strictly(
  args: readonly Argument[],
  block: Block,
  make: (codes: string[]) => { code: string; nullable: boolean },
  acceptsNull?: Call["acceptsNull"],
): Value {
  const operands = operandsOf(args, block, acceptsNull);
  return operands
    ? { ...make(operands.values.map(({ code }) => code)), guards: operands.guards }
    : NULL;
}

export function inline(argument: Argument, block: Block): string {
  return codeOf(valueOf(argument, block));
}

export function valueOf(argument: Argument, block: Block): Value {
  const { module } = block;
  switch (argument.kind) {
    case "constant":
      return constantValue(argument, block);
    case "reference":
      return block.valueOf(argument.variable);
    case "literal":
    case "descriptor":
    case "import":
      return simple(module.staticCode(argument));
    case "parameter":
      return parameterValue(argument, block);
    case "scalar":
      return block.valueOf(block.scope.scalar(argument.relation));
    case "tuple":
      return computed(`[${argument.items.map((item) => inline(item, block)).join(", ")}]`);
    case "bag": {
      const code = module.asType(
        `[${argument.rows.map((row) => inline(row, block)).join(", ")}]`,
        argument.type,
        false,
      );
      return isModuleConstant(argument) ? simple(module.constant("bag", code)) : computed(code);
    }
    case "member": {
      const { tuple, index } = argument;
      const only = tuple.kind === "reference" && block.valueOf(tuple.variable).only;
      if (only) return computed(only, [], true);
      const isLoose = tuple.type.kind === "tuple" && !tuple.type.fields;
      return strictly([tuple], block, ([code]) => ({
        code: isLoose ? `(${code}[${index}] ?? null)` : `${code}[${index}]`,
        nullable: true,
      }));
    }
    case "cast":
      return strictly([argument.operand], block, ([code]) => ({
        code: castCode(argument, code, module),
        nullable: castMayGiveNull(argument),
      }));
    case "arithmetic":
      return strictly(argument.operands, block, (codes) => arithmeticCode(argument, codes));
    case "call":
      return callValue(argument, block);
    case "prepared":
      return preparedValue(argument, block);
    case "let":
      return letValue(argument, block);
    case "lambda":
      return computed(lambdaCode(argument, block));
    case "aggregate":
      return aggregateValue(argument, block);
    case "choice":
      return choiceValue(argument, block);
    case "ordering":
      return orderingValue(argument, block);
    case "comparison":
    case "logic":
    case "not":
    case "isNull":
      return conditionValue(argument, block);
  }
}

function constantValue({ value, type }: Constant, { module }: Block): Value {
  if (value === null) return NULL;
  if (typeof value !== "string") return simple(literalCode(value), true);
  const make = type.kind === "bigdecimal" ? "decimal" : "text";
  return simple(
    module.constant(SYMBOL_NAMES.get(value) ?? value, `pig.${make}(${stringLiteral(value)})`),
  );
}

function parameterValue({ template, type }: Parameter, { scope }: Block): Value {
  const name = template.find((part) => typeof part !== "string")?.parameter ?? "";
  const number = `params.${type.kind === "long" ? "long" : "number"}(${stringLiteral(name)})`;
  scope.useParams();
  return simple(
    scope.beforeLoop(
      name,
      type.kind === "chararray" ? `pig.text(${templateCode(template)})` : number,
    ),
  );
}

function isModuleConstant(argument: Argument): boolean {
  return !contains(
    argument,
    ({ kind }) =>
      !["constant", "literal", "descriptor", "import", "prepared", "tuple", "bag"].includes(kind),
  );
}

function preparedValue(prepared: Prepared, block: Block): Value {
  const { callee } = prepared;
  const value = strictly(prepared.arguments, block, (codes) => ({
    code: `${calleeCode(callee)}(${codes.join(", ")})`,
    nullable: false,
  }));
  if (value === NULL) return NULL;
  if (isModuleConstant(prepared))
    return simple(block.module.constant(prepared.name ?? callee, value.code, prepared.hasState));
  const isSameForEveryRow =
    isFixed(prepared) &&
    !contains(prepared, ({ kind }) => kind === "arithmetic" || kind === "choice");
  return isSameForEveryRow ? simple(block.scope.beforeLoop(callee, value.code)) : value;
}

function callValue(call: Call, block: Block): Value {
  const { callee, type, nullable = false } = call;
  const args = call.arguments.map((argument, i) =>
    callee === "filterBag" && i === 1 ? { ...(argument as Lambda), isTest: true } : argument,
  );
  const make = (codes: string[]) => {
    if (call.intoSlot && !block.isInLambda) {
      const slot = block.module.constant(`${codes[0]} result`, "new pig.TextSlot()", true);
      return { code: `${calleeCode(call.intoSlot)}(${[slot, ...codes].join(", ")})`, nullable };
    }
    let code = `${calleeCode(callee)}(${codes.join(", ")})`;
    const isOwn = OWN_BAG_OPERATORS.test(callee);
    // A large bag makes its rows again for each reader, and they would differ.
    if (isOwn && contains(call, (part) => part.kind === "call" && Boolean(part.random)))
      code = `pig.settledBag(${code})`;
    const isTyped =
      isScalar(type) ||
      (PRECISELY_TYPED.test(callee) && (isOwn || !callee.endsWith("Bag")) && codes[0] !== "null");
    return { code: isTyped ? code : block.module.asType(code, type, nullable), nullable };
  };
  return strictly(args, block, make, call.acceptsNull);
}

function letValue({ variable, value, body, strict, type }: Let, block: Block): Value {
  const named = block.named(
    variable.name === "value" ? nameFor(value) : variable.name,
    valueOf(value, block),
    value.type,
  );
  if (strict && named === NULL) return NULL;
  if (!strict || !named.nullable) {
    block.define(variable, named);
    return valueOf(body, block);
  }
  const inner = block.child();
  inner.define(variable, { ...named, nullable: false });
  const result = valueOf(body, inner);
  if (result === NULL) return NULL;
  if (inner.lines.length === 0) return { ...result, guards: [named.code, ...result.guards] };
  const { module } = block;
  const name = block.names.take("result");
  block.add(`let ${name}${module.typed ? `: ${module.typeCode(type)} | null` : ""} = null;`);
  inner.add(`${name} = ${codeOf(result)};`);
  block.addBlock(`if (${named.code} !== null) {`, inner);
  return { code: name, guards: [], nullable: true, simple: true, narrow: true };
}

function lambdaCode(
  { parameters, body, isTest }: Lambda & { isTest?: boolean },
  outer: Block,
): string {
  const { module } = outer;
  const block = outer.lambda();
  const names = parameters.map((parameter) => {
    const name = block.names.take(parameter.name);
    const nullable = !parameter.neverNull;
    block.define(parameter, { code: name, guards: [], nullable, simple: true });
    return (
      name +
      (module.typed ? `: ${module.typeCode(parameter.type)}${nullable ? " | null" : ""}` : "")
    );
  });
  const value = isTest ? computed(testCode(testOf(body, true, block))) : valueOf(body, block);
  const annotated =
    module.typed &&
    !isTest &&
    (!isScalar(body.type) || body.type.kind === "long" || value.narrow || isNullConstant(body));
  const head = `(${names.join(", ")})${annotated ? `: ${module.typeCode(body.type)}${mayBeNull(value) ? " | null" : ""}` : ""} =>`;
  return block.lines.length === 0
    ? `${head} ${codeOf(value)}`
    : `${head} {\n${block.lines.join("\n")}\nreturn ${codeOf(value)};\n}`;
}

function aggregateValue({ bag, value, operation }: Aggregate, block: Block): Value {
  if (operation === "count" && value.body.kind === "constant" && value.body.value !== null) {
    return strictly([bag], block, ([code]) => ({ code: `${code}.length`, nullable: false }));
  }
  return strictly([bag, value], block, ([rows, lambda]) =>
    operation === "count"
      ? { code: `pig.countBag(${rows}, ${lambda})`, nullable: false }
      : {
          code: `pig.foldBag(${rows}, ${lambda}, ${block.module.combineCode(operation)})`,
          nullable: true,
        },
  );
}
