import { PigError } from "../../errors.js";
import { warn } from "../../running.js";
import type { Text } from "../../values/text.js";
import { remembering } from "../text/remembering.js";
import { Pattern } from "./matcher.js";
import { parsePattern } from "./syntax.js";

export type { Pattern };

/** For the functions that give null for a malformed pattern, where the others fail. */
export const patternOrProblem = /* @__PURE__ */ remembering((source): Pattern | PigError => {
  try {
    return new Pattern(parsePattern(source));
  } catch (error) {
    if (error instanceof PigError && error.code === "bad-pattern") return error;
    throw error;
  }
});

export function warnOf(problem: PigError): null {
  return warn(problem.code, () => ({ message: `${problem.message}, so the result is null` }));
}

/** Compiles one of Java's regular expressions. */
export function pattern(source: Text): Pattern {
  const compiled = patternOrProblem(source);
  if (compiled instanceof PigError) throw compiled;
  return compiled;
}

export function matches(text: Text, pattern: Pattern): boolean {
  return pattern.accepts(text);
}
