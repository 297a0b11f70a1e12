// Cuts text into statements. Each is parsed on its own, so that one mistake doesn't hide the next.
import {
  endOfBraces,
  MACRO_HEAD,
  matchAt,
  NAME,
  skipSpace,
  structureFrom,
  withoutComments,
} from "./scanning.js";

export interface Cut {
  readonly kind: "latin" | "command" | "macro";
  readonly start: number;
  /** After the semicolon, if there is one. */
  readonly end: number;
}

const COMMANDS = [
  "set",
  "register",
  "exec",
  "run",
  "quit",
  "sh",
  "fs",
  "rm",
  "rmf",
  "mkdir",
  "cp",
  "mv",
  "cat",
  "cd",
  "ls",
  "pwd",
  "copyFromLocal",
  "copyToLocal",
  "explain",
  "illustrate",
  "aliases",
  "history",
  "help",
  "clear",
  "kill",
  "sql",
];

export const COMMAND_NAMES: readonly string[] = COMMANDS;

const COMMAND = new RegExp(
  `(?:(?:${COMMANDS.join("|")})(?![\\w(])|\\\\[eiq]\\b)(?![ \\t]*,|\\s*=)`,
  "iy",
);
const REST_OF_COMMAND =
  /(?:'(?:[^'\\\r\n]|\\.)*'|"[^"\r\n]*"|(?![ \t](?:--\s|\/\*\s))[^\r\n;])*;?/y;
/** These end with their line, unless a relation in brackets follows. */
const SHOWING = new RegExp(
  `(?:(?:dump|describe)\\s+(?:${NAME}(?:::${NAME})*|@)|(?:dump|describe|\\\\de?(?:[ \\t]+\\w+)?))(?=[ \\t]*(?:[\\r\\n;]|--|/\\*|$))(?!\\s*=);?`,
  "iy",
);
const MACRO = new RegExp(MACRO_HEAD, "iy");

function endOfStatement(text: string, start: number): number {
  let braces = 0;
  let brackets = 0;
  let blockDepth: number | undefined;
  for (const [mark, end] of structureFrom(text, start)) {
    if (mark === "'") return end;
    if (mark === "(" || mark === ")") brackets += mark === "(" ? 1 : -1;
    if (mark === "{" && blockDepth === undefined && opensBlock(text, end)) blockDepth = braces;
    if (mark === "{") braces++;
    if (mark === "}" && --braces === blockDepth) {
      if (brackets <= 0) return end;
      blockDepth = undefined;
    }
    if (mark === ";" && blockDepth === undefined) return end;
  }
  return text.length;
}

const BLOCK_START = new RegExp(`generate\\b|${NAME}\\s*=(?!=)`, "iy");

/** Whether a brace starts the block of a nested FOREACH, and not a bag. */
function opensBlock(text: string, afterBrace: number): boolean {
  return matchAt(BLOCK_START, text, skipSpace(text, afterBrace)) !== null;
}

function cutAt(text: string, start: number): Cut {
  const showing = matchAt(SHOWING, text, start);
  if (showing) return { kind: "latin", start, end: start + showing[0].length };
  if (matchAt(COMMAND, text, start)) {
    return {
      kind: "command",
      start,
      end: start + (matchAt(REST_OF_COMMAND, text, start)?.[0].length ?? 1),
    };
  }
  const macro = matchAt(MACRO, text, start);
  if (!macro) return { kind: "latin", start, end: endOfStatement(text, start) };
  const end = endOfBraces(text, start + macro[0].length);
  return { kind: "macro", start, end: end < 0 ? text.length : end };
}

export function* cutStatements(text: string): Generator<Cut> {
  for (let at = skipSpace(text, 0); at < text.length; at = skipSpace(text, at)) {
    const cut = cutAt(text, at);
    if (text[at] !== ";") yield cut;
    at = cut.end;
  }
}

export interface MacroHead {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly results: readonly string[];
  /** The offset after the opening brace. */
  readonly bodyStart: number;
}

export function macroHeadAt(text: string, start: number): MacroHead {
  const [head = "", name = "", parameters = "", results = ""] = matchAt(MACRO, text, start) ?? [];
  const names = (list: string) => withoutComments(list).match(/\w+/g) ?? [];
  const isVoid = /^void$/i.test(names(results).join());
  return {
    name,
    parameters: names(parameters),
    results: isVoid ? [] : names(results),
    bodyStart: start + head.length,
  };
}

/** The words of a command, without their quotes. */
export function commandWords(text: string): string[] {
  // `SET key = value` is how Hive and property files spell it.
  const spaced = text.replace(/^(set\s+[^\s=]+)\s*=(?=\s*[^\s;])/i, "$1 ");
  const words = spaced.replace(/;$/, "").match(/(?:'(?:[^'\\]|\\.)*'|"[^"]*"|\S)+/g) ?? [];
  return words.map((word) => word.replace(/^(['"])(.*)\1$/, "$2"));
}
