import { call, cast, choice, constant, literal, prepared } from "../../plan/build.js";
import type { Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionFamily, Overload } from "../declaration.js";
import { PIGGYBANK_STRING } from "../packages.js";
import { MAY_FAIL } from "./text.js";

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
    ...MAY_FAIL,
  });
}

/** Whether the whole text must match, which DEFINE can choose. */
function matchesWhole({ options }: CallSite, byDefault: boolean) {
  return literal(options.length === 0 ? byDefault : options[0].toLowerCase() === "true");
}

function splitting(returns: t.PigType, finish = (parts: Expression) => parts): Overload[] {
  const build = ({ arguments: [text, separator, limit = constant(0, t.int)] }: CallSite) => {
    const pattern = prepared("patternOrProblem", separator ?? constant("\\s", t.chararray));
    return finish(call("split", [text, pattern, limit], t.looseTuple, MAY_FAIL));
  };
  const all = [t.chararray, t.chararray, t.int];
  return all.map((_, i) => ({ parameters: all.slice(0, i + 1), returns, build }));
}

export const REGEX: FunctionFamily = {
  title: "Regular expressions",
  functions: [
    {
      name: "REGEX_EXTRACT",
      aliases: [`${PIGGYBANK_STRING}.RegexExtract`],
      summary:
        "One group of a pattern's first match, or null. Defined with `'true'`, the pattern must match the whole text.",
      overloads: [
        {
          parameters: [t.chararray, t.chararray, t.int],
          returns: t.chararray,
          build(site) {
            const [text, pattern, group] = site.arguments;
            const args = [text, prepared("pattern", pattern), group, matchesWhole(site, false)];
            return call("extractGroup", args, t.chararray, MAY_FAIL);
          },
        },
      ],
    },
    {
      name: "REGEX_EXTRACT_ALL",
      aliases: [`${PIGGYBANK_STRING}.RegexExtractAll`],
      summary:
        "A tuple of all the groups of a pattern that matches the whole text, or null. Defined with `'false'`, it takes the first match anywhere.",
      overloads: [
        {
          parameters: [t.chararray, t.chararray],
          returns: t.looseTuple,
          build(site) {
            const [text, pattern] = site.arguments;
            const args = [text, prepared("pattern", pattern), matchesWhole(site, true)];
            return call("extractGroups", args, t.looseTuple, { nullable: true });
          },
        },
      ],
    },
    {
      name: "REGEX_SEARCH",
      summary: "A bag with the first group of each match of a pattern. Null if there is no match.",
      overloads: [
        {
          parameters: [t.chararray, { accepts: t.chararray, prepare: "pattern" }],
          returns: t.bagType([t.field("match", t.chararray)]),
          runtime: "extractEach",
          ...MAY_FAIL,
        },
      ],
    },
    {
      name: "REPLACE",
      aliases: [`${PIGGYBANK_STRING}.REPLACE`],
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
    {
      name: "STRSPLIT",
      aliases: [`${PIGGYBANK_STRING}.Split`],
      summary:
        "A tuple of the parts between the matches of a pattern, by default `\\s`. A positive limit caps the number of parts, and a negative one keeps the empty parts at the end.",
      overloads: splitting(t.looseTuple),
    },
    {
      name: "STRSPLITTOBAG",
      summary: "As STRSPLIT, but a bag with a tuple for each part.",
      overloads: splitting(t.undeclaredBag, (parts) =>
        call("bagOfFields", [parts], t.undeclaredBag),
      ),
    },
    {
      name: "REPLACE_MULTI",
      package: PIGGYBANK_STRING,
      summary:
        "Applies REPLACE for each entry of a map from patterns to replacements, in the map's order.",
      overloads: [
        {
          parameters: [t.chararray, { accepts: "map", nullable: true }],
          returns: t.chararray,
          build: ({ arguments: [text, map] }) =>
            call("replaceEach", [text, cast(map, t.mapType(t.chararray))], t.chararray, {
              acceptsNull: [1],
              ...MAY_FAIL,
            }),
        },
      ],
    },
    {
      name: "RegexMatch",
      package: PIGGYBANK_STRING,
      summary: "1 if a pattern matches the whole text, else 0.",
      overloads: [
        {
          parameters: [t.chararray, t.chararray],
          returns: t.int,
          build({ arguments: [text, pattern] }) {
            const matches = call("matches", [text, prepared("pattern", pattern)], t.boolean);
            return choice(matches, constant(1, t.int), constant(0, t.int));
          },
        },
      ],
    },
  ],
};
