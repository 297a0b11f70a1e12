import {
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
} from "../../../runtime/values/calendar.js";
import { call, cast, constant, literal, prepared } from "../../plan/build.js";
import type { Callee, Expression } from "../../plan/expressions.js";
import * as t from "../../plan/types.js";
import type { FunctionDeclaration, FunctionFamily, ParameterDeclaration } from "../declaration.js";
import { PIGGYBANK } from "../packages.js";

const PATTERN: ParameterDeclaration = { accepts: t.chararray, prepare: "datePattern" };
const ZONE: ParameterDeclaration = { accepts: t.chararray, prepare: "timeZone" };
const DURATION: ParameterDeclaration = { accepts: t.chararray, prepare: "duration" };

function getter(
  name: string,
  runtime: Callee,
  summary: string,
  returns = t.int,
): FunctionDeclaration {
  return { name, summary, overloads: [{ parameters: [t.datetime], returns, runtime }] };
}

function shifting(name: string, runtime: Callee, summary: string): FunctionDeclaration {
  const parameters = [t.datetime, DURATION];
  return { name, summary, overloads: [{ parameters, returns: t.datetime, runtime }] };
}

/** A unit of time: its milliseconds, or the function that counts it by the calendar. */
type Unit = number | Callee;

function measure(unit: Unit, ends: readonly Expression[]): Expression {
  if (typeof unit !== "number") return call(unit, ends, t.long);
  return call("unitsOfTimeBetween", [...ends, literal(unit)], t.long);
}

function between(units: string, unit: Unit): FunctionDeclaration {
  return {
    name: `${units}Between`,
    summary: `The first datetime minus the second, in whole ${units.toLowerCase()}.`,
    overloads: [
      {
        parameters: [t.datetime, t.datetime],
        returns: t.long,
        build: (site) => measure(unit, site.arguments),
      },
    ],
  };
}

export const DATETIMES: FunctionFamily = {
  title: "Datetimes",
  functions: [
    {
      name: "ToDate",
      aliases: ["ToDateISO", "ToDate2ARGS", "ToDate3ARGS"],
      summary:
        "A datetime from ISO 8601 text, from milliseconds since 1970, or from text with a Joda-Time pattern and perhaps a zone. Text that doesn't fit fails the job.",
      overloads: [
        { parameters: [t.chararray], returns: t.datetime, runtime: "dateFromIso", fails: true },
        { parameters: [t.long], returns: t.datetime, runtime: "dateFromMillis" },
        ...[[PATTERN], [PATTERN, ZONE]].map((more) => ({
          parameters: [t.chararray, ...more],
          returns: t.datetime,
          runtime: "readDate" as const,
          fails: true,
        })),
      ],
    },
    {
      name: "ToString",
      summary: "A datetime as text, in ISO 8601 or by a Joda-Time pattern.",
      overloads: [
        {
          parameters: [t.datetime],
          returns: t.chararray,
          build: (site) => cast(site.arguments[0], t.chararray),
        },
        { parameters: [t.datetime, PATTERN], returns: t.chararray, runtime: "printDate" },
      ],
    },
    {
      name: "CurrentTime",
      summary: "When the run started.",
      overloads: [{ parameters: [], returns: t.datetime, runtime: "currentTime", random: true }],
    },
    getter("ToMilliSeconds", "toMilliSeconds", "The milliseconds since 1970.", t.long),
    getter("ToUnixTime", "toUnixTime", "The seconds since 1970.", t.long),
    getter("GetYear", "getYear", "The year."),
    getter("GetMonth", "getMonth", "The month, from 1."),
    getter("GetDay", "getDay", "The day of the month."),
    getter("GetHour", "getHour", "The hour of the day."),
    getter("GetMinute", "getMinute", "The minute of the hour."),
    getter("GetSecond", "getSecond", "The second of the minute."),
    getter("GetMilliSecond", "getMilliSecond", "The millisecond of the second."),
    getter("GetWeek", "getWeek", "The ISO week. Weeks start on Monday."),
    getter("GetWeekYear", "getWeekYear", "The year that the ISO week belongs to."),
    shifting("AddDuration", "addDuration", "Adds an ISO 8601 duration, such as `P1DT12H`."),
    shifting("SubtractDuration", "subtractDuration", "Subtracts an ISO 8601 duration."),
    between("Years", "yearsBetween"),
    between("Months", "monthsBetween"),
    between("Weeks", 7 * MILLIS_PER_DAY),
    between("Days", MILLIS_PER_DAY),
    between("Hours", MILLIS_PER_HOUR),
    between("Minutes", MILLIS_PER_MINUTE),
    between("Seconds", 1000),
    between("MilliSeconds", 1),
  ],
};

const fromIso = (text: Expression) => call("dateFromIso", [text], t.datetime, { fails: true });
const fromMillis = (millis: Expression) => call("dateFromMillis", [millis], t.datetime);
const isoToMillis = (text: Expression) => call("toMilliSeconds", [fromIso(text)], t.long);

function readOrNull(text: Expression, pattern: Expression): Expression {
  const traits = { nullable: true, fails: true };
  return call("readDateOrNull", [text, prepared("datePattern", pattern)], t.datetime, traits);
}

/** `path` is the class name within Piggybank's datetime package. */
function piggybank(
  path: string,
  summary: string,
  [parameters, returns]: [t.PigType[], t.PigType],
  build: (...values: Expression[]) => Expression,
): FunctionDeclaration {
  const names = [PIGGYBANK, "datetime", ...path.split(".")];
  return {
    name: names[names.length - 1],
    package: names.slice(0, -1).join("."),
    summary,
    overloads: [{ parameters, returns, build: (site) => cast(build(...site.arguments), returns) }],
  };
}

function isoStartOf(name: string, period: string | number): FunctionDeclaration {
  return piggybank(
    `truncate.ISOTo${name}`,
    `The start of the ${name.toLowerCase()} of an ISO 8601 text.`,
    [[t.chararray], t.chararray],
    (text) => call("startOf", [fromIso(text), literal(period)], t.datetime),
  );
}

/** These count in the default zone, whatever offsets the texts have. */
function isoBetween(units: string, unit: Unit): FunctionDeclaration {
  return piggybank(
    `diff.ISO${units}Between`,
    `The first ISO 8601 text minus the second, in whole ${units.toLowerCase()}.`,
    [[t.chararray, t.chararray], t.long],
    (end, start) => measure(unit, [fromIso(end), fromMillis(isoToMillis(start))]),
  );
}

export const PIGGYBANK_DATES: FunctionFamily = {
  title: "Piggybank: dates as text",
  functions: [
    piggybank(
      "convert.CustomFormatToISO",
      "Reads a text by a Joda-Time pattern and gives ISO 8601, or null if it doesn't fit.",
      [[t.chararray, t.chararray], t.chararray],
      readOrNull,
    ),
    piggybank(
      "convert.ISOToUnix",
      "The milliseconds since 1970 of an ISO 8601 text.",
      [[t.chararray], t.long],
      isoToMillis,
    ),
    piggybank(
      "convert.UnixToISO",
      "Milliseconds since 1970 as ISO 8601.",
      [[t.long], t.chararray],
      fromMillis,
    ),
    isoStartOf("Year", "year"),
    isoStartOf("Month", "month"),
    isoStartOf("Week", "week"),
    isoStartOf("Day", MILLIS_PER_DAY),
    isoStartOf("Hour", MILLIS_PER_HOUR),
    isoStartOf("Minute", MILLIS_PER_MINUTE),
    isoStartOf("Second", 1000),
    isoBetween("Years", "yearsBetween"),
    isoBetween("Months", "monthsBetween"),
    isoBetween("Days", "calendarDaysBetween"),
    isoBetween("Hours", MILLIS_PER_HOUR),
    isoBetween("Minutes", MILLIS_PER_MINUTE),
    isoBetween("Seconds", 1000),
    piggybank(
      "DiffDate",
      "The first `yyyyMMdd` date minus the second, in days, or null for other text.",
      [[t.chararray, t.chararray], t.int],
      (...texts) => {
        const ends = texts.map((text) => readOrNull(text, constant("yyyyMMdd", t.chararray)));
        return measure("calendarDaysBetween", ends);
      },
    ),
  ],
};
