import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as pig from "../../runtime/index.js";
import { failureOf, generate } from "./generate.js";

const pattern = (spelling) => pig.datePattern(pig.text(spelling));
const zone = (name) => pig.timeZone(pig.text(name));
const iso = (value) => pig.toText(value, pig.datetime).toString();
const read = (text, spelling, name = "UTC") =>
  iso(pig.readDate(pig.text(text), pattern(spelling), zone(name)));

test.each([
  ["20210309140507", "yyyyMMddHHmmss", "2021-03-09T14:05:07.000Z"],
  ["2000-1-2", "yyyy-MM-dd", "2000-01-02T00:00:00.000Z"],
  ["991231", "yyMMdd", "1999-12-31T00:00:00.000Z"],
  ["1/2/1850", "d/M/yy", "1850-02-01T00:00:00.000Z"],
  ["FEBRUARY 29", "MMM dd", "2000-02-29T00:00:00.000Z"],
  ["14:05", "HH:mm", "1970-01-01T14:05:00.000Z"],
  ["Tue Mar 09 14:05:07 +0100 2021", "EEE MMM dd HH:mm:ss Z yyyy", "2021-03-09T13:05:07.000Z"],
  ["2020-W53-5", "xxxx-'W'ww-e", "2021-01-01T00:00:00.000Z"],
  ["2021-05-09", "YYYY-MM-DD", "2021-01-09T00:00:00.000Z"],
  ["7.123456", "s.SSSSSS", "1970-01-01T00:00:07.123Z"],
  ["12021-03-09", "yyyy-MM-dd", "12021-03-09T00:00:00.000Z"],
  ["21-3-9", "yyyy-MM-dd", "0021-03-09T00:00:00.000Z"],
  ["09/sep/2021:14:05:07 -0130", "dd/MMM/yyyy:HH:mm:ss Z", "2021-09-09T15:35:07.000Z"],
  ["44 BC", "Y G", "-0043-01-01T00:00:00.000Z"],
])("%s is read by %s as Joda-Time reads it", (text, spelling, expected) => {
  expect(read(text, spelling)).toBe(expected);
});

test.each([
  ["2021-13-01", "yyyy-MM-dd", "doesn't fit"],
  ["2021-03", "yyyy-MM-dd", "doesn't fit"],
  ["", "MMM", "doesn't fit"],
  ["2021-02-29", "yyyy-MM-dd", "the calendar lacks"],
  ["2015-03-08 02:30", "yyyy-MM-dd HH:mm", "clocks went forward"],
])("%j is refused by %s, with the reason", (text, spelling, reason) => {
  expect(() => read(text, spelling, "America/New_York")).toThrow(reason);
});

test("what a pattern prints, it reads back, and the fields are JavaScript's", async () => {
  const full = pattern("EEEE d MMMM yyyy, h:mm:ss.SSS a ZZ");
  const roundTrips = (millis) => {
    const date = new Date(millis);
    const value = pig.dateFromIso(pig.text(date.toISOString()));
    expect(iso(value)).toBe(date.toISOString());
    expect(pig.readDate(pig.printDate(value, full), full).millis).toBe(millis);
  };
  await fc.assert(fc.property(fc.integer({ min: -6e13, max: 2e14 }), roundTrips), {
    numRuns: 1000,
  });
});

test("the name of every month and day is read, long or short", () => {
  for (const spelling of ["EEE dd MMM yyyy", "EEEE dd MMMM yyyy"].map(pattern)) {
    for (let days = 0; days < 400; days++) {
      const value = pig.dateFromMillis(days * 86_400_000);
      const printed = pig.printDate(value, spelling);
      expect(pig.printDate(pig.readDate(printed, spelling), spelling).toString()).toBe(
        `${printed}`,
      );
    }
  }
});

test.each(["2021-02-29", "2021-00-10", "2021-01-1x", "2021-01-10T24:00:00", "2021-01-10T10:60:00"])(
  "%s only looks like ISO 8601",
  (text) => expect(pig.datetime.parse(pig.text(text))).toBeNull(),
);

test("a date ends where its view does", () => {
  const whole = pig.text("2021-03-19T14:05:17");
  const upTo = (length) => whole.slice(whole.start, whole.start + length);
  const full = pattern("yyyy-MM-dd'T'HH:mm:ss");
  expect(pig.getDay(pig.dateFromIso(upTo(9)))).toBe(1);
  expect(pig.getSecond(pig.dateFromIso(upTo(18)))).toBe(1);
  expect(pig.getSecond(pig.readDate(upTo(18), full))).toBe(1);
  expect(() => pig.readDate(upTo(16), full)).toThrow("doesn't fit");
});

test("a zone's offsets are right for days that are years apart", () => {
  const oslo = zone("Europe/Oslo");
  const format = new Intl.DateTimeFormat("en", { timeZone: "Europe/Oslo", timeStyle: "full" });
  for (let millis = 4e11; millis < 2e12; millis += 512 * 86_400_000)
    expect(oslo.offsetAt(millis)).toBe(format.format(millis).includes("Summer") ? 72e5 : 36e5);
});

test.each([
  ["P", {}],
  ["p1y-2m3w40d", { years: 1, months: -2, weeks: 3, days: 40 }],
  ["P1MT1M", { months: 1, millis: 60_000 }],
  ["PT1H-0,5S", { millis: 3_599_500 }],
  ["PT12345678901.0019S", { millis: 12_345_678_901_001 }],
])("the duration %s is read", (spelling, parts) => {
  const none = { years: 0, months: 0, weeks: 0, days: 0, millis: 0 };
  expect(pig.duration(pig.text(spelling))).toEqual({ ...none, ...parts });
});

test.each(["", "1D", "PT", "P1", "PD", "P-D", "P1D1Y", "P1T1H", "PT1.5H", "PT.5S", "PT1S "])(
  "%j is no duration",
  (spelling) => expect(() => pig.duration(pig.text(spelling))).toThrow("not an ISO 8601 duration"),
);

test("zones outside America have their abbreviations", () => {
  const named = (name) => {
    const value = pig.readDate(pig.text("2021-07-01"), pattern("yyyy-MM-dd"), zone(name));
    return pig.printDate(value, pattern("z")).toString();
  };
  expect(["Europe/London", "Europe/Berlin", "Asia/Tokyo"].map(named)).toEqual([
    "BST",
    "CEST",
    "JST",
  ]);
});

test.each([
  ["ToDate(s, 'yyyy-MM-ddTHH')", "the letter T means nothing"],
  ["ToDate(s, 'yyyy', 'Mars/Olympus')", "no time zone named"],
  ["AddDuration(ToDate(s), 'P5H')", "not an ISO 8601 duration"],
])("%s is refused without a row to run on", async (call, message) => {
  expect(await failureOf(call, "s:chararray", [])).toContain(message);
});

test("Piggybank's ISO functions convert and measure", async () => {
  const calls = ["ISOToUnix(a)", "ISOMonthsBetween(a, b)", "ISOHoursBetween(a, b)"];
  const rows = await generate(calls.join(", "), "a:chararray, b:chararray", [
    "2021-03-01T01:00+01:00\t2021-01-31T00:00Z",
  ]);
  expect(rows).toEqual(["(1614556800000,1,696)"]);
});
