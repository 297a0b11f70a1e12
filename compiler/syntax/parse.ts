import { EOF, type IToken, tokenMatcher } from "chevrotain";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import type { Schema } from "../plan/types.js";
import type { RawStatement } from "../preprocess/index.js";
import { scriptScope } from "../preprocess/mapped-text.js";
import { type OpenParameters, templateOf } from "../preprocess/parameters.js";
import { COMMAND_NAMES, commandWords } from "../preprocess/split.js";
import type { TokenSource } from "./base-parser.js";
import { hintForHabit } from "./habits.js";
import { StatementParser } from "./statement-parser.js";
import * as T from "./tokens.js";
import type { Command, FunctionSpec, Name, Statement } from "./tree.js";

let parser: StatementParser | undefined;

const OPERATORS = [
  "LOAD",
  "STORE",
  "FOREACH",
  "FILTER",
  "GROUP",
  "COGROUP",
  "JOIN",
  "CROSS",
  "UNION",
  "DISTINCT",
  "ORDER",
  "LIMIT",
  "SAMPLE",
  "RANK",
  "CUBE",
  "STREAM",
  "SPLIT",
  "ASSERT",
  "DEFINE",
  "IMPORT",
  "DUMP",
  "DESCRIBE",
];

const STRAY_HINTS = new Map([
  ["<>", "write `!=`"],
  ["&&", "write AND"],
  ["||", "write OR, or CONCAT(a, b) to join texts"],
  ["!", "write NOT"],
  ...[..."‘’“”"].map((quote) => [quote, "replace this typographic quote with a plain '"] as const),
]);

const DIGIT_FIRST_HINT =
  "a name starts with a letter. A number is decimal, and may end in L, F, BI or BD";

const endOf = (token: IToken) => token.startOffset + token.image.length;

/** Says what went wrong at a token, in the words of the mistake if it is a common one. */
function rejectAt(
  index: number,
  expected: string,
  tokens: readonly IToken[],
  source: TokenSource,
): never {
  const token = tokens.at(index);
  const before = tokens[Math.max(0, index - 1)];
  const afterBefore = source.spanOf(endOf(before) - 1, endOf(before));
  const startsStatement =
    !token ||
    tokens[index + 1]?.tokenType === T.Equals ||
    OPERATORS.includes(token.image.toUpperCase());
  if (expected === "`;`" && startsStatement) reject("missing-semicolon", afterBefore);
  if (!token) reject("syntax", afterBefore, expected, "the end of the statement");
  const { image, tokenType } = token;
  const span = source.spanOf(token.startOffset, endOf(token));
  if (tokenType === T.DoubleQuoted) reject("double-quotes", span, image.slice(1, -1));
  if (tokenType === T.Equals && index > 1) reject("single-equals", span);
  if (image === "'" || image === "`")
    reject("unclosed", span, image === "'" ? "string" : "command", image);
  if (tokenType === T.Stray) {
    const code = `U+${image.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
    reject(
      "unexpected-character",
      span,
      /^[!-~]+$/.test(image) ? `\`${image}\`` : code,
      /^\d/.test(image) ? DIGIT_FIRST_HINT : STRAY_HINTS.get(image),
    );
  }
  if (/^(mapreduce|native)$/i.test(image)) {
    reject(
      "unsupported",
      span,
      `${image.toUpperCase()}, which runs a Hadoop job`,
      "run the program with STREAM or sh",
    );
  }
  if (/^invoke$/i.test(before.image)) reject("unsupported", afterBefore, "invoking Java methods");
  const hint = hintForHabit(tokens, index);
  if (expected === "an operator" && tokenType === T.Identifier) {
    const near = hint ? undefined : nearest(image, [...OPERATORS, ...COMMAND_NAMES]);
    reject("unknown-operator", span, image, near, hint);
  }
  return reject(
    "syntax",
    span,
    expected,
    `\`${image.length > 40 ? `${image.slice(0, 37)}...` : image}\``,
    hint,
  );
}

function parseTokens<Result>(
  tokens: IToken[],
  source: TokenSource,
  rule: (parser: StatementParser) => Result,
  onError?: (token: IToken) => void,
): Result {
  parser ??= new StatementParser();
  Object.assign(parser, { input: tokens, source, depth: 0, nested: false });
  const result = rule(parser);
  const error = parser.errors.at(0);
  if (!error) return result;
  onError?.(error.token);
  const index = error.token.tokenType === EOF ? tokens.length : tokens.indexOf(error.token);
  return rejectAt(index, error.message, tokens, source);
}

function tokenSource({ source, start }: RawStatement): TokenSource {
  return {
    spanOf: (from, to) => source.spanOf(start + from, start + to),
    scopeAt: (offset) => source.scopeAt(start + offset),
  };
}

function command({ source, start, end }: RawStatement): Command {
  const text = source.text.slice(start, end);
  const words = commandWords(text);
  const rest = templateOf(text.slice(words[0].length).replace(/;$/, "").trim());
  const [span, scope] = [source.spanOf(start, end), source.scopeAt(start)];
  return {
    kind: "command",
    name: words[0].toLowerCase(),
    words: words.map(templateOf),
    rest,
    scope,
    span,
  };
}

export function parseStatement(raw: RawStatement, open: OpenParameters): Statement {
  if (raw.kind === "command") return command(raw);
  const text = raw.source.text.slice(raw.start, raw.end);
  const tokens = T.tokenize(text);
  const source = tokenSource(raw);
  const spanOf = (token: IToken) => source.spanOf(token.startOffset, endOf(token));
  // An open parameter can only be a whole number, so anything else around it makes it syntax.
  const useAsSyntax = (token: IToken) => open.useAsSyntax(token.image.slice(1, -1), spanOf(token));
  for (const [i, token] of tokens.entries()) {
    if (token.tokenType !== T.Parameter || tokens[i - 1]?.tokenType === T.K.parallel) continue;
    const neighbours = (text[token.startOffset - 1] ?? "") + (text[endOf(token)] ?? "");
    if (/[\w$.\0]/.test(neighbours)) useAsSyntax(token);
    open.useAsNumber(token.image.slice(1, -1), spanOf(token));
  }
  const onError = (token: IToken) => token.tokenType === T.Parameter && useAsSyntax(token);
  return parseTokens(tokens, source, (parser) => parser.statement(), onError);
}

/** For text from a string or a property. Its mistakes are reported at the span. */
function sourceAt(span: Span): TokenSource {
  const scope = scriptScope();
  return { spanOf: () => span, scopeAt: () => scope };
}

export function parseSchema(text: string, span: Span): Schema {
  const tokens = T.tokenize(text);
  return tokens.length === 0
    ? []
    : parseTokens(tokens, sourceAt(span), (parser) => parser.fields());
}

export function parseFunctionSpec(text: string, span: Span): FunctionSpec {
  return parseTokens(T.tokenize(text), sourceAt(span), (parser) => parser.functionSpec());
}

/** The aliases that a statement seems to define, for one that has a mistake. */
export function aliasesIn(raw: RawStatement): Name[] {
  const tokens = T.tokenize(raw.source.text.slice(raw.start, raw.end));
  const source = tokenSource(raw);
  const defining = [T.Equals, T.K.if, T.K.otherwise];
  return tokens
    .filter(
      (token, i) => tokenMatcher(token, T.Name) && defining.includes(tokens[i + 1]?.tokenType),
    )
    .map((token) => ({
      kind: "name",
      text: token.image,
      scope: source.scopeAt(token.startOffset),
      span: source.spanOf(token.startOffset, endOf(token)),
    }));
}
