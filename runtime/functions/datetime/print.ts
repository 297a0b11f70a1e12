import { buildText, type ByteWriter } from "../../values/byte-writer.js";
import { dayOf, timeOfDay } from "../../values/calendar.js";
import { type DateTime, printOffset, printPadded } from "../../values/datetime.js";
import type { Text } from "../../values/text.js";
import type { Zone } from "../../values/zone.js";
import type { DatePattern, Element } from "./pattern.js";

export function printDate(value: DateTime, { prefix, elements }: DatePattern): Text {
  const { local } = value;
  const days = dayOf(local);
  const time = timeOfDay(local);
  const out = buildText();
  if (prefix.byteLength > 0) out.append(prefix);
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i];
    printElement(out, element, element.field.of(days, time), value);
    if (element.separator >= 0) out.byte(element.separator);
    else if (element.suffix.byteLength > 0) out.append(element.suffix);
  }
  return out.take();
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
