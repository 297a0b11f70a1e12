import {
  civilFromDays,
  dayOf,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  timeOfDay,
  weekOf,
  weekYearOf,
} from "../../values/calendar.js";
import type { DateTime } from "../../values/datetime.js";
import { doubleToLong, type Long } from "../../values/long.js";

export function getYear(value: DateTime): number {
  return civilFromDays(dayOf(value.local)).year;
}

export function getMonth(value: DateTime): number {
  return civilFromDays(dayOf(value.local)).month;
}

export function getDay(value: DateTime): number {
  return civilFromDays(dayOf(value.local)).day;
}

export function getWeekYear(value: DateTime): number {
  return weekYearOf(dayOf(value.local));
}

export function getWeek(value: DateTime): number {
  return weekOf(dayOf(value.local));
}

export function getHour(value: DateTime): number {
  return (timeOfDay(value.local) / MILLIS_PER_HOUR) | 0;
}

export function getMinute(value: DateTime): number {
  return ((timeOfDay(value.local) / MILLIS_PER_MINUTE) | 0) % 60;
}

export function getSecond(value: DateTime): number {
  return ((timeOfDay(value.local) / 1000) | 0) % 60;
}

export function getMilliSecond(value: DateTime): number {
  return timeOfDay(value.local) % 1000;
}

export function toMilliSeconds(value: DateTime): Long {
  return doubleToLong(value.millis);
}

export function toUnixTime(value: DateTime): Long {
  return doubleToLong(value.millis / 1000);
}
