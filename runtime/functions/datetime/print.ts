import { buildText, type ByteWriter } from "../../values/byte-writer.js";
import { dayOf, timeOfDay } from "../../values/calendar.js";
import { type DateTime, printOffset, printPadded } from "../../values/datetime.js";
import type { Text } from "../../values/text.js";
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
      return printZone(out, value, spokenName(value, count < 4 ? "short" : "long"));
  }
}

function printZone(out: ByteWriter, { offset }: DateTime, name: string | null): void {
  if (name !== null || offset === 0) out.appendString(name ?? "UTC");
  else printOffset(out, offset, ":");
}

/** Each locale has abbreviations only for the zones that its speakers know. */
const LOCALES = ["en-US", "en-GB", "en-IN", "en-AU", "en-CA", "en-ZA", "en-SG", "en-HK", "ja-JP"];

const spokenNames = /* @__PURE__ */ new Map<string, string | null>();

/** Such as `PDT` or `Pacific Daylight Time`. */
function spokenName({ zone, millis, offset }: DateTime, length: "short" | "long"): string | null {
  const timeZone = zone.name;
  if (timeZone === null) {
    return offset === 0 && length === "long" ? "Coordinated Universal Time" : null;
  }
  const key = `${timeZone} ${offset} ${length}`;
  let name = spokenNames.get(key);
  if (name === undefined) {
    const inLocale = (locale: string) =>
      new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: length })
        .formatToParts(millis)
        .find(({ type }) => type === "timeZoneName")?.value ?? "";
    name = LOCALES.map(inLocale).find((candidate) => /^[A-Za-z ]+$/.test(candidate)) ?? null;
    spokenNames.set(key, name);
  }
  return name;
}
