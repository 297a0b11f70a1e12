import { withoutComments, withoutPrompts } from "../preprocess/scanning.js";
import { cutStatements } from "../preprocess/split.js";

const DIRECTIVE = /^[ \t]*%(?:declare|default)\b.*/gim;
/** The argument of a format, such as a schema, may go on in the next line. */
const OPEN_ARGUMENT = /\w\(\s*'[^';]*$/;

/** Whether lines, each with its line break, hold only whole statements. */
export function isComplete(lines: readonly string[]): boolean {
  // A long statement needn't be scanned again for a line that can't end it.
  if (lines.length > 2 && !/[;}]|\*\//.test(lines[lines.length - 1])) return false;
  const text = withoutPrompts(lines.join("")).replace(DIRECTIVE, "");
  const code = withoutComments(text);
  // An open statement or comment takes the last line break with it.
  const last = [...cutStatements(text)].at(-1);
  return last?.end !== text.length && code.endsWith("\n") && !OPEN_ARGUMENT.test(code);
}

/** The last statement, in lower case and without its semicolon. */
export function lastStatement(lines: string): string | undefined {
  const last = [...cutStatements(lines)].at(-1);
  return (
    last &&
    lines
      .slice(last.start, last.end)
      .replace(/[\s;]+$/, "")
      .toLowerCase()
  );
}
