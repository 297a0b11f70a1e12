// Calls of functions that are written in TypeScript.
import { locate } from "../errors.js";
import { textOfString, type TextSlot } from "../values/strings.js";
import type { Text } from "../values/text.js";
import { fieldType } from "../values/untyped.js";
import type { Tuple, Type, Value } from "../values/value.js";
import { type Named, userFailure } from "./failures.js";
import { converterFor, resultConverterFor, type Shape } from "./shapes.js";

/** A function in TypeScript, with its conversions. It leaves a string for its caller to make a text of. */
export type UserFunction<Result> = (...args: Value[]) => Result | string | null;

export function callFunction<Result>(call: UserFunction<Result>, ...args: Value[]): Result | null {
  const result = call(...args);
  return typeof result === "string" ? (textOfString(result) as Result) : result;
}

/** The same without a copy. The text lasts until the slot is next used. */
export function callForText(
  slot: TextSlot,
  call: UserFunction<Text>,
  ...args: Value[]
): Text | null {
  const result = call(...args);
  return typeof result === "string" ? slot.textOf(result) : result;
}

/** How to use an export of a user's module. */
export interface Usage extends Named {
  /** If given, the export is a function that makes the implementation from these. */
  readonly options?: readonly unknown[];
  /** If given, the implementation is an object, and this is what to call. */
  readonly method?: string;
  /** One for each argument. */
  readonly shapes?: readonly Shape[];
}

type Callable = (...args: unknown[]) => unknown;

/** Runs the user's factory, if there is one. */
export function implementationOf(exported: unknown, usage: Usage): Callable {
  const { options, method } = usage;
  try {
    const made = options ? (exported as Callable)(...options) : exported;
    return method ? (made as Record<string, Callable>)[method].bind(made) : (made as Callable);
  } catch (error) {
    throw userFailure(error, usage, options ?? []);
  }
}

export function userFunction<Result extends NonNullable<Value>>(
  exported: unknown,
  usage: Usage,
  takes: Type<Tuple>,
  gives: Type<Result>,
): UserFunction<Result> {
  const converters = (takes.fields ?? []).map((_, i) =>
    converterFor(usage.shapes?.[i] ?? {}, fieldType(takes, i), `argument ${i + 1}`),
  );
  const { length } = converters;
  const [first, second, third, fourth] = converters;
  const convert = resultConverterFor(gives) as (plain: unknown) => Result | null;
  const givesText = gives.kind === "chararray";
  const result = (plain: unknown) =>
    givesText && typeof plain === "string" ? plain : convert(plain);
  let mayEcho = givesText && fieldType(takes, 0).kind === "chararray";
  /** A function that cleans a text often gives it back as it was, which then needs no encoding. */
  const isEcho = (plain: unknown, given: unknown) => {
    if (typeof plain !== "string" || typeof given !== "string" || plain.length !== given.length)
      return false;
    // V8 is slow to find that two strings of one length differ, so that happens only once.
    return (mayEcho = plain === given);
  };
  let implementation: Callable | undefined;
  // The two forms differ only in that the first makes no array, which halves the cost of a call.
  if (length >= 1 && length <= 4) {
    return (a, b, c, d) => {
      const call = (implementation ??= implementationOf(exported, usage));
      let w, x, y, z, plain;
      try {
        w = first(a);
        if (length === 1) plain = call(w);
        else if (length === 2) plain = call(w, (x = second(b)));
        else if (length === 3) plain = call(w, (x = second(b)), (y = third(c)));
        else plain = call(w, (x = second(b)), (y = third(c)), (z = fourth(d)));
        return mayEcho && isEcho(plain, w) ? (a as Result) : result(plain);
      } catch (error) {
        throw userFailure(error, usage, [w, x, y, z].slice(0, length));
      }
    };
  }
  return (...args) => {
    implementation ??= implementationOf(exported, usage);
    const plain = [];
    try {
      for (let i = 0; i < converters.length; i++) plain.push(converters[i](args[i]));
      return result(implementation(...plain));
    } catch (error) {
      throw userFailure(error, usage, plain);
    }
  };
}

/** An aggregate's `combine`. It also runs between stages, so it must know its own statement. */
export function userCombiner(combine: UserFunction<Value>, statement: string) {
  return <State extends Value>(a: State, b: State): State => {
    try {
      return callFunction(combine, a, b) as State;
    } catch (error) {
      throw locate(error, statement);
    }
  };
}
