// The text functions that only Piggybank, DataFu and Elephant Bird have.
import {
  call,
  cast,
  compare,
  constant,
  literal,
  prepared,
  shared,
  TRUE,
} from "../../plan/build.js";
import type { Callee, Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { CallSite, FunctionDeclaration, FunctionFamily, Overload } from "../declaration.js";
import { DATAFU, PIGGYBANK, PIGGYBANK_STRING } from "../packages.js";
import { MAY_FAIL } from "./text.js";

const LOG_PARSER = `${PIGGYBANK}.util.apachelogparser`;

const STRINGS: FunctionDeclaration[] = [
  {
    name: "LENGTH",
    summary: "The number of UTF-16 units in a text, as an int.",
    overloads: [{ parameters: [t.chararray], returns: t.int, runtime: "textSize" }],
  },
  {
    name: "Reverse",
    summary: "A text's characters from last to first.",
    overloads: [{ parameters: [t.chararray], returns: t.chararray, runtime: "reverseText" }],
  },
  {
    name: "Stuff",
    summary:
      "`Stuff(text, position, count, filling)` puts a filling in place of so many characters. A null filling only removes them.",
    overloads: [t.int, t.double].map((number) => ({
      parameters: [t.chararray, number, number, { accepts: t.chararray, nullable: true }],
      returns: t.chararray,
      build({ arguments: [text, position, count, filling] }) {
        const args = [text, cast(position, t.int), cast(count, t.int), filling];
        return call("stuff", args, t.chararray, { acceptsNull: [3], fails: true });
      },
    })),
  },
  {
    name: "HashFNV",
    aliases: ["HashFNV1", "HashFNV2"],
    summary:
      "A 32-bit FNV hash that is never negative, modulo the second argument if there is one.",
    overloads: [
      { parameters: [t.chararray], returns: t.long, runtime: "hashFnv" },
      { parameters: [t.chararray, t.int], returns: t.long, runtime: "hashFnv" },
    ],
  },
];

/** The label of the first pair whose test holds, or else the last item, which has no pair. */
function labelling(
  site: CallSite,
  items: readonly Expression[],
  pair: (first: Expression, second: Expression) => [test: Expression, label: Expression],
): Expression {
  if (items.length % 2 === 0) site.reject("the arguments must be pairs and then a default label");
  const asLabel = (label: Expression) => convert(site, label, t.chararray);
  const branches = [];
  for (let i = 0; i + 1 < items.length; i += 2) {
    const [condition, label] = pair(items[i], items[i + 1]);
    branches.push({ condition, result: asLabel(label) });
  }
  const otherwise = asLabel(items[items.length - 1]);
  return { kind: "choice", branches, otherwise, type: t.chararray };
}

function convert(site: CallSite, value: Expression, type: t.PigType): Expression {
  if (t.commonType(value.type, type)) return cast(value, type);
  return site.reject(`expected ${t.describeType(type)}, not ${t.describeType(value.type)}`);
}

function decoder(
  name: string,
  summary: string,
  build: (site: CallSite) => Expression,
): FunctionDeclaration {
  const parameters = ["any", "any", "any"] as const;
  const overloads: Overload[] = [{ parameters, rest: "any", returns: t.chararray, build }];
  return { name, package: `${PIGGYBANK}.decode`, summary, overloads };
}

const DECODERS = [
  decoder(
    "Decode",
    "`Decode(value, key, label, ..., default)` gives the label of the first key that equals the value.",
    (site) =>
      shared(site.arguments[0], (value) =>
        labelling(site, site.arguments.slice(1), (key, label) => {
          const type = t.commonType(value.type, key.type) ?? value.type;
          return [compare("==", cast(value, type), convert(site, key, type)), label];
        }),
      ),
  ),
  decoder(
    "Bin",
    "`Bin(number, label, limit, ..., default)` gives the label of the first limit that the number doesn't exceed.",
    (site) =>
      shared(convert(site, site.arguments[0], t.double), (value) =>
        labelling(site, site.arguments.slice(1), (label, limit) => [
          compare("<=", value, convert(site, limit, t.double)),
          label,
        ]),
      ),
  ),
  decoder(
    "BinCond",
    "`BinCond(condition, label, ..., default)` gives the label of the first true condition.",
    (site) =>
      labelling(site, site.arguments, (test, label) => [convert(site, test, t.boolean), label]),
  ),
];

function ofUrl(runtime: Callee, resultName?: string): Overload[] {
  return [{ parameters: [t.chararray], returns: t.chararray, runtime, resultName, ...MAY_FAIL }];
}

/** The letters of Java's SimpleDateFormat that Joda-Time spells differently. */
const JODA_LETTERS: Readonly<Record<string, string>> = { u: "e", Y: "x", L: "M" };

function simpleDateFormat(pattern: string) {
  const joda = pattern.replace(/'[^']*'|[uYL]|X+|Z+/g, (token) =>
    /^[XZ]/.test(token) ? (token === "XXX" ? "ZZ" : "Z") : (JODA_LETTERS[token] ?? token),
  );
  return prepared("datePattern", constant(joda, t.chararray));
}

function extractDate({ arguments: [text], options }: CallSite): Expression {
  const [from = "dd/MMM/yyyy:HH:mm:ss Z", to = "yyyy-MM-dd", zoneName = "UTC"] =
    options.length === 1 ? [undefined, ...options] : options;
  const zone = prepared("timeZone", constant(zoneName, t.chararray));
  const date = call("readLeadingDate", [text, simpleDateFormat(from), zone], t.datetime, MAY_FAIL);
  return call("printDate", [date, simpleDateFormat(to)], t.chararray);
}

const LOG_EXTRACTORS: FunctionDeclaration[] = [
  {
    name: "DateExtractor",
    package: LOG_PARSER,
    summary:
      "The day in GMT of a web log's timestamp, or null. DEFINE can give the output pattern, or the input and output patterns and then a zone.",
    overloads: [{ parameters: [t.chararray], returns: t.chararray, build: extractDate }],
  },
  {
    name: "HostExtractor",
    package: LOG_PARSER,
    summary: "The host of a URL in lower case, or null.",
    overloads: ofUrl("urlHost"),
  },
  {
    name: "SearchEngineExtractor",
    package: LOG_PARSER,
    summary: "The name of the search engine that a URL belongs to, or null.",
    overloads: ofUrl("searchEngine"),
  },
  {
    name: "SearchTermExtractor",
    package: LOG_PARSER,
    summary: "What a search engine's URL searches for, or null.",
    overloads: ofUrl("searchTerms"),
  },
  {
    name: "SearchQuery",
    package: `${PIGGYBANK}.util`,
    summary:
      "A URL's `q` or `p` parameter in lower case and without punctuation, up to 80 characters.",
    overloads: ofUrl("searchQuery", "query"),
  },
];

function xpath(
  name: string,
  callee: Callee,
  returns: t.PigType,
  summary: string,
): FunctionDeclaration {
  const build = ({ arguments: [xml, path, , anyNamespace = TRUE] }: CallSite) =>
    call(callee, [xml, path, anyNamespace], returns, MAY_FAIL);
  const all = [t.chararray, t.chararray, t.boolean, t.boolean];
  return {
    name,
    package: `${PIGGYBANK}.xml`,
    summary: `${summary} Null for malformed XML. The third argument has no effect, and \`false\` as the fourth makes namespaces count.`,
    overloads: [2, 3, 4].map((count) => ({ parameters: all.slice(0, count), returns, build })),
  };
}

export const PIGGYBANK_TEXT: FunctionFamily = {
  title: "Piggybank: text",
  functions: [
    ...STRINGS.map((declaration) => ({ ...declaration, package: PIGGYBANK_STRING })),
    ...DECODERS,
    ...LOG_EXTRACTORS,
    xpath(
      "XPath",
      "xpathText",
      t.chararray,
      "The value of an XPath 1.0 expression in a document, as text.",
    ),
    xpath(
      "XPathAll",
      "xpathTexts",
      t.looseTuple,
      "A tuple with the text of each node that a path finds. The names of a plain path match at any depth.",
    ),
  ],
};

/** `choices` has what DEFINE may say, the default first. */
function hash(
  name: string,
  summary: string,
  choices: readonly string[],
  method: (choice: string) => [algorithm: string, encoding: string],
): FunctionDeclaration {
  const build = (site: CallSite) => {
    const [choice = choices[0]] = site.options;
    if (!choices.includes(choice)) site.reject(`${name} takes one of ${choices.join(", ")}`);
    return call("digest", [site.arguments[0], ...method(choice).map(literal)], t.chararray);
  };
  const overloads = [{ parameters: [t.chararray], returns: t.chararray, build }];
  return { name, package: `${DATAFU}.hash`, summary, overloads };
}

export const HASHES_AND_JSON: FunctionFamily = {
  title: "DataFu and Elephant Bird: text",
  functions: [
    hash(
      "MD5",
      "A text's MD5 digest in hex, or in Base64 if defined with `'base64'`.",
      ["hex", "base64"],
      (encoding) => ["md5", encoding],
    ),
    hash(
      "SHA",
      "A text's SHA-256 digest in hex. Defined with `'1'`, `'384'` or `'512'`, that SHA instead.",
      ["256", "1", "384", "512"],
      (bits) => [`sha${bits}`, "hex"],
    ),
    {
      name: "JsonStringToMap",
      package: "com.twitter.elephantbird.pig.piggybank",
      summary:
        "The members of a JSON object as a map of chararrays, in which nested values stay JSON. Null for any other text.",
      overloads: [
        {
          parameters: [t.chararray],
          returns: t.mapType(t.chararray),
          resultName: "json",
          runtime: "jsonToMap",
          ...MAY_FAIL,
        },
      ],
    },
  ],
};
