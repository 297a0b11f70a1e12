// Reads the formats of Java's `String.format`.
import { fail, quote } from "../../errors.js";
import { text } from "../../values/byte-writer.js";
import type { Text } from "../../values/text.js";
import type { Kind } from "../../values/value.js";

const MAXIMUM_WIDTH = 100_000;

/** One `%...` of a format. */
export interface Specifier {
  readonly spelling: string;
  readonly argument: number;
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** In lower case. */
  readonly conversion: string;
  readonly upperCase: boolean;
  /** The letter after `t`. */
  readonly timeField: string;
  /** Whether it gives what DUMP prints. */
  readonly printsAsUsual: boolean;
}

export type Format = readonly (Text | Specifier)[];

interface Rules {
  /** The flags that it takes, and `.` if it takes a precision. */
  readonly takes: string;
  /** By default, all. The first is what a bytearray is read as. */
  readonly kinds?: readonly Kind[];
}

const WHOLE: readonly Kind[] = ["long", "int", "biginteger"];
const FRACTIONAL: readonly Kind[] = ["double", "float", "bigdecimal"];

export const CONVERSIONS: Readonly<Record<string, Rules>> = {
  s: { takes: "-." },
  b: { takes: "-." },
  c: { takes: "-", kinds: ["int"] },
  d: { takes: "-+ 0,(", kinds: WHOLE },
  o: { takes: "-#+ 0(", kinds: WHOLE },
  x: { takes: "-#+ 0(", kinds: WHOLE },
  e: { takes: "-#+ 0(.", kinds: FRACTIONAL },
  f: { takes: "-#+ 0,(.", kinds: FRACTIONAL },
  g: { takes: "-+ 0,(.", kinds: FRACTIONAL },
  t: { takes: "-", kinds: ["long", "datetime"] },
  "%": { takes: "-" },
  n: { takes: "" },
};

export function badFormat(spelling: string, reason: string, hint?: string): never {
  return fail("bad-format", `${quote(spelling)} in SPRINTF's format ${reason}`, hint);
}

function check({ spelling, flags, width, precision, conversion, upperCase }: Specifier): void {
  if ("ah".includes(conversion || "?")) badFormat(spelling, "isn't supported");
  if (!Object.hasOwn(CONVERSIONS, conversion) || (upperCase && "dofn".includes(conversion))) {
    badFormat(spelling, "is no conversion", "write %% for a percent sign");
  }
  const given = [...flags, ...(precision === undefined ? "" : ".")];
  const wrong = given.find((flag) => !CONVERSIONS[conversion].takes.includes(flag));
  if (wrong) badFormat(spelling, `can't have ${wrong === "." ? "a precision" : quote(wrong)}`);
  if (/(.).*\1|-.*0|0.*-|\+.* | .*\+/.test(flags)) badFormat(spelling, "has flags that conflict");
  if (/[-0]/.test(flags) && width === 0) badFormat(spelling, "needs a width");
  if (Math.max(width, precision ?? 0) > MAXIMUM_WIDTH) {
    badFormat(spelling, `is wider than the limit of ${MAXIMUM_WIDTH}`);
  }
}

export function padded(value: string, { flags, width }: Specifier): string {
  return flags.includes("-") ? value.padEnd(width) : value.padStart(width);
}

export function parseFormat(source: string): Format {
  const pieces = /[^%]+|%(?:(\d+)\$)?([-#+ 0,(<]*)(\d*)(?:\.(\d+))?([tT].|.?)/gsu;
  let unnumbered = 0;
  let argument = -1;
  return Array.from(source.matchAll(pieces), ([spelling, number, flags, width, precision, end]) => {
    if (!spelling.startsWith("%")) return text(spelling);
    const [letter = "", timeField = ""] = end;
    const isConstant = letter === "%" || letter === "n";
    if (!isConstant && !flags.includes("<")) argument = +number > 0 ? +number - 1 : unnumbered++;
    const specifier = {
      spelling,
      argument,
      flags: flags.replace("<", ""),
      width: +width,
      precision: precision ? +precision : undefined,
      conversion: letter.toLowerCase(),
      upperCase: letter !== letter.toLowerCase(),
      timeField,
      printsAsUsual: /^%(\d+\$|<)?[sd]$/.test(spelling),
    };
    check(specifier);
    return isConstant ? text(letter === "n" ? "\n" : padded("%", specifier)) : specifier;
  });
}
