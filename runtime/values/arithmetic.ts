// The parts of Pig's arithmetic that JavaScript's operators don't give. Division by zero is null.
import { fail } from "../errors.js";

export function divideInts(a: number, b: number): number | null {
  return b === 0 ? null : (a / b) | 0;
}

export function moduloInts(a: number, b: number): number | null {
  return b === 0 ? null : (a % b) | 0;
}

/** Only positive zero gives null. */
export function divideDoubles(a: number, b: number): number | null {
  return Object.is(b, 0) ? null : a / b;
}

export function divideFloats(a: number, b: number): number | null {
  return Object.is(b, 0) ? null : Math.fround(a / b);
}

export function divideBigIntegers(a: bigint, b: bigint): bigint | null {
  return b === 0n ? null : a / b;
}

/** Never negative, as with Java's `BigInteger.mod`. */
export function moduloBigIntegers(a: bigint, b: bigint): bigint | null {
  if (b < 0n) fail("bad-argument", `the right side of a biginteger % is negative: ${b}`);
  return b === 0n ? null : ((a % b) + b) % b;
}

/** Java's total order: -0.0 is below 0.0, and NaN equals itself and is above everything else. */
export function compareDoubles(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  if (Object.is(a, b)) return 0;
  return Number.isNaN(a) || Object.is(b, -0) ? 1 : -1;
}

export function compareOrdered<T extends number | bigint | boolean>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
