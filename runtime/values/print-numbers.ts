// Numbers to text, as Java 8 prints them, straight into bytes where the number is an ordinary one.
import type { ByteWriter } from "./byte-writer.js";
import type { Long } from "./long.js";

const MINUS = 0x2d;
const POINT = 0x2e;

/** Four digits as the four bytes of a word, the first digit lowest. */
function fourDigits(value: number): number {
  const hundreds = Math.imul(value, 5243) >>> 19;
  const pairs = hundreds | ((value - hundreds * 100) << 16);
  const tens = (Math.imul(pairs, 103) >>> 10) & 0x000f000f;
  return tens | ((pairs - tens * 10) << 8) | 0x30303030;
}

/** Writes a number below 10,000 without leading zeros, and gives the offset after it. */
function putLeading(view: DataView, at: number, value: number): number {
  const zeros = +(value < 10) + +(value < 100) + +(value < 1000);
  view.setInt32(at, fourDigits(value) >>> (zeros << 3), true);
  return at + 4 - zeros;
}

/** The same for a number below 100,000,000. */
function putUpToEight(view: DataView, at: number, value: number): number {
  if (value < 10000) return putLeading(view, at, value);
  const high = (value / 10000) | 0;
  at = putLeading(view, at, high);
  view.setInt32(at, fourDigits(value - high * 10000), true);
  return at + 4;
}

function putEight(view: DataView, at: number, value: number): void {
  const high = (value / 10000) | 0;
  view.setInt32(at, fourDigits(high), true);
  view.setInt32(at + 4, fourDigits(value - high * 10000), true);
}

export function printLong(out: ByteWriter, value: Long): void {
  if (typeof value !== "number") return out.appendString(value.toString());
  out.reserve(20);
  const view = out.view;
  let at = out.length;
  if (value < 0) view.setUint8(at++, MINUS);
  const magnitude = Math.abs(value);
  if (magnitude < 1e8) {
    out.length = putUpToEight(view, at, magnitude | 0);
  } else {
    const high = Math.floor(magnitude / 1e8);
    at = putUpToEight(view, at, high | 0);
    putEight(view, at, (magnitude - high * 1e8) | 0);
    out.length = at + 8;
  }
}

/** What rounding takes from `a * b`, by Dekker's method. `b` has at most 26 significant bits. */
function productError(a: number, b: number): number {
  const spread = a * (2 ** 27 + 1);
  const high = spread - (spread - a);
  return high * b - a * b + (a - high) * b;
}

/** Below this, a double has too many bits for `putLongFraction` to work exactly. */
const LEAST_EXACT = 2 ** -6;

/** Writes the fewest digits after the point that name a number, and gives the offset after them. */
function putLongFraction(view: DataView, at: number, magnitude: number): number {
  // Half the distance to the next double, in units of the last digit written.
  let slack = (magnitude + magnitude * (2 ** -53 + 2 ** -105) - magnitude) * (1e8 / 2);
  const fraction = magnitude - Math.floor(magnitude);
  let digits = Math.floor(fraction * 1e8);
  let rest = fraction * 1e8 - digits + productError(fraction, 1e8);
  if (rest < 0) {
    digits--;
    rest++;
  }
  putEight(view, at, digits | 0);
  // Each digit leaves an exact rest. Digits end once rounding them down or up stays within the slack.
  for (at += 8; ; at++) {
    slack *= 10;
    const digit = (rest *= 10) | 0;
    rest -= digit;
    const mayEnd = rest < slack || 1 - rest < slack;
    const roundsUp = mayEnd && (rest > 0.5 || (rest === 0.5 && (digit & 1) === 1));
    view.setUint8(at, 0x30 + digit + +roundsUp);
    if (mayEnd) return at + 1;
  }
}

export function printDouble(out: ByteWriter, value: number): void {
  const magnitude = Math.abs(value);
  const scaled = Math.floor(magnitude * 1e8 + 0.5);
  // Up to 15 digits name one double, so if these give the value back, they are its shortest form.
  const isShort = scaled / 1e8 === magnitude;
  if (!(magnitude < 1e7 && (magnitude >= (isShort ? 1e-3 : LEAST_EXACT) || magnitude === 0))) {
    return out.appendString(doubleToString(value));
  }
  out.reserve(40);
  const view = out.view;
  let at = out.length;
  if (value < 0 || Object.is(value, -0)) view.setUint8(at++, MINUS);
  const whole = magnitude | 0;
  at = putUpToEight(view, at, whole);
  view.setUint8(at++, POINT);
  if (!isShort) return void (out.length = putLongFraction(view, at, magnitude));
  putEight(view, at, (scaled - whole * 1e8) | 0);
  // Drops the trailing zeros, but keeps the first digit after the point.
  const late = view.getInt32(at + 4, true) ^ 0x30303030;
  const early = (view.getInt32(at, true) ^ 0x30303030) | 1;
  out.length = at + (late === 0 ? 4 - (Math.clz32(early) >> 3) : 8 - (Math.clz32(late) >> 3));
}

export function printFloat(out: ByteWriter, value: number): void {
  if (Math.abs(value) < 1e7) printDouble(out, shortestFloat(value));
  else out.appendString(floatToString(value));
}

/** The double with the fewest digits that rounds to this float. */
export function shortestFloat(value: number): number {
  if (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) {
    for (let scale = 1; scale <= 1e12; scale *= 10) {
      const scaled = value * scale;
      const nearest = Math.round(scaled);
      const tie = nearest - scaled === 0.5 && nearest % 2 !== 0;
      const candidate = (tie ? nearest - 1 : nearest) / scale;
      if (Math.fround(candidate) === value) return candidate;
    }
  }
  for (let digits = 2; digits < 9 && value !== 0; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value === 0 ? value : Number(value.toPrecision(9));
}

/** A whole number in Java 8's way: all its digits but those that the type surely lacks. */
function wholeToString(value: number, significantBits: number): string {
  const magnitude = BigInt(Math.abs(value));
  const spareBits = magnitude.toString(2).length - significantBits - 2;
  const unit = 10n ** BigInt(spareBits > 1 ? Math.floor(spareBits * Math.log10(2)) : 0);
  const digits = (((magnitude + unit / 2n) / unit) * unit).toString();
  const fraction = digits.slice(1).replace(/0+$/, "") || "0";
  return `${value < 0 ? "-" : ""}${digits[0]}.${fraction}E${digits.length - 1}`;
}

function isLargeWhole(value: number): boolean {
  return Number.isInteger(value) && Math.abs(value) >= 1e7 && Math.abs(value) < 2 ** 63;
}

function shortestToString(value: number): string {
  const magnitude = Math.abs(value);
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (magnitude >= 1e-3 && magnitude < 1e7) return value % 1 === 0 ? `${value}.0` : String(value);
  const [digits, exponent] = value.toExponential().split("e");
  return `${digits}${digits.includes(".") ? "" : ".0"}E${Number(exponent)}`;
}

export function doubleToString(value: number): string {
  if (Math.abs(value) === Number.MIN_VALUE) return `${value < 0 ? "-" : ""}4.9E-324`;
  const inexact = isLargeWhole(value) && !Number.isSafeInteger(value);
  return inexact ? wholeToString(value, 53) : shortestToString(value);
}

export function floatToString(value: number): string {
  return isLargeWhole(value) ? wholeToString(value, 24) : shortestToString(shortestFloat(value));
}
