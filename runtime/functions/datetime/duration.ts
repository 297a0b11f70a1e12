// Durations are often put together for each row, so they are read straight from their bytes.
import { fail, quote } from "../../errors.js";
import { text } from "../../values/byte-writer.js";
import { MILLIS_PER_HOUR, MILLIS_PER_MINUTE } from "../../values/calendar.js";
import { DateReader } from "../../values/datetime.js";
import type { Text } from "../../values/text.js";

/** An ISO 8601 duration. How long its calendar parts are depends on when they start. */
export interface Duration {
  readonly years: number;
  readonly months: number;
  readonly weeks: number;
  readonly days: number;
  readonly millis: number;
}

class DurationReader extends DateReader {
  /** The latest number, whose unit is next. NaN if there was none. */
  private amount = NaN;
  private amountAt = 0;

  read(spelling: Text): Duration | null {
    this.start(spelling);
    if (!this.skipsLetter("P")) return null;
    this.readAmount();
    const years = this.part("Y");
    const months = this.part("M");
    const weeks = this.part("W");
    const days = this.part("D");
    let millis = 0;
    if (this.at === this.amountAt && this.at + 1 < this.end && this.skipsLetter("T")) {
      this.readAmount();
      millis = this.part("H") * MILLIS_PER_HOUR + this.part("M") * MILLIS_PER_MINUTE;
      millis += this.seconds();
    }
    return this.amountAt === this.end ? { years, months, weeks, days, millis } : null;
  }

  private skipsLetter(upperCase: string): boolean {
    const found = this.at < this.end && (this.bytes[this.at] & ~0x20) === upperCase.charCodeAt(0);
    if (found) this.at++;
    return found;
  }

  private readAmount(): void {
    this.amountAt = this.at;
    const sign = this.skips("-") ? -1 : 1;
    let amount = this.number(1, 0, 9);
    while (this.digitsAhead(1) > 0) amount = amount * 10 + this.number(1, 0, 9);
    this.amount = sign * amount;
  }

  /** The amount if it is in this unit, and otherwise 0. */
  private part(unit: string): number {
    const { amount } = this;
    if (Number.isNaN(amount) || !this.skipsLetter(unit)) return 0;
    this.readAmount();
    return amount;
  }

  /** In milliseconds. */
  private seconds(): number {
    const sign = this.bytes[this.amountAt] === 0x2d ? -1 : 1;
    const hasFraction = (this.skips(".") || this.skips(",")) && this.digitsAhead(1) > 0;
    const fraction = hasFraction ? this.fraction(this.end - this.at, 1000) : 0;
    return this.part("S") * 1000 + sign * fraction;
  }
}

const reader = /* @__PURE__ */ new DurationReader();

export function duration(spelling: Text): Duration {
  return (
    reader.read(spelling) ??
    fail(
      "bad-duration",
      `${quote(spelling.toString())} is not an ISO 8601 duration`,
      "a day is 'P1D', and an hour and a half is 'PT1H30M'",
    )
  );
}

export function durationFromString(spelling: string): Duration {
  return duration(text(spelling));
}
