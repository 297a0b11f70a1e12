import { createToken, type IToken, Lexer, type TokenType } from "chevrotain";
import { SCALAR_TYPES } from "../plan/types.js";
import { COMMENT } from "../preprocess/scanning.js";

const category = (name: string, label: string) => createToken({ name, label, pattern: Lexer.NA });

export const Word = category("Word", "a name");
/** A word that may be an alias or a field. */
export const Name = category("Name", "a name");
export const ScalarType = category("ScalarType", "a type");
export const Operator = category("Operator", "an operator");

/** Only these can't be names. Pig reserves every keyword, but nothing is lost by allowing the rest. */
const RESERVED = [
  "and",
  "as",
  "by",
  "case",
  "false",
  "generate",
  "into",
  "not",
  "null",
  "true",
  "using",
  "or",
] as const;
const OPERATOR_WORDS = ["and", "or", "eq", "neq", "lt", "lte", "gt", "gte", "matches"] as const;
const OTHER_WORDS = [
  "all",
  "any",
  "asc",
  "assert",
  "bag",
  "cogroup",
  "cross",
  "cube",
  "define",
  "dense",
  "desc",
  "describe",
  "distinct",
  "dump",
  "else",
  "end",
  "filter",
  "flatten",
  "foreach",
  "full",
  "group",
  "if",
  "in",
  "inner",
  "is",
  "join",
  "left",
  "limit",
  "load",
  "map",
  "onschema",
  "order",
  "otherwise",
  "outer",
  "parallel",
  "partition",
  "rank",
  "right",
  "rollup",
  "sample",
  "split",
  "store",
  "stream",
  "then",
  "through",
  "tuple",
  "union",
  "when",
] as const;

export type Keyword = (typeof RESERVED | typeof OPERATOR_WORDS | typeof OTHER_WORDS)[number];

const keywords = new Map<string, TokenType>();
const typeWords = SCALAR_TYPES.map(({ kind }) => kind);
for (const word of new Set([...RESERVED, ...OPERATOR_WORDS, ...OTHER_WORDS, ...typeWords])) {
  const among = (words: readonly string[], type: TokenType) => (words.includes(word) ? [type] : []);
  const categories = [
    Word,
    ...(among(RESERVED, Name).length ? [] : [Name]),
    ...among(OPERATOR_WORDS, Operator),
    ...among(typeWords, ScalarType),
  ];
  keywords.set(
    word,
    createToken({ name: `_${word}`, label: word.toUpperCase(), pattern: Lexer.NA, categories }),
  );
}

/** The keywords' tokens. */
export const K = Object.fromEntries(keywords) as Record<Keyword, TokenType>;

const lexed: TokenType[] = [];

function token(
  name: string,
  pattern: RegExp | string,
  label?: string,
  categories: TokenType[] = [],
) {
  lexed.push(createToken({ name, pattern, label: label ?? `\`${String(pattern)}\``, categories }));
  return lexed[lexed.length - 1];
}

lexed.push(
  createToken({ name: "Skipped", pattern: new RegExp(`\\s+|${COMMENT}`), group: Lexer.SKIPPED }),
);
export const Identifier = token("Identifier", /[A-Za-z_][\w$]*(?:::[A-Za-z_]\w*)*/, "a name", [
  Word,
  Name,
]);
export const Position = token("Position", /\$\d+/, "a position");
export const Numeral = token(
  "Numeral",
  /(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?(?:bi|bd|[lf])?(?!\w)/i,
  "a number",
);
export const Quoted = token("Quoted", /'(?:[^'\\]|\\[^])*'/, "a quoted string");
export const DoubleQuoted = token("DoubleQuoted", /"[^"\r\n]*"/, "a quoted string");
export const Backticks = token("Backticks", /`[^`]*`/, "a command in backticks");
export const Parameter = token("Parameter", /\0[^\0]*\0/, "a parameter");
export const Arrow = token("Arrow", "=>");
export const Comparison = token("Comparison", /[=!<>]=|<(?!>)|>/, "a comparison", [Operator]);
export const Equals = token("Equals", "=");
export const Minus = token("Minus", "-", undefined, [Operator]);
export const Star = token("Star", "*", undefined, [Operator]);
token("Arithmetic", /[+/%]/, "an operator", [Operator]);
export const Dots = token("Dots", "..");
export const Dot = token("Dot", ".");
export const Comma = token("Comma", ",");
export const Colon = token("Colon", ":");
export const Semicolon = token("Semicolon", ";");
export const Question = token("Question", "?");
export const Hash = token("Hash", "#");
export const At = token("At", "@");
export const OpenRound = token("OpenRound", "(");
export const CloseRound = token("CloseRound", ")");
export const OpenCurly = token("OpenCurly", "{");
export const CloseCurly = token("CloseCurly", "}");
export const OpenSquare = token("OpenSquare", "[");
export const CloseSquare = token("CloseSquare", "]");
const Shortcut = token("Shortcut", /\\de?/);
export const Stray = token("Stray", /\d\w*|<>|&&|\|\||[\ud800-\udbff].|[^]/, "a character");

export const VOCABULARY = [Word, Name, ScalarType, Operator, ...keywords.values(), ...lexed];

const lexer = new Lexer(lexed, {
  positionTracking: "onlyOffset",
  skipValidations: true,
  safeMode: true,
});

/** Words are lexed as one kind and then looked up, which is far quicker to set up than a pattern each. */
export function tokenize(text: string): IToken[] {
  const { tokens } = lexer.tokenize(text);
  for (const found of tokens) {
    const shortcut = found.tokenType === Shortcut && (found.image === "\\d" ? "dump" : "describe");
    const keyword = keywords.get(shortcut || found.image.toLowerCase());
    if (keyword) Object.assign(found, { tokenType: keyword, tokenTypeIdx: keyword.tokenTypeIdx });
  }
  return tokens;
}
