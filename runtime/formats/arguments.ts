// The arguments that scripts give to loaders and storers.
import { fail, quote } from "../errors.js";

/** PigStorage reads three escapes itself. Oddly, the digits after `\u` are decimal. */
export function delimiterByte(spelling: string): number {
  const [, letter, digits] = /^\\([tux])(\w*)$/.exec(spelling) ?? [];
  const escaped = letter === "t" ? 9 : Number(letter === "x" ? `0x${digits}` : digits);
  const code = spelling.length === 1 ? spelling.charCodeAt(0) : escaped;
  if (code < (letter ? 0x100 : 0x80)) return code;
  return fail("bad-delimiter", `the delimiter must be one ASCII character, not ${quote(spelling)}`);
}

function unknownOption(given: string, known: readonly string[]): never {
  return fail(
    "bad-argument",
    `${quote(given)} is not an option here`,
    `the options are ${known.join(", ")}`,
  );
}

/** One of some words, in any letter case. */
export function oneOf<const Word extends string>(given: string, words: readonly Word[]): Word {
  return (
    words.find((word) => word.toLowerCase() === given.toLowerCase()) ?? unknownOption(given, words)
  );
}

/** Reads options such as `-schema -overwrite true`. `known` says which of them take a value. */
export function parseFlags<Name extends string>(
  options: string,
  known: Record<Name, boolean>,
): Map<Name, string | undefined> {
  const names = Object.keys(known) as Name[];
  const words = options.split(/\s+/).filter(Boolean);
  const flags = new Map<Name, string | undefined>();
  for (let i = 0; i < words.length; i++) {
    const name =
      names.find((name) => name === words[i].replace(/^--?/, "")) ??
      unknownOption(
        words[i],
        names.map((name) => `-${name}`),
      );
    flags.set(name, known[name] && !words[i + 1]?.startsWith("-") ? words[++i] : undefined);
  }
  return flags;
}
