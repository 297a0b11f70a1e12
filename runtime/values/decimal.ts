import { fail } from "../errors.js";
import { compareOrdered } from "./arithmetic.js";

/** Lining up scales further apart than this would take unbounded time and memory. */
const MAX_SCALE_GAP = 100_000;

export type Rounding = "up" | "down" | "ceiling" | "floor" | "half-up" | "half-down" | "half-even";

/** A bigdecimal, `unscaled` / 10^`scale`, with the scale rules and printing of Java's BigDecimal. */
export class Decimal {
  constructor(
    readonly unscaled: bigint,
    readonly scale: number,
  ) {}

  /** The digits, without sign or point. */
  get digits(): string {
    return absoluteBigInteger(this.unscaled).toString();
  }

  withScale(scale: number, rounding: Rounding): Decimal {
    return new Decimal(scaledQuotient(this.unscaled, 1n, scale - this.scale, rounding), scale);
  }

  /** Drops trailing zeros, but keeps at least the given scale. */
  stripped(leastScale = -Infinity): Decimal {
    if (this.unscaled === 0n) return new Decimal(0n, leastScale === -Infinity ? 0 : leastScale);
    const { digits } = this;
    let zeros = 0;
    while (digits[digits.length - 1 - zeros] === "0") zeros++;
    return this.withScale(Math.min(this.scale, Math.max(leastScale, this.scale - zeros)), "down");
  }

  toBigInt(): bigint {
    return this.withScale(0, "down").unscaled;
  }

  toNumber(): number {
    return Number(`${this.unscaled}e${-this.scale}`);
  }

  toString(): string {
    const { digits, scale } = this;
    const sign = this.unscaled < 0n ? "-" : "";
    const exponent = digits.length - 1 - scale;
    if (scale === 0) return sign + digits;
    if (scale > 0 && exponent >= -6) {
      const padded = digits.padStart(scale + 1, "0");
      return `${sign}${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
    }
    const fraction = digits.length > 1 ? `.${digits.slice(1)}` : "";
    return `${sign}${digits[0]}${fraction}E${exponent > 0 ? "+" : ""}${exponent}`;
  }
}

export function decimalFromString(value: string): Decimal | null {
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,9}))?$/.exec(value);
  if (!match) return null;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  return new Decimal(BigInt(sign + whole + fraction), fraction.length - Number(exponent));
}

/** A bigdecimal constant. */
export function decimal(literal: string): Decimal {
  return decimalFromString(literal) ?? fail("bad-number", `${literal} is not a bigdecimal`);
}

export function absoluteBigInteger(value: bigint): bigint {
  return value < 0n ? -value : value;
}

function powerOfTen(exponent: number): bigint {
  if (exponent > MAX_SCALE_GAP) {
    fail("number-too-large", `a bigdecimal would need more than ${MAX_SCALE_GAP} digits`);
  }
  return 10n ** BigInt(exponent);
}

/** `a` / `b` × 10^`shift`, rounded to a whole number. */
function scaledQuotient(a: bigint, b: bigint, shift: number, rounding: Rounding): bigint {
  if (shift > 0) a *= powerOfTen(shift);
  if (shift < 0) b *= powerOfTen(-shift);
  const quotient = a / b;
  if (quotient * b === a) return quotient;
  const negative = a < 0n !== b < 0n;
  const half = compareOrdered(absoluteBigInteger(a % b) * 2n, absoluteBigInteger(b));
  const away = roundsAway(rounding, negative, half, quotient % 2n !== 0n);
  return away ? quotient + (negative ? -1n : 1n) : quotient;
}

/** Whether dropping a remainder moves away from zero. `half` is how it compares with one half. */
export function roundsAway(mode: Rounding, negative: boolean, half: number, odd: boolean): boolean {
  switch (mode) {
    case "half-even":
      return half > 0 || (half === 0 && odd);
    case "half-up":
      return half >= 0;
    case "half-down":
      return half > 0;
    default:
      return mode === "up" || mode === (negative ? "floor" : "ceiling");
  }
}

export function addDecimals(a: Decimal, b: Decimal): Decimal {
  if (a.scale === b.scale) return new Decimal(a.unscaled + b.unscaled, a.scale);
  const scale = Math.max(a.scale, b.scale);
  return addDecimals(a.withScale(scale, "down"), b.withScale(scale, "down"));
}

export function negateDecimal(value: Decimal): Decimal {
  return new Decimal(-value.unscaled, value.scale);
}

export function absoluteDecimal(value: Decimal): Decimal {
  return new Decimal(absoluteBigInteger(value.unscaled), value.scale);
}

export function subtractDecimals(a: Decimal, b: Decimal): Decimal {
  return addDecimals(a, negateDecimal(b));
}

export function multiplyDecimals(a: Decimal, b: Decimal): Decimal {
  return new Decimal(a.unscaled * b.unscaled, a.scale + b.scale);
}

function quotientAt(a: Decimal, b: Decimal, scale: number, rounding: Rounding): Decimal {
  const shift = scale - a.scale + b.scale;
  return new Decimal(scaledQuotient(a.unscaled, b.unscaled, shift, rounding), scale);
}

/** Pig's `/`, which picks the scale that SQL databases do. */
export function divideDecimals(a: Decimal, b: Decimal): Decimal | null {
  if (b.unscaled === 0n) return null;
  return quotientAt(a, b, Math.max(6, a.scale + b.digits.length + 1), "half-up");
}

/** Divides to a number of significant digits, as Java does with a MathContext. */
export function divideToDigits(a: Decimal, b: Decimal, digits: number): Decimal {
  const preferredScale = a.scale - b.scale;
  let scale = preferredScale + digits - (a.digits.length - b.digits.length);
  if (quotientAt(a, b, scale, "down").digits.length > digits) scale--;
  return quotientAt(a, b, scale, "half-even").stripped(preferredScale);
}

export function compareDecimals(a: Decimal, b: Decimal): number {
  return compareOrdered(subtractDecimals(a, b).unscaled, 0n);
}
