// Making datetimes: from numbers, from ISO 8601 and from text that follows a pattern.
import { fail, quote } from "../../errors.js";
import { running } from "../../running.js";
import {
  dayOfWeek,
  daysFromCivil,
  daysInYear,
  firstMonday,
  hasDay,
  MILLIS_PER_DAY,
  weeksInYear,
} from "../../values/calendar.js";
import { unconvertible } from "../../values/cast-text.js";
import {
  DateReader,
  DateTime,
  NO_DIGITS,
  parseDateTime,
  twoDigits,
} from "../../values/datetime.js";
import type { Long } from "../../values/long.js";
import type { Text } from "../../values/text.js";
import { defaultZone, fixedZone, type Zone, zoneFromString } from "../../values/zone.js";
import { remembering } from "../text/remembering.js";
import { type DatePattern, type Element, WORD_SLOTS, wordKey } from "./pattern.js";

export function dateFromMillis(millis: Long): DateTime {
  return new DateTime(Number(millis), defaultZone());
}

export function currentTime(): DateTime {
  return dateFromMillis(running.task.startTime);
}

export function dateFromIso(text: Text): DateTime {
  return (
    parseDateTime(text) ??
    fail(
      "bad-datetime",
      `${quote(text.toString())} is not an ISO 8601 datetime`,
      "other forms need a pattern, as in ToDate(text, 'dd/MM/yyyy'), and milliseconds must be a long",
    )
  );
}

export const timeZone = /* @__PURE__ */ remembering(
  (spelling) =>
    zoneFromString(spelling) ??
    fail(
      "unknown-zone",
      `there is no time zone named ${quote(spelling)}`,
      "use a name such as 'Europe/Oslo' or an offset such as '+05:30'",
    ),
);

/** Joda-Time reads only the abbreviations that it holds to be unambiguous. */
const ABBREVIATED_ZONES: Readonly<Record<string, string | undefined>> = {
  UT: "UTC",
  UTC: "UTC",
  GMT: "UTC",
  EST: "America/New_York",
  EDT: "America/New_York",
  CST: "America/Chicago",
  CDT: "America/Chicago",
  MST: "America/Denver",
  MDT: "America/Denver",
  PST: "America/Los_Angeles",
  PDT: "America/Los_Angeles",
};

/** The zone that a word starts with, if any, and its name there. */
interface LeadingZone {
  readonly name: string;
  readonly zone: Zone | null;
}

const leadingZoneId = /* @__PURE__ */ remembering((word): LeadingZone => {
  const name = /^[A-Za-z][\w/]*(?:-[A-Za-z]\w*|(?<=GMT)[+-]\d+)*/.exec(word)?.[0] ?? "";
  return { name, zone: zoneFromString(name) };
});

const leadingAbbreviation = /* @__PURE__ */ remembering((word): LeadingZone => {
  const name = /^[A-Z]{2,3}/.exec(word)?.[0] ?? "";
  return { name, zone: zoneFromString(ABBREVIATED_ZONES[name] ?? "") };
});

function lowerCase(byte: number): number {
  return (byte - 0x41) >>> 0 < 26 ? byte | 0x20 : byte;
}

/** A two-digit year is the one from 80 years ago to 19 years from now. */
let earliestShortYear: number | undefined;

class PatternReader extends DateReader {
  /** The zone that the text names, if it does. */
  zone: Zone | null = null;

  /** Leaves each element's value in the element. False if the text doesn't fit. */
  read(text: Text, { prefix, elements }: DatePattern): boolean {
    this.start(text);
    this.zone = null;
    if (prefix.byteLength > 0 && !this.skipsText(prefix)) return false;
    const { view } = text;
    const end = text.end | 0;
    let at = this.at | 0;
    for (let i = 0; i < elements.length; i++) {
      const element = elements[i];
      // Two or four digits and a separator, which most of a date is, are read without a call.
      const { plainDigits, separator, field } = element;
      let word = view.getInt32(at, true);
      let value = twoDigits(word);
      let after = (at + 2) | 0;
      if (plainDigits > 2) {
        value = value * 100 + twoDigits(word >> 16);
        word = view.getInt32(after, true);
        after = (after + 2) | 0;
      }
      const next = separator < 0 ? after : (after + 1) | 0;
      const isEnded =
        separator < 0
          ? element.suffix.byteLength === 0 && (after === end || after - at === plainDigits)
          : ((word >> 16) & 0xff) === separator;
      const isValid = value < NO_DIGITS && value >= field.lowest && value <= field.highest;
      if (isEnded && isValid && next <= end && after - at <= plainDigits) {
        element.value = value;
        at = next;
      } else {
        this.at = at;
        if (!this.readElement(element, text)) return false;
        at = this.at | 0;
      }
    }
    this.at = at;
    return at === end;
  }

  private readElement(element: Element, text: Text): boolean {
    const value = this.value(element, text);
    if (Number.isNaN(value)) return false;
    element.value = value | 0;
    const { suffix } = element;
    if (this.at < this.end && this.bytes[this.at] === element.separator) this.at++;
    else if (suffix.byteLength > 0) return this.skipsText(suffix);
    return true;
  }

  private value(element: Element, text: Text): number {
    const { digits } = element;
    switch (element.form) {
      case "number":
        return this.number(element.plainDigits, element.field.lowest, element.field.highest);
      case "year":
        return this.year(digits);
      case "word":
        return this.word(element);
      case "offset":
        return this.offset();
      case "fraction":
        return this.fraction(digits, 1000);
      case "short year":
        return this.shortYear(digits);
      case "zone id":
        return this.namedZone(text, leadingZoneId);
      case "zone name":
        return this.namedZone(text, leadingAbbreviation);
    }
  }

  /** Letter case doesn't count. */
  private skipsText({ bytes: wanted, start, end }: Text): boolean {
    const { bytes } = this;
    let { at } = this;
    if (at + end - start > this.end) return false;
    for (let i = start; i < end; i++, at++) {
      if (bytes[at] !== wanted[i] && lowerCase(bytes[at]) !== lowerCase(wanted[i])) return false;
    }
    this.at = at;
    return true;
  }

  /** Either form of a word is read, whichever the pattern has. */
  private word({ field, wordsByKey, shortWords, longWords }: Element): number {
    const key = wordKey(this.view, this.at);
    const known = wordsByKey[key % WORD_SLOTS];
    if ((known & 0xffffff) !== key || this.at + 3 > this.end) {
      // AM and PM are too short for a key.
      const index = shortWords.findIndex((word) => this.skipsText(word));
      return index < 0 ? NaN : field.lowest + index;
    }
    const goesOn = this.bytes[this.at + 3] >= 0x41;
    if (!goesOn || !this.skipsText(longWords[known >> 24])) this.at += 3;
    return field.lowest + (known >> 24);
  }

  private shortYear(digits: number): number {
    const isShort = this.digitsAhead(Math.min(digits, 3)) === 2;
    if (!isShort && digits === 2) return NaN;
    const year = this.year(digits);
    const earliest = (earliestShortYear ??= new Date().getFullYear() - 80);
    return isShort ? earliest + ((year + 100 - (earliest % 100)) % 100) : year;
  }

  private namedZone(text: Text, find: (word: Text) => LeadingZone): number {
    let end = this.at;
    while (end < this.end && this.bytes[end] > 0x20) end++;
    const { name, zone } = find(text.slice(this.at, end));
    this.zone = zone;
    this.at += name.length;
    return this.zone ? 0 : NaN;
  }
}

const reader = /* @__PURE__ */ new PatternReader();

/** The day that was read, or NaN if the calendar has no such day. */
function daysRead(parts: DatePattern["parts"]): number {
  const { era, week, month, dayOfYear, day, weekday } = parts;
  // Without a year Joda-Time takes 2000, so that 29 February can be read, but 1970 for a bare time.
  let year = parts.year?.value ?? ((month ?? day ?? dayOfYear ?? week ?? weekday) ? 2000 : 1970);
  if (era?.value === 0) year = 1 - year;
  let days: number;
  if (day || (month && !week && !dayOfYear)) {
    const monthOfYear = month?.value ?? 1;
    const dayOfMonth = day?.value ?? 1;
    if (!hasDay(year, monthOfYear, dayOfMonth)) return NaN;
    days = daysFromCivil(year, monthOfYear, dayOfMonth);
  } else if (dayOfYear) {
    if (dayOfYear.value > daysInYear(year)) return NaN;
    days = daysFromCivil(year, 1, dayOfYear.value);
  } else if (week ?? parts.weekYear) {
    if (week && week.value > weeksInYear(year)) return NaN;
    days = firstMonday(year) + ((week?.value ?? 1) - 1) * 7;
  } else {
    days = daysFromCivil(year, 1, 1);
  }
  return weekday ? days + weekday.value - dayOfWeek(days) : days;
}

function timeRead(parts: DatePattern["parts"]): number {
  const { hour, halfDay, hourOfHalfDay, minute, second, millisecond } = parts;
  const hours = hour
    ? hour.value % 24
    : (halfDay?.value ?? 0) * 12 + ((hourOfHalfDay?.value ?? 0) % 12);
  const seconds = (hours * 60 + (minute?.value ?? 0)) * 60 + (second?.value ?? 0);
  return seconds * 1000 + (millisecond?.value ?? 0);
}

/** The instant that a text names, or NaN. `zone` is for a text that has no offset or zone. */
function readInstant(text: Text, pattern: DatePattern, zone: Zone): number {
  if (!reader.read(text, pattern)) return NaN;
  const { parts } = pattern;
  const local = daysRead(parts) * MILLIS_PER_DAY + timeRead(parts);
  if (parts.offset) return local - parts.offset.value;
  return Number.isNaN(local) ? NaN : ((reader.zone ?? zone).instantOf(local) ?? NaN);
}

export function readDate(text: Text, pattern: DatePattern, zone?: Zone): DateTime {
  const usualZone = zone ?? defaultZone();
  const millis = readInstant(text, pattern, usualZone);
  if (Number.isNaN(millis)) fail("bad-datetime", describeMisfit(text, pattern));
  return new DateTime(millis, zone ?? reader.zone ?? usualZone);
}

function describeMisfit(text: Text, pattern: DatePattern): string {
  const shown = quote(text.toString());
  if (!reader.read(text, pattern)) {
    return `${shown} doesn't fit the datetime pattern ${quote(pattern.spelling)}`;
  }
  if (Number.isNaN(daysRead(pattern.parts))) return `${shown} is a day that the calendar lacks`;
  return `${shown} is a time that was skipped when the clocks went forward`;
}

/** Piggybank's way, which keeps an offset that it reads and gives null for a misfit. */
export function readDateOrNull(text: Text, pattern: DatePattern): DateTime | null {
  const millis = readInstant(text, pattern, defaultZone());
  if (Number.isNaN(millis)) return unconvertible(text, "datetime");
  const { offset } = pattern.parts;
  return new DateTime(millis, offset ? fixedZone(offset.value) : (reader.zone ?? defaultZone()));
}

/** As Java's SimpleDateFormat reads, which ignores whatever follows the date. */
export function readLeadingDate(text: Text, pattern: DatePattern, zone: Zone): DateTime | null {
  let millis = readInstant(text, pattern, zone);
  if (reader.at < text.end) millis = readInstant(text.slice(text.start, reader.at), pattern, zone);
  return Number.isNaN(millis) ? unconvertible(text, "datetime") : new DateTime(millis, zone);
}
