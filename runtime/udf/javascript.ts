// Pig's JavaScript functions. Their files are scripts for Rhino, and so can't be imported as modules.
import { fromPlain, type Plain, toPlain } from "../values/plain.js";
import { bytearray, fieldType } from "../values/untyped.js";
import type { Tuple, Type, Untyped, Value } from "../values/value.js";
import { userFailure } from "./failures.js";
import { asDeclared, type ScriptFunction } from "./script-calls.js";

interface JavaScriptFile {
  readonly file: string;
  functionNamed(name: string): (...args: Plain[]) => unknown;
}

/** The file runs once in each thread, when one of its functions is first called. */
export function javaScriptFile(
  file: string,
  names: readonly string[],
  lines: readonly string[],
): JavaScriptFile {
  let functions: Record<string, (...args: Plain[]) => unknown> | undefined;
  function run() {
    const code = [...lines, `return { ${names.join(", ")} };`].join("\n");
    const body = process
      .getBuiltinModule("node:vm")
      .compileFunction(code, ["print"], { filename: file });
    return (body as (print: unknown) => NonNullable<typeof functions>)(console.error);
  }
  return { file, functionNamed: (name) => (functions ??= run())[name] };
}

/** Such scripts know neither bigints nor bytes. A long that a number can't hold stays a bigint. */
function simplified(value: Plain): Plain {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  if (value instanceof Uint8Array) return (value as Buffer).toString();
  const parts = value as Record<string, Plain>;
  for (const key of Object.keys(parts)) parts[key] = simplified(parts[key]);
  return value;
}

export function javaScriptFunction<Result extends NonNullable<Value>>(
  script: JavaScriptFile,
  /** As in Pig, a result that isn't a tuple may come as the `field` of an object. */
  { name, field }: { readonly name: string; readonly field?: string },
  takes: Type<Tuple>,
  gives: Type<Result>,
): ScriptFunction<Result> {
  const ownName = name.slice(name.lastIndexOf(".") + 1);
  const wrapper = gives.kind === "tuple" ? undefined : field;
  return (args) => {
    const plain = args.map((value, i) => simplified(toPlain(value, fieldType(takes, i))));
    try {
      let result = script.functionNamed(ownName)(...plain);
      if (
        wrapper &&
        result?.constructor === Object &&
        (gives.kind !== "map" || Object.hasOwn(result, wrapper))
      )
        result = Reflect.get(result, wrapper);
      return asDeclared(fromPlain(result, bytearray) as Untyped | null, gives) as Result | null;
    } catch (error) {
      throw userFailure(error, { name, file: script.file }, plain);
    }
  };
}
