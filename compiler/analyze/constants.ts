// Tries at compile time what the module will build from constants, so that a bad pattern or option is
// reported before any data is touched, by the same code that would refuse it later.
import * as runtime from "../../runtime/index.js";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import type { Argument, Callee } from "../plan/expressions.js";
import { childrenOf } from "../plan/traverse.js";

/** Calls the runtime. A `PigError` becomes a diagnostic. */
export function tryInRuntime(callee: Callee, args: readonly unknown[], span: Span): unknown {
  try {
    return (Reflect.get(runtime, callee) as (...args: unknown[]) => unknown)(...args);
  } catch (error) {
    if (!(error instanceof runtime.PigError)) throw error;
    return reject("bad-argument", span, error.message, error.hint);
  }
}

const NOT_CONSTANT = Symbol();

function valueOf(argument: Argument, span: Span): unknown {
  if (argument.kind === "literal") return argument.value;
  if (
    argument.kind === "constant" &&
    argument.value !== null &&
    argument.type.kind !== "bigdecimal"
  ) {
    return typeof argument.value === "string" ? runtime.text(argument.value) : argument.value;
  }
  if (argument.kind !== "prepared") return NOT_CONSTANT;
  const args = argument.arguments.map((inner) => valueOf(inner, span));
  return args.includes(NOT_CONSTANT) ? NOT_CONSTANT : tryInRuntime(argument.callee, args, span);
}

/** Tries every `Prepared` in an expression, apart from the parts that have been tried already. */
export function checkPrepared(argument: Argument, checked: readonly Argument[], span: Span): void {
  if (checked.includes(argument)) return;
  if (argument.kind === "prepared") valueOf(argument, span);
  else for (const child of childrenOf(argument)) checkPrepared(child, checked, span);
}
