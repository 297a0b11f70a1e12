import type { ByteWriter } from "./byte-writer.js";
import {
  civilFromDays,
  dayOf,
  daysFromCivil,
  daysInMonth,
  daysInYear,
  firstMonday,
  hasDay,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  timeOfDay,
  weeksInYear,
} from "./calendar.js";
import { POWERS_OF_TEN } from "./parse-numbers.js";
import { printLong } from "./print-numbers.js";
import { type Text, viewOf } from "./text.js";
import { defaultZone, fixedZone, type Zone } from "./zone.js";

/** An instant, and the zone in which its fields are read. */
export class DateTime {
  constructor(
    /** Since 1970-01-01T00:00:00Z. */
    readonly millis: number,
    readonly zone: Zone,
  ) {}

  get offset(): number {
    return this.zone.offsetAt(this.millis);
  }

  /** What clocks in its zone show, as milliseconds since they showed 1970-01-01T00:00:00. */
  get local(): number {
    return this.millis + this.offset;
  }
}

/** The characters of a number below 100, the first in the higher byte. */
function digitPair(value: number): number {
  const tens = (value / 10) | 0;
  return 0x3030 | (tens << 8) | (value - tens * 10);
}

/** Prints at least `width` digits, after a minus if there is one. */
export function printPadded(out: ByteWriter, value: number, width: number): void {
  if (width > 4 || value < 0 || value >= POWERS_OF_TEN[width])
    return printAnyPadded(out, value, width);
  const hundreds = (value / 100) | 0;
  const four = (digitPair(hundreds) << 16) | digitPair(value - hundreds * 100);
  out.reserve(4);
  out.view.setInt32(out.length, four << (32 - 8 * width));
  out.length += width;
}

function printAnyPadded(out: ByteWriter, value: number, width: number): void {
  if (value < 0) out.appendString("-");
  const magnitude = Math.abs(value);
  for (let limit = 10; width > 1; width--, limit *= 10) if (magnitude < limit) out.byte(0x30);
  printLong(out, magnitude);
}

/** Prints a character and two digits. */
function printField(out: ByteWriter, before: string, value: number): void {
  out.reserve(4);
  out.view.setInt32(out.length, (before.charCodeAt(0) << 24) | (digitPair(value) << 8));
  out.length += 3;
}

/** Prints `2021-03-04T05:06:07.089+05:30`. */
export function printDateTime(out: ByteWriter, value: DateTime): void {
  const { offset } = value;
  const local = value.millis + offset;
  const time = timeOfDay(local);
  const { year, month, day } = civilFromDays(dayOf(local));
  printPadded(out, year, 4);
  printField(out, "-", month);
  printField(out, "-", day);
  printField(out, "T", (time / MILLIS_PER_HOUR) | 0);
  printField(out, ":", ((time / MILLIS_PER_MINUTE) | 0) % 60);
  printField(out, ":", ((time / 1000) | 0) % 60);
  out.byte(0x2e);
  printPadded(out, time % 1000, 3);
  if (offset === 0) return out.byte(0x5a);
  printOffset(out, offset, ":");
  if (offset % MILLIS_PER_MINUTE !== 0) printField(out, ":", (Math.abs(offset) / 1000) % 60);
}

/** Prints the hours and minutes of an offset, after its sign. */
export function printOffset(out: ByteWriter, offset: number, separator: string): void {
  const minutes = (Math.abs(offset) / MILLIS_PER_MINUTE) | 0;
  printField(out, offset < 0 ? "-" : "+", (minutes / 60) | 0);
  out.appendString(separator);
  printPadded(out, minutes % 60, 2);
}

export const LAST_YEAR = 292_278_993;

/** Higher than any part of a date, even as its last two digits. */
export const NO_DIGITS = 10_000;

/** The value of the two digits in a word's lower half, or NO_DIGITS. */
export function twoDigits(word: number): number {
  const digits = word ^ 0x3030;
  const areDigits = ((digits | (digits + 0x7676)) & 0x8080) === 0;
  return areDigits ? (digits & 0xff) * 10 + ((digits >> 8) & 0xff) : NO_DIGITS;
}

/** Reads the parts of a date as Joda-Time does. A part that is missing or wrong gives NaN. */
export class DateReader {
  bytes: Buffer = Buffer.alloc(0);
  view = viewOf(this.bytes);
  at = 0;
  end = 0;

  start(text: Text): void {
    this.bytes = text.bytes;
    this.view = text.view;
    this.at = text.start;
    this.end = text.end;
  }

  skips(character: string): boolean {
    const found = this.at < this.end && this.bytes[this.at] === character.charCodeAt(0);
    if (found) this.at++;
    return found;
  }

  digitsAhead(most: number): number {
    const last = Math.min(this.end, this.at + most);
    let at = this.at;
    while (at < last && (this.bytes[at] - 0x30) >>> 0 <= 9) at++;
    return at - this.at;
  }

  /** Of up to nine digits. */
  number(mostDigits: number, lowest: number, highest: number): number {
    const { bytes, at: first } = this;
    const last = Math.min(this.end, first + mostDigits);
    let at = first;
    let value = 0;
    for (; at < last; at++) {
      const digit = bytes[at] - 0x30;
      if (digit >>> 0 > 9) break;
      value = (value * 10 + digit) | 0;
    }
    this.at = at;
    return at > first && value >= lowest && value <= highest ? value : NaN;
  }

  year(mostDigits: number): number {
    const negative = !this.skips("+") && this.skips("-");
    const year = this.number(mostDigits, 0, LAST_YEAR);
    return negative ? 0 - year : year;
  }

  /** The digits after a point, as a share of `unit`. */
  fraction(mostDigits: number, unit: number): number {
    const first = this.at;
    let share = this.number(Math.min(mostDigits, 9), 0, 999_999_999) * unit;
    for (let at = first; at < this.at; at++) share = Math.floor(share / 10);
    if (mostDigits > 9) this.at += this.digitsAhead(mostDigits - 9);
    return share;
  }

  /** An ISO 8601 date, in days since 1970. */
  days(): number {
    const { view, at } = this;
    if (at + 10 > this.end) return this.daysInAnyForm();
    const start = view.getInt32(at, true);
    const middle = view.getInt32(at + 4, true);
    const year = twoDigits(start) * 100 + twoDigits(start >> 16);
    const month = twoDigits(middle >> 8);
    const day = twoDigits(view.getUint16(at + 8, true));
    const isUsual = (middle & 0xff0000ff) === 0x2d00002d && year < NO_DIGITS && month <= 12;
    if (!isUsual || month === 0 || day === 0 || !hasDay(year, month, day))
      return this.daysInAnyForm();
    this.at = at + 10;
    return daysFromCivil(year, month, day);
  }

  private daysInAnyForm(): number {
    const year = this.year(9);
    if (Number.isNaN(year)) return NaN;
    if (!this.skips("-")) return daysFromCivil(year, 1, 1);
    if (this.skips("W")) {
      const monday = firstMonday(year) + (this.number(2, 1, weeksInYear(year)) - 1) * 7;
      return monday + (this.skips("-") ? this.number(1, 1, 7) - 1 : 0);
    }
    if (this.digitsAhead(3) === 3) {
      return daysFromCivil(year, 1, 1) + this.number(3, 1, daysInYear(year)) - 1;
    }
    const month = this.number(2, 1, 12);
    const day = this.skips("-") ? this.number(2, 1, daysInMonth(year, month)) : 1;
    return Number.isNaN(month) ? NaN : daysFromCivil(year, month, day);
  }

  time(): number {
    const { view, at } = this;
    const start = view.getInt32(at, true);
    const rest = view.getInt32(at + 4, true);
    const hour = twoDigits(start);
    const minute = twoDigits((start >>> 24) | (rest << 8));
    const second = twoDigits(rest >> 16);
    const hasColons = ((start & 0xff0000) | (rest & 0xff00)) === 0x3a3a00;
    if (at + 8 > this.end || !hasColons || hour > 23 || minute > 59 || second > 59)
      return this.timeInAnyForm();
    this.at = at + 8;
    return this.withFraction(((hour * 60 + minute) * 60 + second) * 1000, 1000);
  }

  private timeInAnyForm(): number {
    if (this.digitsAhead(1) === 0) return 0;
    let unit = MILLIS_PER_HOUR;
    let time = this.number(2, 0, 23) * unit;
    while (unit > 1000 && this.skips(":")) time += this.number(2, 0, 59) * (unit /= 60);
    return this.withFraction(time, unit);
  }

  private withFraction(time: number, unit: number): number {
    if (this.at === this.end) return time;
    return this.skips(".") || this.skips(",") ? time + this.fraction(18, unit) : time;
  }

  /** Exactly two digits, perhaps after a colon. Otherwise nothing is read, and it gives -1. */
  private pair(highest: number): number {
    const at = this.bytes[this.at] === 0x3a ? this.at + 1 : this.at;
    const value = at + 2 > this.end ? NO_DIGITS : twoDigits(this.view.getUint16(at, true));
    if (value > highest) return -1;
    this.at = at + 2;
    return value;
  }

  /** `Z`, or hours with a sign, and perhaps minutes and seconds. */
  offset(): number {
    const negative = this.skips("-");
    if (!negative && !this.skips("+")) return this.skips("Z") || this.skips("z") ? 0 : NaN;
    const hours = this.pair(23);
    if (hours < 0) return NaN;
    const minutes = this.pair(59);
    const seconds = minutes < 0 || this.at === this.end ? 0 : this.pair(59);
    const offset = ((hours * 60 + Math.max(minutes, 0)) * 60 + Math.max(seconds, 0)) * 1000;
    return negative ? 0 - offset : offset;
  }
}

const iso = /* @__PURE__ */ new DateReader();

/** Reads ISO 8601. Trailing parts may be left out, and a space may stand for the T. */
export function parseDateTime(text: Text, zoneIfNone?: Zone): DateTime | null {
  iso.start(text);
  let local = iso.days() * MILLIS_PER_DAY;
  let zone = zoneIfNone;
  if (iso.skips("T") || iso.skips("t") || (iso.at === text.start + 10 && iso.skips(" "))) {
    local += iso.time();
    if (iso.at < text.end) {
      const offset = iso.offset();
      if (Number.isNaN(offset)) return null;
      zone = fixedZone(offset);
    }
  }
  if (iso.at < text.end || Number.isNaN(local)) return null;
  zone ??= defaultZone();
  const millis = zone.instantOf(local);
  return millis === null ? null : new DateTime(millis, zone);
}
