// Numbers as Java's `String.format` writes them.
import { Decimal, decimal } from "../../values/decimal.js";
import { POWERS_OF_TEN } from "../../values/parse-numbers.js";
import type { Kind } from "../../values/value.js";
import type { Specifier } from "./format-syntax.js";

function grouped(digits: string): string {
  let end = digits.indexOf(".");
  if (end < 0) end = digits.length;
  let result = digits.slice(end);
  for (; end > 3; end -= 3) result = `,${digits.slice(end - 3, end)}${result}`;
  return digits.slice(0, end) + result;
}

/** Adds the sign, and any zeros that go between it and the digits. */
function signed(negative: boolean, digits: string, flags: string, width: number, base = "") {
  let before = flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  if (negative) before = flags.includes("(") ? "(" : "-";
  const rest = before === "(" ? `${digits})` : digits;
  before += base;
  return before + (flags.includes("0") ? rest.padStart(width - before.length, "0") : rest);
}

export function formatWhole(value: number | bigint, kind: Kind, specifier: Specifier): string {
  const { conversion, flags, width } = specifier;
  if (value < 0 && conversion !== "d" && kind !== "biginteger") {
    value = kind === "int" ? Number(value) >>> 0 : BigInt.asUintN(64, BigInt(value));
  }
  const magnitude = value < 0 ? -value : value;
  if (conversion === "d") {
    const digits = String(magnitude);
    return signed(value < 0, flags.includes(",") ? grouped(digits) : digits, flags, width);
  }
  const base = !flags.includes("#") ? "" : conversion === "x" ? "0x" : "0";
  return signed(value < 0, magnitude.toString(conversion === "x" ? 16 : 8), flags, width, base);
}

function withPoint(digits: string, decimals: number, flags: string): string {
  if (decimals === 0) return flags.includes("#") ? `${digits}.` : digits;
  const padded = digits.padStart(decimals + 1, "0");
  return `${padded.slice(0, -decimals)}.${padded.slice(-decimals)}`;
}

/** Java rounds the shortest decimal form of a double, not its exact value. */
function asDecimal(value: number | Decimal): Decimal {
  return value instanceof Decimal ? value : decimal(String(value));
}

function powerOfTen(power: number): number {
  return power >= 0 && power < POWERS_OF_TEN.length ? POWERS_OF_TEN[power] : 10 ** power;
}

/** The digits of a value's magnitude times a power of ten, rounded half up. */
function scaledDigits(value: number | Decimal, power: number): string {
  const scaled = typeof value === "number" ? Math.abs(value) * powerOfTen(power) : NaN;
  // Away from a half, the error in the product can't change how it rounds.
  if (scaled < 1e12 && Math.abs(scaled - Math.floor(scaled) - 0.5) > 0.01)
    return String(Math.round(scaled));
  return asDecimal(value).withScale(power, "half-up").digits;
}

function fixed(value: number | Decimal, decimals: number, flags: string): string {
  const digits = withPoint(scaledDigits(value, decimals), decimals, flags);
  return flags.includes(",") ? grouped(digits) : digits;
}

function firstDigitPower(value: number | Decimal): number {
  const logarithm = typeof value === "number" ? Math.log10(Math.abs(value)) : NaN;
  // Near a power of ten, the logarithm may have been rounded past it.
  if (Math.abs(logarithm - Math.round(logarithm)) > 1e-9 && logarithm > -300)
    return Math.floor(logarithm);
  const { digits, scale } = asDecimal(value);
  return digits === "0" ? 0 : digits.length - 1 - scale;
}

/** The power of ten of the first digit, once the value is rounded to so many more. */
function exponentOf(value: number | Decimal, decimals: number): number {
  const exponent = firstDigitPower(value);
  return scaledDigits(value, decimals - exponent).length > decimals + 1 ? exponent + 1 : exponent;
}

function unsigned(value: number | Decimal, { conversion, precision = 6, flags }: Specifier) {
  if (conversion === "f") return fixed(value, precision, flags);
  const decimals = conversion === "e" ? precision : Math.max(precision - 1, 0);
  const exponent = exponentOf(value, decimals);
  if (conversion === "g" && exponent >= -4 && exponent <= decimals) {
    return fixed(value, decimals - exponent, flags);
  }
  const digits = withPoint(scaledDigits(value, decimals - exponent), decimals, flags);
  return `${digits}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

export function formatFractional(value: number | Decimal, specifier: Specifier): string {
  const { flags, width } = specifier;
  if (Number.isNaN(value)) return "NaN";
  if (value === Infinity || value === -Infinity) return signed(value < 0, "Infinity", flags, 0);
  const negative = value instanceof Decimal ? value.unscaled < 0n : value < 0 || 1 / value < 0;
  return signed(negative, unsigned(value, specifier), flags, width);
}
