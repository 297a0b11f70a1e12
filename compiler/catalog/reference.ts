// Writes docs/functions.md from the declarations.
import type { FunctionDeclaration, FunctionFamily } from "./declaration.js";
import { BUILTIN_PACKAGE, classNames, FAMILIES } from "./index.js";
import { describeAccepted, describeParameters } from "./parameters.js";

const INTRODUCTION = `# Functions

<!-- Made from compiler/catalog by compiler/catalog/reference.ts. \`npm test -- -u\` rewrites it. -->

A function can be called by its full class name, by a name that DEFINE gives it, or by its short name. Where two share a short name, it means Pig's own, from \`${BUILTIN_PACKAGE}\`. No jar is needed.

Unless an entry says otherwise, a null argument gives null. A bytearray or a narrower number is converted to the type that a function takes. \`...\` means any number of further arguments.`;

const code = (text: string) => `\`${text}\``;

function entry(declaration: FunctionDeclaration): string {
  const { name, summary, overloads } = declaration;
  const forms = overloads.map(
    (overload) => `${name}(${describeParameters(overload)}): ${describeAccepted(overload.returns)}`,
  );
  const otherNames = classNames(declaration)
    .map((full) => full.replace(`${BUILTIN_PACKAGE}.`, ""))
    .filter((other) => other !== name);
  const notes = [
    summary,
    otherNames.length > 0 ? `Class names: ${otherNames.map(code).join(", ")}.` : "",
  ];
  const lines = [...new Set(forms)].map((form) => `- ${code(form)}`);
  return [`### ${name}`, notes.join(" ").trim(), lines.join("\n")].join("\n\n");
}

function contentsLine({ title, functions }: FunctionFamily): string {
  const anchor = title
    .toLowerCase()
    .replace(/[^\w ]/g, "")
    .replaceAll(" ", "-");
  return `- [${title}](#${anchor}): ${functions.map(({ name }) => name).join(", ")}`;
}

export function functionReference(): string {
  const sections = FAMILIES.flatMap(({ title, functions }) => [
    `## ${title}`,
    ...functions.map(entry),
  ]);
  return [INTRODUCTION, FAMILIES.map(contentsLine).join("\n"), ...sections].join("\n\n");
}
