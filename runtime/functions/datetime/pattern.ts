// Joda-Time's patterns, compiled to a list of elements that both reading and printing follow.
import { fail, quote } from "../../errors.js";
import { LAST_YEAR } from "../../values/datetime.js";
import { type Text, textFromBytes } from "../../values/text.js";
import { remembering } from "../text/remembering.js";

/** What a pattern letter stands for. */
interface Field {
  readonly lowest: number;
  readonly highest: number;
  /** The words for its values, from the lowest. The first three letters are the short form. */
  readonly words?: string;
}

const FIELDS: Readonly<Record<string, Field | undefined>> = {
  G: { lowest: 0, highest: 1, words: "BC AD" },
  C: { lowest: 0, highest: 2_922_789 },
  Y: { lowest: 1, highest: LAST_YEAR },
  y: { lowest: 0, highest: LAST_YEAR },
  x: { lowest: 0, highest: LAST_YEAR },
  w: { lowest: 1, highest: 53 },
  M: {
    lowest: 1,
    highest: 12,
    words: "January February March April May June July August September October November December",
  },
  D: { lowest: 1, highest: 366 },
  d: { lowest: 1, highest: 31 },
  e: { lowest: 1, highest: 7 },
  E: {
    lowest: 1,
    highest: 7,
    words: "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
  },
  a: { lowest: 0, highest: 1, words: "AM PM" },
  H: { lowest: 0, highest: 23 },
  k: { lowest: 1, highest: 24 },
  K: { lowest: 0, highest: 11 },
  h: { lowest: 1, highest: 12 },
  m: { lowest: 0, highest: 59 },
  s: { lowest: 0, highest: 59 },
  S: { lowest: 0, highest: 999 },
};

const NO_FIELD: Field = { lowest: 0, highest: 0 };

type Form =
  "number" | "year" | "short year" | "word" | "fraction" | "offset" | "zone id" | "zone name";

function formOf(letter: string, count: number): Form {
  if (letter === "Z") return count < 3 ? "offset" : "zone id";
  if (letter === "z") return "zone name";
  if (letter === "S") return "fraction";
  if ("xyY".includes(letter) && count === 2) return "short year";
  if ("xy".includes(letter)) return "year";
  return FIELDS[letter]?.words && (letter !== "M" || count > 2) ? "word" : "number";
}

const bytesOf = (value: string) => textFromBytes(Buffer.from(value));

/** Three letters as one number, whatever their case. */
export function wordKey(view: DataView, at: number): number {
  return view.getInt32(at, true) & 0xdfdfdf;
}

/** The keys of the months all leave different remainders by this, and so do those of the days. */
export const WORD_SLOTS = 34;

/** A run of one pattern letter. */
export class Element {
  readonly form: Form;
  readonly field: Field;
  readonly shortWords: readonly Text[];
  readonly longWords: readonly Text[];
  /** By a key's remainder: the key, with its word's index in the highest byte. */
  readonly wordsByKey: Int32Array;
  /** The most digits to read. */
  readonly digits: number;
  /** The same if they simply are its value, and otherwise 0. */
  readonly plainDigits: number;
  /** The fixed text that follows it. */
  readonly suffix: Text;
  /** The suffix if it is one byte that is no digit, and otherwise -1. */
  readonly separator: number;
  /** What was last read for it. */
  value = 0;

  constructor(
    readonly letter: string,
    readonly count: number,
    suffix: string,
    next: Element | undefined,
  ) {
    this.form = formOf(letter, count);
    this.field = FIELDS[letter] ?? NO_FIELD;
    const words = this.field.words?.split(" ") ?? [];
    this.shortWords = words.map((word) => bytesOf(word.slice(0, 3)));
    this.longWords = words.map(bytesOf);
    // A year takes all the digits that it finds, unless another number needs them.
    const crowded = "xyY".includes(letter) && suffix === "" && next?.isNumeric;
    const usualDigits = crowded || "CS".includes(letter) ? 0 : String(this.field.highest).length;
    this.digits = Math.max(count, usualDigits);
    this.plainDigits =
      this.form === "number" || this.form === "year" ? Math.min(this.digits, 9) : 0;
    this.suffix = bytesOf(suffix);
    this.separator =
      /^\D$/.test(suffix) && this.suffix.byteLength === 1 ? suffix.charCodeAt(0) : -1;
    this.wordsByKey = new Int32Array(WORD_SLOTS).fill(-1);
    for (const [index, { view, byteLength }] of this.shortWords.entries()) {
      const key = wordKey(view, 0);
      if (byteLength === 3) this.wordsByKey[key % WORD_SLOTS] = key | (index << 24);
    }
  }

  get isNumeric(): boolean {
    return this.field !== NO_FIELD && this.form !== "word";
  }
}

export class DatePattern {
  /** The fixed text before the first element. */
  readonly prefix: Text;
  readonly elements: Element[] = [];
  /** The element that gives each part of a date that is read, if one does. */
  readonly parts;

  constructor(readonly spelling: string) {
    if (spelling === "") fail("bad-pattern", "a datetime pattern can't be empty");
    const { elements } = this;
    const tokens = spelling.match(/([a-zA-Z])\1*|'(?:[^']|'')*'?|[^a-zA-Z']+/g) ?? [];
    let fixed = "";
    for (const token of tokens.reverse()) {
      if (/^[a-z]/i.test(token)) {
        checkLetter(token[0], spelling);
        elements.unshift(new Element(token[0], token.length, fixed, elements.at(0)));
        fixed = "";
      } else {
        fixed = (token === "''" ? "'" : token.replace(/^'|'('?)/g, "$1")) + fixed;
      }
    }
    this.prefix = bytesOf(fixed);
    const last = (letters: string) => elements.findLast(({ letter }) => letters.includes(letter));
    this.parts = {
      era: last("G"),
      year: last("xyY"),
      weekYear: last("x"),
      week: last("w"),
      month: last("M"),
      dayOfYear: last("D"),
      day: last("d"),
      weekday: last("eE"),
      halfDay: last("a"),
      hour: last("Hk"),
      hourOfHalfDay: last("hK"),
      minute: last("m"),
      second: last("s"),
      millisecond: last("S"),
      offset: elements.findLast(({ form }) => form === "offset"),
    };
  }
}

function checkLetter(letter: string, pattern: string): void {
  if (letter in FIELDS || "zZ".includes(letter)) return;
  fail(
    "bad-pattern",
    `the letter ${letter} means nothing in the datetime pattern ${quote(pattern)}`,
    letter === "X"
      ? "an offset is Z, or ZZ with a colon"
      : `put fixed text in quotes, which a script writes as \\'${letter}\\'`,
  );
}

export const datePattern = /* @__PURE__ */ remembering((spelling) => new DatePattern(spelling));
