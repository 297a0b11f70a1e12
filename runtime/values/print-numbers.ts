// Numbers to text, as Java 8 prints them, straight into bytes where the number is an ordinary one.
import { heap } from "../kernel/heap.js";
import type { ByteWriter } from "./byte-writer.js";
import type { Long } from "./long.js";

export function printLong(out: ByteWriter, value: Long): void {
  if (typeof value !== "number") return out.appendString(value.toString());
  const at = out.room();
  out.keep(at, heap().text.printInteger(at, value, 0));
}

export function printDouble(out: ByteWriter, value: number): void {
  const at = out.room();
  const end = heap().text.printDecimal(at, value);
  if (end > 0) out.keep(at, end);
  else out.appendString(doubleToString(value));
}

export function printFloat(out: ByteWriter, value: number): void {
  if (Math.abs(value) < 1e7) printDouble(out, shortestFloat(value));
  else out.appendString(floatToString(value));
}

/** The double with the fewest digits that rounds to this float. */
function shortestFloat(value: number): number {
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
  const printed = value.toExponential();
  const e = printed.indexOf("e");
  const exponent = printed.slice(e + (magnitude < 1 ? 1 : 2));
  return `${printed.slice(0, e)}${printed.includes(".") ? "" : ".0"}E${exponent}`;
}

export function doubleToString(value: number): string {
  if (Math.abs(value) === Number.MIN_VALUE) return `${value < 0 ? "-" : ""}4.9E-324`;
  const inexact = isLargeWhole(value) && !Number.isSafeInteger(value);
  return inexact ? wholeToString(value, 53) : shortestToString(value);
}

function floatToString(value: number): string {
  return isLargeWhole(value) ? wholeToString(value, 24) : shortestToString(shortestFloat(value));
}
