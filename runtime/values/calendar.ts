// The proleptic Gregorian calendar, as arithmetic on days since 1970-01-01.
export const MILLIS_PER_MINUTE = 60_000;
export const MILLIS_PER_HOUR = 3_600_000;
export const MILLIS_PER_DAY = 86_400_000;

// Years start in March here, which puts the leap day last. The calendar repeats every 400 years.
const DAYS_PER_ERA = 146_097;
const EPOCH_DAY = 719_468;

export interface CivilDate {
  /** Since 1970. */
  readonly days: number;
  readonly year: number;
  /** From 1. */
  readonly month: number;
  readonly day: number;
}

/** The day in which a moment falls. */
export function dayOf(millis: number): number {
  return Math.floor(millis / MILLIS_PER_DAY);
}

/** The milliseconds since the start of that day. */
export function timeOfDay(millis: number): number {
  return (millis - dayOf(millis) * MILLIS_PER_DAY) | 0;
}

export function daysInMonth(year: number, month: number): number {
  if (month !== 2) return 30 + ((month + (month >> 3)) & 1);
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
}

/** Whether a month has a day, which is from 1. */
export function hasDay(year: number, month: number, day: number): boolean {
  return day <= 28 || day <= daysInMonth(year, month);
}

function daysBeforeYear(yearOfEra: number): number {
  return yearOfEra * 365 + (yearOfEra >> 2) - ((yearOfEra / 100) | 0);
}

function daysBeforeMonth(monthFromMarch: number): number {
  return ((153 * monthFromMarch + 2) / 5) | 0;
}

export function daysFromCivil(year: number, month: number, day: number): number {
  // All ones in January and February. A branch on the month would often be mispredicted.
  const early = (month - 3) >> 31;
  const marchYear = year + early;
  const centuries = Math.floor(marchYear / 100);
  const leapDays = Math.floor(marchYear / 4) - centuries + (centuries >> 2);
  const dayOfYear = daysBeforeMonth(month - 3 + (early & 12)) + day - 1;
  return marchYear * 365 + leapDays + dayOfYear - EPOCH_DAY;
}

/** Rows tend to share their days, and finding one here is several times as fast as dividing. */
const RECENT_DATES = 1 << 14;
const recentDates = /* @__PURE__ */ new Array<CivilDate | undefined>(RECENT_DATES);

export function civilFromDays(days: number): CivilDate {
  const slot = days & (RECENT_DATES - 1);
  const known = recentDates[slot];
  return known !== undefined && known.days === days ? known : (recentDates[slot] = dateOn(days));
}

function dateOn(days: number): CivilDate {
  const era = Math.floor((days + EPOCH_DAY) / DAYS_PER_ERA);
  const dayOfEra = (days + EPOCH_DAY - era * DAYS_PER_ERA) | 0;
  const leapDays = ((dayOfEra / 1460) | 0) - ((dayOfEra / 36524) | 0) + ((dayOfEra / 146096) | 0);
  const yearOfEra = ((dayOfEra - leapDays) / 365) | 0;
  const dayOfYear = dayOfEra - daysBeforeYear(yearOfEra);
  const monthFromMarch = ((5 * dayOfYear + 2) / 153) | 0;
  const month = ((monthFromMarch + 2) % 12) + 1;
  return {
    days,
    year: (era * 400 + yearOfEra + (month <= 2 ? 1 : 0)) | 0,
    month,
    day: dayOfYear - daysBeforeMonth(monthFromMarch) + 1,
  };
}

export function daysInYear(year: number): number {
  return 337 + daysInMonth(year, 2);
}

/** From 1 for Monday. */
export function dayOfWeek(days: number): number {
  return (((days % 7) + 10) % 7) + 1;
}

/** The Monday of a year's first ISO week, which is the week of 4 January. */
export function firstMonday(weekYear: number): number {
  const fourth = daysFromCivil(weekYear, 1, 4);
  return fourth - dayOfWeek(fourth) + 1;
}

export function weeksInYear(weekYear: number): number {
  return (firstMonday(weekYear + 1) - firstMonday(weekYear)) / 7;
}

/** An ISO week belongs to the year of its Thursday. */
export function weekYearOf(days: number): number {
  return civilFromDays(days - dayOfWeek(days) + 4).year;
}

export function weekOf(days: number): number {
  return (((days - firstMonday(weekYearOf(days))) / 7) | 0) + 1;
}
