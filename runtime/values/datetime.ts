import type { ByteWriter } from "./byte-writer.js";
import {
  civilFromDays,
  dayOf,
  daysFromCivil,
  daysInMonth,
  daysInYear,
  firstMonday,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  timeOfDay,
  weeksInYear,
} from "./calendar.js";
import { printLong } from "./print-numbers.js";
import type { Text } from "./text.js";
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

/** Prints at least `width` digits, after a minus if there is one. */
export function printPadded(out: ByteWriter, value: number, width: number): void {
  if (width === 2 && value >= 0 && value < 100) {
    const tens = (value / 10) | 0;
    out.reserve(2);
    out.view.setUint16(out.length, 0x3030 | (tens << 8) | (value - tens * 10));
    out.length += 2;
    return;
  }
  if (value < 0) out.appendString("-");
  const magnitude = Math.abs(value);
  for (let limit = 10; width > 1; width--, limit *= 10) if (magnitude < limit) out.byte(0x30);
  printLong(out, magnitude);
}

function printField(out: ByteWriter, before: string, value: number, width = 2): void {
  out.byte(before.charCodeAt(0));
  printPadded(out, value, width);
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
  printField(out, ".", time % 1000, 3);
  if (offset === 0) return out.appendString("Z");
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

/** Reads the parts of a date as Joda-Time does. A part that is missing or wrong gives NaN. */
export class DateReader {
  bytes: Uint8Array = Buffer.alloc(0);
  at = 0;
  end = 0;

  start(text: Text): void {
    this.bytes = text.bytes;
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
    if (this.digitsAhead(1) === 0) return 0;
    let unit = MILLIS_PER_HOUR;
    let time = this.number(2, 0, 23) * unit;
    while (unit > 1000 && this.skips(":")) time += this.number(2, 0, 59) * (unit /= 60);
    return this.skips(".") || this.skips(",") ? time + this.fraction(18, unit) : time;
  }

  /** Exactly two digits, perhaps after a colon. Otherwise nothing is read, and it gives -1. */
  private pair(highest: number): number {
    const { bytes } = this;
    const at = bytes[this.at] === 0x3a ? this.at + 1 : this.at;
    if (at + 2 > this.end) return -1;
    const tens = bytes[at] - 0x30;
    const ones = bytes[at + 1] - 0x30;
    if (tens >>> 0 > 9 || ones >>> 0 > 9 || tens * 10 + ones > highest) return -1;
    this.at = at + 2;
    return tens * 10 + ones;
  }

  /** `Z`, or hours with a sign, and perhaps minutes and seconds. */
  offset(): number {
    const negative = this.skips("-");
    if (!negative && !this.skips("+")) return this.skips("Z") || this.skips("z") ? 0 : NaN;
    const hours = this.pair(23);
    if (hours < 0) return NaN;
    const minutes = this.pair(59);
    const seconds = minutes < 0 ? 0 : this.pair(59);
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
