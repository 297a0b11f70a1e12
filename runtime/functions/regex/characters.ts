// The sets of characters that Java's patterns can name.
import { caseless, upperCharacter } from "../text/letter-case.js";

export interface CharacterSet {
  (code: number): boolean;
  /** True if it is known to have no other characters. */
  readonly isAscii?: boolean;
}

function marked(set: (code: number) => boolean, isAscii: boolean): CharacterSet {
  return Object.assign(set, { isAscii });
}

/** Which letters match their other case. */
export type Folding = "none" | "ascii" | "unicode";

export function complement(set: CharacterSet): CharacterSet {
  return (code) => !set(code);
}

export function union(sets: readonly CharacterSet[]): CharacterSet {
  if (sets.length === 1) return sets[0];
  const isAscii = sets.every((set) => set.isAscii);
  return marked((code) => sets.some((set) => set(code)), isAscii);
}

function folds(code: number, folding: Folding): boolean {
  return folding === "unicode" || (folding === "ascii" && code < 0x80);
}

export function folded(code: number, folding: Folding): number {
  return folds(code, folding) ? caseless(code) : code;
}

export function range(low: number, high: number, folding: Folding): CharacterSet {
  const isAscii = high < 0x80 && folding !== "unicode";
  if (low === high) {
    const wanted = folded(low, folding);
    return marked((code) => folded(code, folding) === wanted, isAscii);
  }
  const has = (code: number) => code >= low && code <= high;
  const hasOtherCase = (code: number) => has(upperCharacter(code)) || has(caseless(code));
  return marked((code) => has(code) || (folds(code, folding) && hasOtherCase(code)), isAscii);
}

/** The set that JavaScript writes as `[members]`, which brings Unicode's tables with it. */
export function javaScriptSet(members: string): CharacterSet {
  const expression = new RegExp(`[${members}]`, "v");
  const known = new Map<number, boolean>();
  return (code) => {
    let has = known.get(code);
    if (has === undefined) known.set(code, (has = expression.test(String.fromCodePoint(code))));
    return has;
  };
}

/** Each in ASCII, then as the flag `U` has it. */
const POSIX: Readonly<Record<string, readonly [string, string]>> = {
  Lower: ["a-z", "\\p{Lowercase}"],
  Upper: ["A-Z", "\\p{Uppercase}"],
  Alpha: ["a-zA-Z", "\\p{Alphabetic}"],
  Digit: ["0-9", "\\p{Nd}"],
  Alnum: ["a-zA-Z0-9", "\\p{Alphabetic}\\p{Nd}"],
  Punct: ["[!-~]--[a-zA-Z0-9]", "\\p{P}"],
  Graph: ["!-~", "^\\p{Z}\\p{Cc}\\p{Cs}\\p{Cn}"],
  Print: [" -~", "^\\p{Zl}\\p{Zp}\\p{Cc}\\p{Cs}\\p{Cn}"],
  Blank: [" \\t", "\\p{Zs}\\t"],
  Cntrl: ["\\0-\\x1f\\x7f", "\\p{Cc}"],
  XDigit: ["0-9a-fA-F", "\\p{Nd}\\p{Hex_Digit}"],
  Space: [" \\t-\\r", "\\p{White_Space}"],
  Word: ["\\w", "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}"],
};

const JAVA_NAMES: Readonly<Record<string, string>> = {
  ASCII: "\\0-\\x7f",
  L1: "\\0-\\xff",
  LD: "\\p{L}\\p{Nd}",
  all: "^",
  javaLowerCase: "\\p{Lowercase}",
  javaUpperCase: "\\p{Uppercase}",
  javaTitleCase: "\\p{Lt}",
  javaAlphabetic: "\\p{Alphabetic}",
  javaIdeographic: "\\p{Ideographic}",
  javaDigit: "\\p{Nd}",
  javaDefined: "\\p{Assigned}",
  javaLetter: "\\p{L}",
  javaLetterOrDigit: "\\p{L}\\p{Nd}",
  javaSpaceChar: "\\p{Z}",
  javaWhitespace: "[\\p{Z}\\t-\\r\\x1c-\\x1f]--[\\xa0\\u2007\\u202f]",
  javaISOControl: "\\p{Cc}",
  javaMirrored: "\\p{Bidi_Mirrored}",
};

/** The properties that follow `Is`, besides the POSIX names, by `looseName`. */
const PROPERTIES: Readonly<Record<string, string>> = {
  ALPHABETIC: "\\p{Alphabetic}",
  ASSIGNED: "\\p{Assigned}",
  CONTROL: "\\p{Cc}",
  HEXDIGIT: "\\p{Nd}\\p{Hex_Digit}",
  IDEOGRAPHIC: "\\p{Ideographic}",
  JOINCONTROL: "\\p{Join_Control}",
  LETTER: "\\p{L}",
  LOWERCASE: "\\p{Lowercase}",
  NONCHARACTERCODEPOINT: "\\p{Noncharacter_Code_Point}",
  PUNCTUATION: "\\p{P}",
  TITLECASE: "\\p{Lt}",
  UPPERCASE: "\\p{Uppercase}",
  WHITESPACE: "\\p{White_Space}",
};

/** JavaScript has no table of Unicode's blocks, so these are the ones in common use. */
const BLOCKS: Readonly<Record<string, string>> = {
  BASICLATIN: "\\0-\\x7f",
  LATIN1SUPPLEMENT: "\\x80-\\xff",
  LATINEXTENDEDA: "\\u0100-\\u017f",
  LATINEXTENDEDB: "\\u0180-\\u024f",
  COMBININGDIACRITICALMARKS: "\\u0300-\\u036f",
  GREEK: "\\u0370-\\u03ff",
  CYRILLIC: "\\u0400-\\u04ff",
  ARMENIAN: "\\u0530-\\u058f",
  HEBREW: "\\u0590-\\u05ff",
  ARABIC: "\\u0600-\\u06ff",
  DEVANAGARI: "\\u0900-\\u097f",
  THAI: "\\u0e00-\\u0e7f",
  HANGULJAMO: "\\u1100-\\u11ff",
  LATINEXTENDEDADDITIONAL: "\\u1e00-\\u1eff",
  GENERALPUNCTUATION: "\\u2000-\\u206f",
  CURRENCYSYMBOLS: "\\u20a0-\\u20cf",
  MISCELLANEOUSSYMBOLS: "\\u2600-\\u26ff",
  DINGBATS: "\\u2700-\\u27bf",
  CJKSYMBOLSANDPUNCTUATION: "\\u3000-\\u303f",
  HIRAGANA: "\\u3040-\\u309f",
  KATAKANA: "\\u30a0-\\u30ff",
  CJKUNIFIEDIDEOGRAPHS: "\\u4e00-\\u9fff",
  HANGULSYLLABLES: "\\uac00-\\ud7af",
  HALFWIDTHANDFULLWIDTHFORMS: "\\uff00-\\uffef",
  MISCELLANEOUSSYMBOLSANDPICTOGRAPHS: "\\u{1f300}-\\u{1f5ff}",
  EMOTICONS: "\\u{1f600}-\\u{1f64f}",
};

function lookUp<T>(table: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

function looseName(name: string): string {
  return name.toUpperCase().replace(/[-_ ]/g, "");
}

function ifJavaScriptKnows(key: string, value: string): string | undefined {
  try {
    return /^\w+$/.test(value) ? new RegExp(`\\p{${key}=${value}}`, "v").source : undefined;
  } catch {
    return undefined;
  }
}

function script(name: string): string | undefined {
  const titled = name.toLowerCase().replace(/(?<=^|_)./g, (letter) => letter.toUpperCase());
  return ifJavaScriptKnows("Script", titled);
}

function category(name: string, unicode: boolean): string | undefined {
  if (name.length <= 2) return lookUp(JAVA_NAMES, name) ?? ifJavaScriptKnows("gc", name);
  return lookUp(POSIX, name)?.[+unicode] ?? lookUp(JAVA_NAMES, name);
}

function property(name: string): string | undefined {
  const posix = Object.entries(POSIX).find(([key]) => looseName(key) === looseName(name));
  return posix?.[1][1] ?? lookUp(PROPERTIES, looseName(name));
}

function membersOf(name: string, unicode: boolean): string | undefined {
  const [, prefix = "", rest] = /^(I[sn]|\w+=)?(.*)$/s.exec(name) ?? [];
  if (prefix === "") return category(rest, unicode);
  if (prefix === "Is") return property(rest) ?? script(rest) ?? category(rest, false);
  if (/^(In|blk=|block=)$/i.test(prefix)) return lookUp(BLOCKS, looseName(rest));
  if (/^(sc|script)=$/i.test(prefix)) return script(rest);
  return /^(gc|general_category)=$/i.test(prefix) ? category(rest, false) : undefined;
}

/** The set `\p{name}`, if it is known. */
export function namedSet(name: string, unicode: boolean): CharacterSet | undefined {
  const members = membersOf(name, unicode);
  if (members === undefined) return undefined;
  return marked(javaScriptSet(members), !unicode && Object.hasOwn(POSIX, name));
}

/** The set of an escape such as `\d`, by its lower-case letter. */
export function escapedSet(letter: string, unicode: boolean): CharacterSet | undefined {
  if (letter === "h") return javaScriptSet("\\t\\p{Zs}\\u180e");
  if (letter === "v") return javaScriptSet("\\n-\\r\\x85\\u2028\\u2029");
  const name = lookUp({ d: "Digit", s: "Space", w: "Word" }, letter);
  return name === undefined ? undefined : namedSet(name, unicode);
}

/** Under the flag `d`, only a line feed ends a line. */
export function endsLine(code: number, onlyLineFeed: boolean): boolean {
  if (code === 0x0a) return true;
  return !onlyLineFeed && (code === 0x0d || code === 0x85 || code === 0x2028 || code === 0x2029);
}
