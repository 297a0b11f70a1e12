// Calls of functions that are written in TypeScript.
import { locate } from "../errors.js";
import { fieldType } from "../values/untyped.js";
import type { Tuple, Type, Value } from "../values/value.js";
import { type Named, userFailure } from "./failures.js";
import { converterFor, resultConverterFor, type Shape } from "./shapes.js";

/** A function in TypeScript, with its conversions. */
export type UserFunction<Result> = (...args: Value[]) => Result | null;

export function callFunction<Result>(call: UserFunction<Result>, ...args: Value[]): Result | null {
  return call(...args);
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
  const [first, second] = converters;
  const result = resultConverterFor(gives) as (plain: unknown) => Result | null;
  let implementation: Callable | undefined;
  // The two forms differ only in that the first makes no array, which halves the cost of a call.
  if (converters.length === 1 || converters.length === 2) {
    const isBinary = converters.length === 2;
    return (a, b) => {
      implementation ??= implementationOf(exported, usage);
      let x, y;
      try {
        x = first(a);
        return result(isBinary ? implementation(x, (y = second(b))) : implementation(x));
      } catch (error) {
        throw userFailure(error, usage, isBinary ? [x, y] : [x]);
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
      return combine(a, b) as State;
    } catch (error) {
      throw locate(error, statement);
    }
  };
}
