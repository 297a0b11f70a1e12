import { call, constant, countRows, ifPresent, prepared } from "../../plan/build.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionFamily, Overload } from "../declaration.js";

const TOKENS = t.bagType([t.field("token", t.chararray)], "tuple_of_tokens");

const tokenize = {
  returns: TOKENS,
  resultName: ({ names }: CallSite) => `bag_of_tokenTuples_from_${names[0]}`,
  build: ({ arguments: [text, ...delimiters] }: CallSite) =>
    call("tokenize", [text, prepared("delimiters", ...delimiters)], TOKENS, { cursor: "Tokens" }),
} satisfies Partial<Overload>;

export const TEXT_BASICS: FunctionFamily = {
  title: "Sizes and tokens",
  functions: [
    {
      name: "SIZE",
      aliases: ["StringSize", "BagSize", "TupleSize", "MapSize", "ConstantSize"],
      summary:
        "The UTF-16 units of a chararray, the bytes of a bytearray, or the members of a tuple, bag or map. Any other value has size 1.",
      overloads: [
        { parameters: [t.chararray], returns: t.long, runtime: "textSize" },
        { parameters: [t.bytearray], returns: t.long, runtime: "sizeOfUntyped" },
        { parameters: ["tuple"], returns: t.long, runtime: "tupleSize" },
        { parameters: ["bag"], returns: t.long, build: (site) => countRows(site.arguments[0]) },
        { parameters: ["map"], returns: t.long, runtime: "mapSize" },
        {
          parameters: ["any"],
          returns: t.long,
          build: (site) => ifPresent(site.arguments[0], () => constant(1, t.long)),
        },
      ],
    },
    {
      name: "TOKENIZE",
      summary:
        'Splits text into a bag of words, at any of the given characters. The default ones are space, `"`, `,`, `(`, `)` and `*`.',
      overloads: [
        { parameters: [t.chararray], ...tokenize },
        { parameters: [t.chararray, t.chararray], ...tokenize },
      ],
    },
  ],
};
