import { call, constant, prepared } from "../../plan/build.js";
import type { Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionFamily } from "../declaration.js";

/** The text of a constant that has no character of `special` but those that a backslash escapes. */
function plainText(source: Expression, special: RegExp): string | undefined {
  if (source.kind !== "constant" || typeof source.value !== "string") return undefined;
  const escape = /\\([^a-z\d])/gi;
  if (special.test(source.value.replace(escape, ""))) return undefined;
  return source.value.replace(escape, "$1");
}

function buildReplace({ arguments: [text, pattern, replacement] }: CallSite): Expression {
  const [from, to] = [plainText(pattern, /[\\^$.|?*+()[{]/), plainText(replacement, /[\\$]/)];
  if (from && to !== undefined) {
    const parts = [constant(from, t.chararray), constant(to, t.chararray)];
    return call("replaceLiteral", [text, ...parts], t.chararray);
  }
  return call("replace", [text, prepared("patternOrProblem", pattern), replacement], t.chararray, {
    acceptsNull: [2],
    nullable: true,
    fails: true,
  });
}

export const REGEX: FunctionFamily = {
  title: "Regular expressions",
  functions: [
    {
      name: "REPLACE",
      summary:
        "Replaces every match of a pattern. In the replacement, `$1` and `${name}` stand for groups. A malformed pattern or replacement gives null.",
      overloads: [
        {
          parameters: [t.chararray, t.chararray, { accepts: t.chararray, nullable: true }],
          returns: t.chararray,
          build: buildReplace,
        },
      ],
    },
  ],
};
