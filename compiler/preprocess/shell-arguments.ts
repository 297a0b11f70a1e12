import type { Template } from "../plan/expressions.js";

/**
 * A command for a shell, followed by the values of its parameters. The command gets them as $1, $2
 * and so on, quoted for the place where each stands, so that no value can change what it does.
 */
export function shellArguments(command: Template): Template[] {
  const values: Template[] = [];
  let quote = "";
  const parts = command.map((part) => {
    if (typeof part === "string") {
      for (const [mark] of part.matchAll(/\\[^']|['"]/g)) {
        if (mark.length === 1 && (quote === "" || quote === mark)) quote = quote ? "" : mark;
      }
      return part;
    }
    const value = `\${${values.push([part])}}`;
    return quote === '"' ? value : `${quote}"${value}"${quote}`;
  });
  return [[parts.join("")], ...values];
}
