import type { Diagnostic, Place } from "./diagnostic.js";

const WIDEST_EXCERPT = 160;

/** Keeps control characters in a script from acting on the terminal. */
export function printable(text: string): string {
  return text.replace(/\t/g, " ").replace(/[\p{Cc}\u2028\u2029]/gu, "\ufffd");
}

function excerpt({ line, column, length, sourceLine }: Place, label: string | undefined): string[] {
  const cut = column > WIDEST_EXCERPT - 40 ? column - 60 : 0;
  const rest = sourceLine.slice(cut);
  const shown = rest.length > WIDEST_EXCERPT ? `${rest.slice(0, WIDEST_EXCERPT)}...` : rest;
  const lead = cut > 0 ? "..." : "";
  const indent = lead.length + column - 1 - cut;
  const marker = "^".repeat(Math.max(1, Math.min(length, WIDEST_EXCERPT - indent)));
  const gutter = " ".repeat(String(line).length);
  return [
    `${gutter} |`,
    `${line} | ${lead}${shown}`,
    `${gutter} | ${" ".repeat(indent)}${marker}${label ? ` ${label}` : ""}`,
  ];
}

export function renderDiagnostic(diagnostic: Diagnostic): string {
  const { severity, code, message, label, note, hint, place, calls } = diagnostic;
  const gutter = " ".repeat(String(place?.line ?? 1).length);
  const where = ({ file, line, column }: Place) => `${file}:${line}:${column}`;
  const remarks = [
    ...calls.map((call) => `in the macro \`${call.macro}\`, called at ${where(call)}`),
    ...(note ? [note] : []),
    ...(hint ? [`hint: ${hint}`] : []),
  ];
  const lines = [
    `${severity}[${code}]: ${message}`,
    ...(place ? [`${gutter}--> ${where(place)}`, ...excerpt(place, label)] : []),
    ...remarks.map((remark) => `${gutter} = ${remark}`),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}
