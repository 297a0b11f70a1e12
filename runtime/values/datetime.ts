import type { ByteWriter } from "./byte-writer.js";
import {
  civilFromDays,
  daysFromCivil,
  daysInMonth,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
} from "./calendar.js";
import { printLong } from "./print-numbers.js";
import type { Text } from "./text.js";
import { defaultZone, fixedZone, UTC, type Zone } from "./zone.js";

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
  const { offset, local } = value;
  const days = Math.floor(local / MILLIS_PER_DAY);
  const time = (local - days * MILLIS_PER_DAY) | 0;
  const { year, month, day } = civilFromDays(days);
  printPadded(out, year, 4);
  printField(out, "-", month);
  printField(out, "-", day);
  printField(out, "T", (time / MILLIS_PER_HOUR) | 0);
  printField(out, ":", ((time / MILLIS_PER_MINUTE) | 0) % 60);
  printField(out, ":", ((time / 1000) | 0) % 60);
  printField(out, ".", time % 1000, 3);
  if (offset === 0) return out.appendString("Z");
  const seconds = Math.abs(offset) / 1000;
  printField(out, offset < 0 ? "-" : "+", (seconds / 3600) | 0);
  printField(out, ":", ((seconds / 60) | 0) % 60);
  if (seconds % 60 !== 0) printField(out, ":", seconds % 60);
}

/** Reads ISO 8601 as Joda-Time's lenient parser does. A part that is missing or wrong gives NaN. */
class IsoReader {
  bytes: Uint8Array = Buffer.alloc(0);
  at = 0;
  end = 0;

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

  number(mostDigits: number, lowest: number, highest: number): number {
    const count = this.digitsAhead(mostDigits);
    let value = 0;
    for (let i = 0; i < count; i++) value = value * 10 + this.bytes[this.at++] - 0x30;
    return count > 0 && value >= lowest && value <= highest ? value : NaN;
  }

  days(): number {
    const sign = !this.skips("+") && this.skips("-") ? -1 : 1;
    const year = sign * this.number(9, 0, 292_278_993);
    if (Number.isNaN(year)) return NaN;
    const first = daysFromCivil(year, 1, 1);
    if (!this.skips("-")) return first;
    if (this.skips("W")) {
      const monday = (y: number) => {
        const fourth = daysFromCivil(y, 1, 4);
        return fourth - ((((fourth + 3) % 7) + 7) % 7);
      };
      const week = this.number(2, 1, (monday(year + 1) - monday(year)) / 7);
      return monday(year) + (week - 1) * 7 + (this.skips("-") ? this.number(1, 1, 7) - 1 : 0);
    }
    if (this.digitsAhead(3) === 3) return first + this.number(3, 1, 337 + daysInMonth(year, 2)) - 1;
    const month = this.number(2, 1, 12);
    const day = this.skips("-") ? this.number(2, 1, daysInMonth(year, month)) : 1;
    return Number.isNaN(month) ? NaN : daysFromCivil(year, month, day);
  }

  time(): number {
    if (this.digitsAhead(1) === 0) return 0;
    let unit = MILLIS_PER_HOUR;
    let time = this.number(2, 0, 23) * unit;
    while (unit > 1000 && this.skips(":")) time += this.number(2, 0, 59) * (unit /= 60);
    if (!this.skips(".") && !this.skips(",")) return time;
    const digits = this.digitsAhead(9);
    time += Math.floor((this.number(9, 0, Infinity) * unit) / 10 ** digits);
    this.at += this.digitsAhead(9);
    return time;
  }

  /** Undefined if there is no offset, and null if it is wrong. */
  zone(): Zone | null | undefined {
    if (this.skips("Z") || this.skips("z")) return UTC;
    const sign = this.skips("+") ? 1 : this.skips("-") ? -1 : 0;
    if (sign === 0) return undefined;
    let offset = this.digitsAhead(2) === 2 ? this.number(2, 0, 23) * MILLIS_PER_HOUR : NaN;
    for (let unit = MILLIS_PER_MINUTE; unit >= 1000 && this.at < this.end; unit /= 60) {
      this.skips(":");
      offset += this.digitsAhead(2) === 2 ? this.number(2, 0, 59) * unit : NaN;
    }
    return Number.isNaN(offset) ? null : fixedZone(sign * offset);
  }
}

const iso = /* @__PURE__ */ new IsoReader();

/** Reads ISO 8601. Trailing parts may be left out, and a space may stand for the T. */
export function parseDateTime(text: Text, zoneIfNone?: Zone): DateTime | null {
  iso.bytes = text.bytes;
  iso.at = text.start;
  iso.end = text.end;
  let local = iso.days() * MILLIS_PER_DAY;
  let zone: Zone | null | undefined;
  if (iso.skips("T") || iso.skips("t") || (iso.at === text.start + 10 && iso.skips(" "))) {
    local += iso.time();
    zone = iso.zone();
  }
  if (zone === null || iso.at < text.end || Number.isNaN(local)) return null;
  zone ??= zoneIfNone ?? defaultZone();
  const millis = zone.instantOf(local);
  return millis === null ? null : new DateTime(millis, zone);
}
