// Reads the conformance cases, and puts results into a form in which they can be compared.
import fs from "node:fs";
import { lines } from "./scripts.js";

const FOLDER = new URL("../conformance/cases/", import.meta.url);

function sectionsOf(text) {
  return text
    .split(/^--- /m)
    .slice(1)
    .map((section) => {
      const newline = section.indexOf("\n");
      const [kind, ...words] = section.slice(0, newline).split(" ");
      const body = section.slice(newline + 1);
      if (words.includes("base64")) return { kind, words, bytes: Buffer.from(body, "base64") };
      return { kind, words, bytes: Buffer.from(words.includes("json") ? JSON.parse(body) : body) };
    });
}

function compileOptions(args) {
  const options = { params: {}, paramFiles: [], resolveParams: true };
  for (let i = 0; i < args.length; i += 2) {
    const [, name, value] = /^(\w+)=(.*)$/.exec(args[i + 1]) ?? [];
    if (["-p", "-param"].includes(args[i])) options.params[name] = value;
    else options.paramFiles.push(args[i + 1]);
  }
  return options;
}

function parseCase(topic, text, shared) {
  const sections = [...shared, ...sectionsOf(text)];
  const all = (kind) => sections.filter((section) => section.kind === kind);
  const textOf = (kind) => all(kind)[0]?.bytes.toString() ?? "";
  return {
    name: `${topic}/${text.slice(0, text.indexOf("\n"))}`,
    script: textOf("script"),
    files: Object.fromEntries(all("file").map(({ words, bytes }) => [words[0], bytes])),
    options: compileOptions(lines(textOf("args"))),
    compare: all("compare")[0]?.words ?? [],
    fails: all("fails").length > 0,
    mentions: lines(textOf("mentions")),
    stdout: textOf("stdout"),
    stored: all("stored").map(({ words, bytes }) => ({ folder: words[0], text: bytes.toString() })),
  };
}

export function readCases() {
  return fs.readdirSync(FOLDER).flatMap((file) => {
    const [preamble, ...cases] = fs.readFileSync(new URL(file, FOLDER), "utf8").split(/^=== /m);
    return cases.map((text) => parseCase(file.replace(".cases", ""), text, sectionsOf(preamble)));
  });
}

/** Sorts the members of the brackets that start with one of the given characters, innermost first. */
function withSortedMembers(line, sorted) {
  const hide = (text) =>
    text.replace(/[,()[\]{}]/g, (mark) => String.fromCharCode(0xe000 + mark.charCodeAt(0)));
  const innermost = /\([^()[\]{}]*\)|\[[^()[\]{}]*\]|\{[^()[\]{}]*\}/g;
  for (let before; before !== line;) {
    before = line;
    line = line.replace(innermost, (group) => {
      const members = group.slice(1, -1).split(",");
      return hide(
        group[0] + (sorted.includes(group[0]) ? members.sort() : members).join(",") + group.at(-1),
      );
    });
  }
  return line.replace(/[\ue000-\ue07f]/g, (mark) =>
    String.fromCharCode(mark.charCodeAt(0) - 0xe000),
  );
}

/** The rows of a text, with everything that the `compare` words leave open made canonical. */
export function canonicalRows(text, compare) {
  // The nudge moves exact ties off the rounding boundary.
  const rounded = (number) => (number * (1 + 3.3e-13)).toExponential(9);
  const rows = lines(text).map((row) => {
    if (/^\w+: \{.*\}$/.test(row)) return row;
    const numbers = compare.includes("approx") ? row.replace(/\d+\.\d+(E-?\d+)?/g, rounded) : row;
    return withSortedMembers(numbers, compare.includes("bags") ? "[" : "[{");
  });
  return compare.includes("rows") ? rows : rows.sort();
}
