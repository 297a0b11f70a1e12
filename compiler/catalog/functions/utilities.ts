import { call, cast, coalesce, compare, constant, FALSE, logic } from "../../plan/build.js";
import { shared, tupleOf } from "../../plan/build.js";
import type { Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionDeclaration, FunctionFamily } from "../declaration.js";
import { DATAFU } from "../packages.js";
import { define } from "./bag-building.js";

const UTIL = `${DATAFU}.util`;
const VALUES = { parameters: ["any"], rest: "any" } as const;

function ofOneType(values: readonly Expression[], site: CallSite): Expression[] {
  const common = values
    .map((value) => value.type)
    .reduce(
      (a, b) =>
        t.commonType(a, b) ?? site.reject(`a ${a.kind} and a ${b.kind} can't be mixed here`),
    );
  return values.map((value) => cast(value, common));
}

const isTrue = (number: Expression) => compare("!=", number, constant(0, t.int));

function assertion(
  path: string,
  condition: t.PigType,
  holds: (value: Expression) => Expression,
): FunctionDeclaration {
  return define(
    path,
    `Fails the job, with a message if one is given, where its argument is ${condition.kind === "int" ? "0" : "false"} or null.`,
    { parameters: [condition], rest: t.chararray, returns: t.boolean },
    ([value, ...messages]) => {
      const message = coalesce([...messages, constant("its condition is false", t.chararray)]);
      return call("assert", [holds(value), message], t.boolean, { acceptsNull: [0], fails: true });
    },
  );
}

export const UTILITIES: FunctionFamily = {
  title: "Other functions",
  functions: [
    assertion("Assert", t.boolean, (value) => value),
    { ...assertion(`${UTIL}.AssertUDF`, t.int, isTrue), aliases: ["Assert"] },
    define(
      `${UTIL}.Coalesce`,
      "The first argument that isn't null.",
      { ...VALUES, returns: "any" },
      (values, site) => coalesce(ofOneType(values, site)),
    ),
    {
      ...define(
        `${UTIL}.InUDF`,
        "Whether the first argument equals any other. Null gives false.",
        { ...VALUES, returns: t.boolean },
        (values, site) => {
          const [first, ...others] = ofOneType(values, site);
          const tests = (value: Expression) => others.map((other) => compare("==", value, other));
          return coalesce([shared(first, (value) => logic("or", tests(value))), FALSE]);
        },
      ),
      aliases: ["In"],
    },
    define(
      `${UTIL}.BoolToInt`,
      "1 for true, and 0 for false or null.",
      { parameters: [t.boolean], returns: t.int },
      ([value]) => cast(coalesce([value, FALSE]), t.int),
    ),
    define(
      `${UTIL}.IntToBool`,
      "False for 0 or null, and otherwise true.",
      { parameters: [t.int], returns: t.boolean },
      ([value]) => coalesce([isTrue(value), FALSE]),
    ),
    define(
      `${UTIL}.TransposeTupleToBag`,
      "A tuple for each argument, with its name as `key` and its `value`.",
      { ...VALUES, returns: "bag" },
      (values, site) => {
        const rows = ofOneType(values, site).map((value, i) =>
          tupleOf([constant(site.names[i], t.chararray), value], ["key", "value"]),
        );
        return { kind: "bag", rows, type: { kind: "bag", row: rows[0].type } };
      },
    ),
    define(
      `${DATAFU}.geo.HaversineDistInMiles`,
      "The distance between two places, each a latitude and a longitude in degrees.",
      {
        parameters: [t.double, t.double, t.double, t.double],
        returns: t.double,
        resultName: "dist",
      },
      (degrees) => call("haversineMiles", degrees, t.double),
    ),
    define(
      `${DATAFU}.random.RandInt`,
      "A random int from the first argument to the second, both included.",
      { parameters: [t.int, t.int], returns: t.int, resultName: "rand" },
      (bounds) => call("randomInt", bounds, t.int, { random: true, fails: true }),
    ),
    define(
      `${DATAFU}.random.RandomUUID`,
      "A random UUID. It is not fit to be a secret.",
      { parameters: [], returns: t.chararray, resultName: "uuid" },
      () => call("randomUuid", [], t.chararray, { random: true }),
    ),
  ],
};

function refused([name, ...aliases]: string[], reason: string, hint: string): FunctionDeclaration {
  const summary = `Refused, because it ${reason}. Instead, ${hint}.`;
  const signature = { parameters: [], rest: "any", returns: "any" } as const;
  const refuse = (_: unknown, site: CallSite) =>
    site.reject(`this function ${reason}, which pigc can't do`, hint);
  return { ...define(name, summary, signature, refuse), aliases };
}

const USE_TYPESCRIPT = "write the function in TypeScript and REGISTER it";

export const REFUSED: FunctionFamily = {
  title: "Functions that need Java",
  functions: [
    refused(["HiveUDF", "HiveUDAF", "HiveUDTF"], "runs Hive's Java code", USE_TYPESCRIPT),
    refused(
      ["String", "Int", "Long", "Float", "Double"]
        .map((type) => `InvokeFor${type}`)
        .concat("InvokerGenerator"),
      "calls a Java method",
      USE_TYPESCRIPT,
    ),
  ],
};
