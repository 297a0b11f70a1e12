import { buildText, type ByteWriter } from "../../values/byte-writer.js";
import {
  type CivilDate,
  civilFromDays,
  dayOf,
  dayOfWeek,
  daysFromCivil,
  timeOfDay,
  weekOf,
  weekYearOf,
} from "../../values/calendar.js";
import { type DateTime, printOffset, printPadded } from "../../values/datetime.js";
import type { Text } from "../../values/text.js";
import type { Zone } from "../../values/zone.js";
import type { DatePattern, Element } from "./pattern.js";

export function printDate(value: DateTime, { prefix, elements }: DatePattern): Text {
  const { local } = value;
  const date = civilFromDays(dayOf(local));
  const time = timeOfDay(local);
  const out = buildText();
  if (prefix.byteLength > 0) out.append(prefix);
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i];
    const number = numberFor(element.letter, date, time);
    if (element.plainDigits > 0) printPadded(out, number, element.count);
    else printElement(out, element, number, value);
    if (element.separator >= 0) out.byte(element.separator);
    else if (element.suffix.byteLength > 0) out.append(element.suffix);
  }
  return out.take();
}

/** What a pattern letter stands for. The common ones are kept apart, so that V8 inlines them. */
function numberFor(letter: string, date: CivilDate, time: number): number {
  switch (letter) {
    case "y":
      return date.year;
    case "M":
      return date.month;
    case "d":
      return date.day;
    case "H":
      return (time / 3_600_000) | 0;
    case "m":
      return ((time / 60_000) | 0) % 60;
    case "s":
      return ((time / 1000) | 0) % 60;
    default:
      return numberForRare(letter, date, time);
  }
}

function numberForRare(letter: string, date: CivilDate, time: number): number {
  const { days, year } = date;
  const hour = numberFor("H", date, time);
  switch (letter) {
    case "G":
      return +(year > 0);
    case "C":
      return (Math.abs(year) / 100) | 0;
    case "Y":
      return Math.max(year, 1 - year);
    case "x":
      return weekYearOf(days);
    case "w":
      return weekOf(days);
    case "D":
      return days - daysFromCivil(year, 1, 0);
    case "e":
    case "E":
      return dayOfWeek(days);
    case "a":
      return +(hour >= 12);
    case "k":
      return hour || 24;
    case "K":
      return hour % 12;
    case "h":
      return hour % 12 || 12;
    case "S":
      return time % 1000;
    default:
      return 0;
  }
}

function printElement(out: ByteWriter, element: Element, number: number, value: DateTime): void {
  const { count } = element;
  switch (element.form) {
    case "number":
    case "year":
      return printPadded(out, number, count);
    case "short year":
      return printPadded(out, Math.abs(number) % 100, 2);
    case "word": {
      const words = count < 4 ? element.shortWords : element.longWords;
      return out.append(words[number - element.field.lowest]);
    }
    case "fraction":
      printPadded(out, number, 3);
      for (let more = count - 3; more > 0; more--) out.byte(0x30);
      if (count < 3) out.length -= 3 - count;
      return;
    case "offset":
      return printOffset(out, value.offset, count === 1 ? "" : ":");
    case "zone id":
      return printZone(out, value, value.zone.name);
    case "zone name":
      return printZone(out, value, spokenNamesOf(value)[count < 4 ? "short" : "long"]);
  }
}

function printZone(out: ByteWriter, { offset }: DateTime, name: string | null): void {
  if (name !== null || offset === 0) out.appendString(name ?? "UTC");
  else printOffset(out, offset, ":");
}

/** Each locale has abbreviations only for the zones that its speakers know. */
const LOCALES = ["en-US", "en-GB", "en-IN", "en-AU", "en-CA", "en-ZA", "en-SG", "en-HK", "ja-JP"];

/** By zone, and then by offset. */
const spokenNames = /* @__PURE__ */ new Map<Zone, Map<number, SpokenNames>>();

/** Such as `PDT` and `Pacific Daylight Time`. */
type SpokenNames = Readonly<Record<"short" | "long", string | null>>;

function spokenNamesOf(value: DateTime): SpokenNames {
  let byOffset = spokenNames.get(value.zone);
  if (!byOffset) spokenNames.set(value.zone, (byOffset = new Map<number, SpokenNames>()));
  let names = byOffset.get(value.offset);
  if (!names) {
    names = { short: lookUpName(value, "short"), long: lookUpName(value, "long") };
    byOffset.set(value.offset, names);
  }
  return names;
}

function lookUpName({ zone, millis, offset }: DateTime, length: "short" | "long"): string | null {
  if (zone.name === null && offset !== 0) return null;
  for (const locale of LOCALES) {
    const options = { timeZone: zone.name ?? "UTC", timeZoneName: length };
    const parts = new Intl.DateTimeFormat(locale, options).formatToParts(millis);
    const name = parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
    if (/^[A-Za-z ]+$/.test(name)) return name;
  }
  return null;
}
