// Joda-Time's patterns, compiled to a list of elements that both reading and printing follow.
import { fail, quote } from "../../errors.js";
import {
  civilFromDays,
  dayOfWeek,
  daysFromCivil,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  weekOf,
  weekYearOf,
} from "../../values/calendar.js";
import { LAST_YEAR } from "../../values/datetime.js";
import { type Text, textFromBytes } from "../../values/text.js";
import { remembering } from "../text/remembering.js";

/** What a pattern letter stands for. */
interface Field {
  readonly lowest: number;
  readonly highest: number;
  /** Its value on a day since 1970, at a time of day. */
  readonly of: (days: number, time: number) => number;
  /** The words for its values, from the lowest. The first three letters are the short form. */
  readonly words?: string;
}

const yearOf = (days: number) => civilFromDays(days).year;
const hourOf = (_: number, time: number) => (time / MILLIS_PER_HOUR) | 0;

const FIELDS: Readonly<Record<string, Field | undefined>> = {
  G: { lowest: 0, highest: 1, of: (days) => +(yearOf(days) > 0), words: "BC AD" },
  C: { lowest: 0, highest: 2_922_789, of: (days) => (Math.abs(yearOf(days)) / 100) | 0 },
  Y: { lowest: 1, highest: LAST_YEAR, of: (days) => Math.max(yearOf(days), 1 - yearOf(days)) },
  y: { lowest: 0, highest: LAST_YEAR, of: yearOf },
  x: { lowest: 0, highest: LAST_YEAR, of: weekYearOf },
  w: { lowest: 1, highest: 53, of: weekOf },
  M: {
    lowest: 1,
    highest: 12,
    of: (days) => civilFromDays(days).month,
    words: "January February March April May June July August September October November December",
  },
  D: { lowest: 1, highest: 366, of: (days) => days - daysFromCivil(yearOf(days), 1, 0) },
  d: { lowest: 1, highest: 31, of: (days) => civilFromDays(days).day },
  e: { lowest: 1, highest: 7, of: dayOfWeek },
  E: {
    lowest: 1,
    highest: 7,
    of: dayOfWeek,
    words: "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
  },
  a: { lowest: 0, highest: 1, of: (days, time) => +(hourOf(days, time) >= 12), words: "AM PM" },
  H: { lowest: 0, highest: 23, of: hourOf },
  k: { lowest: 1, highest: 24, of: (days, time) => hourOf(days, time) || 24 },
  K: { lowest: 0, highest: 11, of: (days, time) => hourOf(days, time) % 12 },
  h: { lowest: 1, highest: 12, of: (days, time) => hourOf(days, time) % 12 || 12 },
  m: { lowest: 0, highest: 59, of: (_, time) => ((time / MILLIS_PER_MINUTE) | 0) % 60 },
  s: { lowest: 0, highest: 59, of: (_, time) => ((time / 1000) | 0) % 60 },
  S: { lowest: 0, highest: 999, of: (_, time) => time % 1000 },
};

const NO_FIELD: Field = { lowest: 0, highest: 0, of: () => 0 };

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

/** A run of one pattern letter. */
export class Element {
  readonly form: Form;
  readonly field: Field;
  readonly shortWords: readonly Text[];
  readonly longWords: readonly Text[];
  readonly wordKeys: readonly number[];
  /** The most digits to read. */
  readonly digits: number;
  /** The same if they simply are its value, and otherwise 0. */
  readonly plainDigits: number;
  /** The fixed text that follows it. */
  readonly suffix: Text;
  /** The suffix if it is one byte, and otherwise -1. */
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
    this.separator = this.suffix.byteLength === 1 ? suffix.charCodeAt(0) : -1;
    this.wordKeys = words.length > 2 ? this.shortWords.map(({ view }) => wordKey(view, 0)) : [];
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
