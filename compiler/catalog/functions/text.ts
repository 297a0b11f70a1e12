import { call, cast, literal, prepared } from "../../plan/build.js";
import type { Callee, Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { FunctionDeclaration, FunctionFamily, Overload } from "../declaration.js";
import { PIGGYBANK_STRING } from "../packages.js";

export const MAY_FAIL = { nullable: true, fails: true };

function ofText(name: string, runtime: Callee, summary: string): FunctionDeclaration {
  return {
    name,
    summary,
    overloads: [{ parameters: [t.chararray], returns: t.chararray, runtime }],
  };
}

function ofTwoTexts(runtime: Callee, returns: t.PigType): Overload {
  return { parameters: [t.chararray, t.chararray], returns, runtime };
}

function alsoInPiggybank(name: string, declaration: FunctionDeclaration): FunctionDeclaration {
  return { ...declaration, aliases: [`${PIGGYBANK_STRING}.${name}`] };
}

/** Nested calls become one, so that each part is copied once. */
function joining(type: t.PigType, callee: Callee): Overload {
  const partsOf = (part: Expression) =>
    part.kind === "call" && part.callee === callee ? part.arguments : [part];
  return {
    parameters: [type, type],
    rest: type,
    returns: type,
    build: (site) => call(callee, site.arguments.flatMap(partsOf), type),
  };
}

export const TEXT: FunctionFamily = {
  title: "Text",
  functions: [
    {
      name: "CONCAT",
      aliases: ["StringConcat"],
      summary: "Joins two or more texts. The result is a bytearray if all of them are.",
      overloads: [joining(t.bytearray, "concatBytes"), joining(t.chararray, "concat")],
      buildFromRow: (row) => call("concatFields", [row], t.bytearray, { nullable: true }),
    },
    alsoInPiggybank("SUBSTRING", {
      name: "SUBSTRING",
      summary:
        "The text from one position up to another, or to its end if that comes first. Null if the start is negative or beyond the end.",
      overloads: [
        {
          parameters: [t.chararray, t.int, t.int],
          returns: t.chararray,
          runtime: "substring",
          nullable: true,
        },
      ],
    }),
    alsoInPiggybank("INDEXOF", {
      name: "INDEXOF",
      summary:
        "The position of the first occurrence of a text, from 0 or from a given position, or -1.",
      overloads: [
        ofTwoTexts("indexOf", t.int),
        { parameters: [t.chararray, t.chararray, t.int], returns: t.int, runtime: "indexOf" },
      ],
    }),
    alsoInPiggybank("LASTINDEXOF", {
      name: "LAST_INDEX_OF",
      summary: "The position of the last occurrence of a text, or -1.",
      overloads: [ofTwoTexts("lastIndexOf", t.int)],
    }),
    {
      name: "STARTSWITH",
      summary: "Whether the first text starts with the second.",
      overloads: [ofTwoTexts("startsWith", t.boolean)],
    },
    {
      name: "ENDSWITH",
      summary: "Whether the first text ends with the second.",
      overloads: [ofTwoTexts("endsWith", t.boolean)],
    },
    {
      name: "EqualsIgnoreCase",
      summary: "Whether two values print the same, apart from the case of their letters.",
      overloads: [
        {
          parameters: ["any", "any"],
          returns: t.boolean,
          build(site) {
            const texts = site.arguments.map((value) => cast(value, t.chararray));
            return call("equalsIgnoreCase", texts, t.boolean);
          },
        },
      ],
    },
    alsoInPiggybank("UPPER", ofText("UPPER", "upper", "The text in upper case.")),
    alsoInPiggybank("LOWER", ofText("LOWER", "lower", "The text in lower case.")),
    alsoInPiggybank(
      "UcFirst",
      ofText("UCFIRST", "upperFirst", "Makes the first character upper case."),
    ),
    alsoInPiggybank(
      "LcFirst",
      ofText("LCFIRST", "lowerFirst", "Makes the first character lower case."),
    ),
    alsoInPiggybank(
      "Trim",
      ofText("TRIM", "trim", "Removes spaces and control characters from both ends."),
    ),
    ofText("LTRIM", "trimLeft", "Removes spaces from the start."),
    ofText("RTRIM", "trimRight", "Removes spaces from the end."),
    {
      name: "SPRINTF",
      summary:
        "Formats values as Java's `String.format` does in English, except for `%a` and `%h`. Null if any value is null.",
      overloads: [
        {
          parameters: [t.chararray],
          rest: "any",
          returns: t.chararray,
          build({ arguments: [format, ...given] }) {
            const values = given.map((value) =>
              t.isScalar(value.type) ? value : cast(value, t.chararray),
            );
            const kinds = values.map((value) => literal(value.type.kind));
            const args = [prepared("textFormat", format, ...kinds), ...values];
            return call("sprintf", args, t.chararray, MAY_FAIL);
          },
        },
      ],
      buildFromRow: (row) => call("sprintfFields", [row], t.chararray, MAY_FAIL),
    },
    {
      name: "UniqueID",
      summary: "A different text for each row of a run: a task's number, a hyphen and a count.",
      overloads: [
        {
          parameters: [],
          returns: t.chararray,
          resultName: "uniqueid",
          runtime: "uniqueId",
          random: true,
        },
      ],
    },
  ],
};
