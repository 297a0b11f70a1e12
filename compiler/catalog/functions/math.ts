import { call, coalesce, literal, prepared, shared } from "../../plan/build.js";
import type { Callee, Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionDeclaration, FunctionFamily, Overload } from "../declaration.js";
import { PIGGYBANK } from "../packages.js";

const PIGGYBANK_MATH = `${PIGGYBANK}.math`;

/** The names that Pig gives to the forms for one type, such as `IntAbs`. */
function typedNames(suffix: string, types = ["Float", "Double"]): string[] {
  return types.map((type) => type + suffix);
}

const PRIMITIVES = ["Int", "Long", "Float", "Double"];

function direct(runtime: Callee, returns: t.PigType, ...parameters: t.PigType[]): Overload {
  return { parameters, returns, runtime };
}

function ofDoubles(name: string, runtime: Callee, summary: string, count = 1): FunctionDeclaration {
  const parameters = Array.from({ length: count }, () => t.double);
  return { name, summary, overloads: [direct(runtime, t.double, ...parameters)] };
}

/** Piggybank has a copy of most built-in functions on numbers. */
function alsoInPiggybank(declaration: FunctionDeclaration): FunctionDeclaration {
  const { name, aliases = [] } = declaration;
  const copies = [name, ...aliases].map((short) => `${PIGGYBANK_MATH}.${short}`);
  return { ...declaration, aliases: [...aliases, ...copies] };
}

function unchanged(type: t.PigType): Overload {
  return { parameters: [type], returns: type, build: (site) => site.arguments[0] };
}

function roundingTo(type: t.PigType, runtime: Callee): Overload[] {
  return [direct(runtime, type, type, t.int), direct(runtime, type, type, t.int, t.int)].map(
    (overload) => ({ ...overload, fails: overload.parameters.length === 3 }),
  );
}

function random(site: CallSite): Expression {
  const seed = site.options.at(0);
  if (seed === undefined) return call("random", [], t.double, { random: true });
  if (!/^[+-]?\d+$/.test(seed)) site.reject("the seed of RANDOM must be a whole number");
  const generator = { ...prepared("seededRandom", literal(BigInt(seed))), hasState: true };
  return call("nextRandom", [generator], t.double, { random: true });
}

const BUILT_IN: readonly FunctionDeclaration[] = [
  {
    name: "ABS",
    aliases: typedNames("Abs", [...PRIMITIVES, "BigInteger", "BigDecimal"]),
    summary: "The absolute value.",
    overloads: [
      direct("Math.abs", t.double, t.double),
      direct("Math.abs", t.float, t.float),
      direct("absoluteInt", t.int, t.int),
      direct("absoluteLong", t.long, t.long),
      direct("absoluteBigInteger", t.biginteger, t.biginteger),
      direct("absoluteDecimal", t.bigdecimal, t.bigdecimal),
    ],
  },
  ofDoubles("CEIL", "Math.ceil", "Rounds up to a whole number."),
  ofDoubles("FLOOR", "Math.floor", "Rounds down to a whole number."),
  {
    name: "ROUND",
    aliases: typedNames("Round"),
    summary: "The nearest whole number. A half goes up, so -2.5 gives -2.",
    overloads: [
      direct("roundDouble", t.long, t.double),
      direct("roundFloat", t.int, t.float),
      unchanged(t.int),
      unchanged(t.long),
    ],
  },
  ofDoubles("SQRT", "Math.sqrt", "The square root."),
  ofDoubles("CBRT", "Math.cbrt", "The cube root."),
  ofDoubles("EXP", "Math.exp", "Euler's number to a power."),
  ofDoubles("LOG", "Math.log", "The natural logarithm."),
  ofDoubles("LOG10", "Math.log10", "The logarithm to base 10."),
  ofDoubles("SIN", "Math.sin", "The sine of an angle in radians."),
  ofDoubles("COS", "Math.cos", "The cosine of an angle in radians."),
  ofDoubles("TAN", "Math.tan", "The tangent of an angle in radians."),
  ofDoubles("ASIN", "Math.asin", "The arc sine, in radians."),
  ofDoubles("ACOS", "Math.acos", "The arc cosine, in radians."),
  ofDoubles("ATAN", "Math.atan", "The arc tangent, in radians."),
  ofDoubles("SINH", "Math.sinh", "The hyperbolic sine."),
  ofDoubles("COSH", "Math.cosh", "The hyperbolic cosine."),
  ofDoubles("TANH", "Math.tanh", "The hyperbolic tangent."),
  {
    name: "RANDOM",
    summary: "A random number from 0 up to 1. DEFINE may give a seed, as in `RANDOM('42')`.",
    overloads: [{ parameters: [], returns: t.double, build: random }],
  },
];

export const MATH: FunctionFamily = {
  title: "Math",
  functions: [
    ...BUILT_IN.map(alsoInPiggybank),
    {
      name: "ROUND_TO",
      aliases: typedNames("RoundTo"),
      summary:
        "Rounds to so many digits after the point. The modes are 0 away from zero, 1 towards zero, 2 ceiling, 3 floor, 4 half up, 5 half down, 6 half even (the default) and 7, which fails if rounding is needed.",
      overloads: [...roundingTo(t.double, "roundTo"), ...roundingTo(t.float, "roundFloatTo")],
    },
  ],
};

function ofTwoNumbers(build: (a: Expression, b: Expression) => Expression): Overload[] {
  return [t.double, t.float, t.int, t.long].map((type) => ({
    parameters: [type, type],
    returns: type,
    build: ({ arguments: [a, b] }) => build(a, b),
  }));
}

function pick(pair: readonly Expression[], ofLongs: Callee, ofOthers: Callee): Expression {
  const { type } = pair[0];
  return call(type.kind === "long" ? ofLongs : ofOthers, pair, type);
}

/** The runtime function is told whether it has a float or a double. */
function byWidth(
  runtime: Callee,
  returns?: t.PigType,
  ...moreParameters: t.PigType[]
): readonly Overload[] {
  return [t.double, t.float].map((type) => ({
    parameters: [type, ...moreParameters],
    returns: returns ?? type,
    build: (site) => call(runtime, [...site.arguments, literal(type.kind)], returns ?? type),
  }));
}

const ONLY_IN_PIGGYBANK: readonly FunctionDeclaration[] = [
  ofDoubles("POW", "Math.pow", "The first number to the power of the second.", 2),
  {
    name: "MAX",
    aliases: typedNames("Max", PRIMITIVES),
    summary: "The larger of two numbers. If one is null, the other.",
    overloads: ofTwoNumbers((first, second) =>
      shared(first, (a) =>
        shared(second, (b) => coalesce([pick([a, b], "larger", "Math.max"), a, b])),
      ),
    ),
  },
  {
    name: "MIN",
    aliases: typedNames("Min", PRIMITIVES),
    summary: "The smaller of two numbers. If one is null, null.",
    overloads: ofTwoNumbers((a, b) => pick([a, b], "smaller", "Math.min")),
  },
  {
    name: "SIGNUM",
    aliases: typedNames("Signum"),
    summary: "-1, 0 or 1, by the sign.",
    overloads: [t.double, t.float].map((type) => direct("Math.sign", type, type)),
  },
  ofDoubles("RINT", "roundToEven", "The nearest whole number. A half goes to the even one."),
  ofDoubles("HYPOT", "Math.hypot", "The distance of a point from the origin.", 2),
  ofDoubles("ATAN2", "Math.atan2", "The angle of a point given as y and x, in radians.", 2),
  ofDoubles("EXPM1", "Math.expm1", "`EXP(x) - 1`, precise for a small x."),
  ofDoubles("LOG1P", "Math.log1p", "`LOG(1 + x)`, precise for a small x."),
  ofDoubles("toDegrees", "toDegrees", "Converts radians to degrees."),
  ofDoubles("toRadians", "toRadians", "Converts degrees to radians."),
  ofDoubles("IEEEremainder", "ieeeRemainder", "What is left after the nearest multiple.", 2),
  {
    name: "copySign",
    aliases: typedNames("CopySign"),
    summary: "The first number with the sign of the second.",
    overloads: [t.double, t.float].map((type) => direct("copySign", type, type, type)),
  },
  {
    name: "SCALB",
    summary: "Multiplies by a power of two.",
    overloads: [direct("scaleByPowerOfTwo", t.double, t.double, t.int)],
  },
  {
    name: "getExponent",
    aliases: typedNames("GetExponent"),
    summary: "The binary exponent.",
    overloads: byWidth("exponentOf", t.int),
  },
  {
    name: "ULP",
    aliases: typedNames("Ulp"),
    summary: "The gap to the next number away from zero.",
    overloads: byWidth("unitInLastPlace"),
  },
  {
    name: "NEXTUP",
    aliases: typedNames("Nextup"),
    summary: "The next larger number.",
    overloads: byWidth("nextUp"),
  },
  {
    name: "nextAfter",
    aliases: typedNames("NextAfter"),
    summary: "The next number in the direction of the second.",
    overloads: byWidth("nextAfter", undefined, t.double),
  },
];

function textTest(name: string, runtime: Callee, spelling: string): FunctionDeclaration {
  return {
    name,
    package: PIGGYBANK,
    summary: `Whether a text is ${spelling}. Null gives false.`,
    overloads: [
      { parameters: [{ accepts: t.chararray, nullable: true }], returns: t.boolean, runtime },
    ],
  };
}

export const PIGGYBANK_NUMBERS: FunctionFamily = {
  title: "Piggybank: math",
  functions: [
    ...ONLY_IN_PIGGYBANK.map((declaration) => ({ ...declaration, package: PIGGYBANK_MATH })),
    textTest("IsNumeric", "isNumeric", "digits, perhaps with a minus and a fraction"),
    textTest("IsInt", "isInt", "a whole number that fits an int"),
    textTest("IsLong", "isLong", "a whole number that fits a long"),
    textTest("IsFloat", "isDouble", "a number in any form that Java reads"),
    textTest("IsDouble", "isDouble", "a number in any form that Java reads"),
  ],
};
