// What the preprocessor must know of Pig Latin's spelling: what is a comment, a string or a macro.

export const NAME = /[A-Za-z_]\w*/.source;
export const COMMENT = /--[^\r\n]*|\/\*[^]*?(?:\*\/|$(?![^]))/.source;
/** One that isn't closed ends with its line. A format's argument may run over several. */
const STRING = /'(?:[^'\\\r\n]|\\.)*'|(?<=[(,]\s*)'(?:[^'\\;]|\\.)*'(?=\s*[,)])|'[^\r\n]*/.source;
export const QUOTED = `${STRING}|${/`[^`]*`|"[^"\r\n]*"/.source}`;

/** Matches a sticky pattern at an offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const PROMPTS = /^[ \t]*(?:grunt>|>>)/gm;

/** Blanks the prompts of a pasted session, and keeps every column where it is. */
export function withoutPrompts(text: string): string {
  return text.replace(PROMPTS, (prompt) => " ".repeat(prompt.length));
}

const SPACE_OR_COMMENT = new RegExp(`\\s+|${COMMENT}`, "y");

export function skipSpace(text: string, at: number): number {
  for (let found; (found = matchAt(SPACE_OR_COMMENT, text, at));) at += found[0].length;
  return at;
}

const STRUCTURE = new RegExp(`${COMMENT}|${QUOTED}|[{}();]`, "g");

/** The brackets and semicolons from an offset on, and the strings that aren't closed. */
export function* structureFrom(text: string, at: number): Generator<[mark: string, end: number]> {
  for (let found; (found = matchAt(STRUCTURE, text, at));) {
    const [mark] = found;
    at = found.index + mark.length;
    if (mark.length === 1 || (mark.startsWith("'") && !mark.endsWith("'"))) yield [mark[0], at];
  }
}

const GAP = `(?:\\s|${COMMENT})`;

/** From DEFINE up to the opening brace. It captures the name, the parameters and the results. */
export const MACRO_HEAD = `\\bdefine${GAP}+(${NAME})${GAP}*\\(([^(){};']*)\\)${GAP}*returns\\b([^(){};]*)\\{`;

/** The offset after the brace that closes one just before `at`, or -1. */
export function endOfBraces(text: string, at: number): number {
  let depth = 1;
  for (const [mark, end] of structureFrom(text, at)) {
    if (mark === "{") depth++;
    if (mark === "}" && --depth === 0) return end;
  }
  return -1;
}

export function withoutComments(text: string): string {
  return text.replace(
    new RegExp(`(${QUOTED})|${COMMENT}`, "g"),
    (_, quoted?: string) => quoted ?? " ",
  );
}
