// Adding to datetimes, measuring between them and cutting them back, by Joda-Time's rules.
import { fail } from "../../errors.js";
import {
  civilFromDays,
  dayOf,
  dayOfWeek,
  daysFromCivil,
  daysInMonth,
  MILLIS_PER_DAY,
  timeOfDay,
} from "../../values/calendar.js";
import { DateTime } from "../../values/datetime.js";
import { doubleToLong, type Long } from "../../values/long.js";
import type { Zone } from "../../values/zone.js";
import type { Duration } from "./duration.js";

/** A day that the new month lacks becomes its last day. */
function addMonths(millis: number, zone: Zone, months: number): number {
  if (months === 0) return millis;
  const days = dayOf(millis + zone.offsetAt(millis));
  const from = civilFromDays(days);
  const years = Math.floor((from.month - 1 + months) / 12);
  const year = from.year + years;
  const month = from.month + months - years * 12;
  const day = Math.min(from.day, daysInMonth(year, month));
  return addDays(millis, zone, daysFromCivil(year, month, day) - days);
}

/** Keeps the time of day, even if the clocks change. */
function addDays(millis: number, zone: Zone, days: number): number {
  if (days === 0) return millis;
  return zone.lenientInstantOf(millis + zone.offsetAt(millis) + days * MILLIS_PER_DAY);
}

export function addDuration({ millis, zone }: DateTime, span: Duration, times = 1): DateTime {
  millis = addMonths(millis, zone, times * span.years * 12);
  millis = addMonths(millis, zone, times * span.months);
  millis = addDays(millis, zone, times * span.weeks * 7);
  millis = addDays(millis, zone, times * span.days);
  millis += times * span.millis;
  if (!(Math.abs(millis) < 2 ** 63)) fail("bad-duration", "the duration leads past the last year");
  return new DateTime(millis, zone);
}

export function subtractDuration(value: DateTime, span: Duration): DateTime {
  return addDuration(value, span, -1);
}

/** Whole units of so many milliseconds. */
export function unitsOfTimeBetween(end: DateTime, start: DateTime, unit: number): Long {
  return doubleToLong((end.millis - start.millis) / unit);
}

function localIn(zone: Zone, { millis }: DateTime): number {
  return millis + zone.offsetAt(millis);
}

/** Whole days by the clocks of the start's zone. */
export function calendarDaysBetween(end: DateTime, start: DateTime): Long {
  return doubleToLong((localIn(start.zone, end) - start.local) / MILLIS_PER_DAY);
}

function wholeMonths(later: number, earlier: number): number {
  if (later < earlier) return 0 - wholeMonths(earlier, later);
  const to = civilFromDays(dayOf(later));
  const from = civilFromDays(dayOf(earlier));
  const dueDay = Math.min(from.day, daysInMonth(to.year, to.month));
  const unfinished = (to.day - dueDay || timeOfDay(later) - timeOfDay(earlier)) < 0;
  return (to.year - from.year) * 12 + to.month - from.month - +unfinished;
}

export function monthsBetween(end: DateTime, start: DateTime): number {
  return wholeMonths(localIn(start.zone, end), start.local);
}

export function yearsBetween(end: DateTime, start: DateTime): number {
  return (monthsBetween(end, start) / 12) | 0;
}

/** The start of the calendar period, or of the span of so many milliseconds, that a value is in. */
export function startOf(value: DateTime, period: "year" | "month" | "week" | number): DateTime {
  const { millis, local, zone } = value;
  if (typeof period === "number" && period < MILLIS_PER_DAY) {
    return new DateTime(millis - (timeOfDay(local) % period), zone);
  }
  let days = dayOf(local);
  if (period === "week") days -= dayOfWeek(days) - 1;
  if (period === "month") days -= civilFromDays(days).day - 1;
  if (period === "year") days = daysFromCivil(civilFromDays(days).year, 1, 1);
  return new DateTime(zone.lenientInstantOf(days * MILLIS_PER_DAY), zone);
}
