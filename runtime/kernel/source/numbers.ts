// Ordinary numbers from and to text. The runtime reads and prints all others through strings.
import { maskOf } from "./simd";

const MINUS = 0x2d;
const POINT = 0x2e;
const ZEROS: u64 = 0x3030303030303030;
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1,
]);
/** Loading a vector is faster than making it. These are all "0", all 9, and the factors of digits. */
const VECTORS = memory.data<u64>(
  [
    0x3030303030303030, 0x3030303030303030, 0x0909090909090909, 0x0909090909090909,
    0x0a010a010a010a01, 0x0a010a010a010a01, 0x0001006400010064, 0x0001006400010064,
    0x0001271000012710, 0x0001271000012710, 0xfefefefefefefefe, 0xfefefefefefefefe,
  ],
  16,
);

/** The `count` bytes before an address, less "0" and after zeros. @inline */
function digitsBefore(end: usize, count: u32): v128 {
  const digits = i8x16.sub(v128.load(end - 16), v128.load(VECTORS));
  return v128.andnot(digits, v128.load(maskOf(0) - 16 + count));
}

/** @inline */
function areDigits(digits: v128): bool {
  return !v128.any_true(i8x16.sub_sat_u(digits, v128.load(VECTORS, 16)));
}

/** @inline */
function valueOf(digits: v128): i64 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, v128.load(VECTORS, 32)), 8);
  const fours = i32x4.dot_i16x8_s(pairs, v128.load(VECTORS, 48));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), v128.load(VECTORS, 64));
  const both = i64x2.extract_lane(eights, 0);
  return i64(u32(both)) * 100_000_000 + (both >> 32);
}

/** Up to four digits need no vector. @inline */
function fewDigits(end: usize, count: u32, negative: bool): f64 {
  const digits = (load<u32>(end - 4) ^ 0x30303030) & (~0 << ((0 - count) << 3));
  if (((digits + 0x76767676) | digits) & 0x80808080) return NaN;
  const value = i32(((((digits * 2561) >> 8) & 0x00ff00ff) * 0x00640001) >> 16);
  return f64(select(-value, value, negative));
}

/** The value of a safe integer in digits with an optional minus, or NaN. */
export function integer(start: usize, end: usize): f64 {
  const negative = load<u8>(start) == MINUS;
  const count = u32(end - start) - u32(negative);
  if (count - 1 < 4) return fewDigits(end, count, negative);
  if (count - 1 > 15) return NaN;
  const digits = digitsBefore(end, count);
  const value = valueOf(digits);
  if (!areDigits(digits)) return NaN;
  if (value >> 53 != 0) return NaN;
  return f64(select(-value, value, negative));
}

/** The same with an optional point, for up to 15 digits. Dividing those rounds only once. */
export function decimal(start: usize, end: usize): f64 {
  const negative = load<u8>(start) == MINUS;
  const length = u32(end - start) - u32(negative);
  if (length - 1 > 15) return NaN;
  const all = digitsBefore(end, length);
  const points = i8x16.bitmask(i8x16.eq(all, v128.load(VECTORS, 80)));
  const count = length - u32(points != 0);
  const places = clz((points << 16) | 0x8000);
  const digits = v128.bitselect(
    digitsBefore(end - 1, count),
    all,
    v128.load(maskOf(0) - 16 + places),
  );
  if (count - 1 > 14 || !areDigits(digits)) return NaN;
  const value = f64(valueOf(digits)) / load<f64>(POWERS_OF_TEN + (places << 3));
  return negative ? -value : value;
}

/** The digits of a number below 100,000,000 as eight bytes, the first digit lowest. @inline */
function eightDigits(value: u32): u64 {
  const high = value / 10000;
  const fours = u64(high) | (u64(value - high * 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const pairs = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((pairs - tens * 10) << 8);
}

/** Writes such a number without leading zeros, and gives the address after it. */
function putLeading(at: usize, value: u32): usize {
  const digits = eightDigits(value);
  const zeroBits = ctz(digits | (u64(1) << 56)) & 56;
  store<u64>(at, (digits | ZEROS) >> zeroBits);
  return at + 8 - u32(zeroBits >> 3);
}

/** Prints a safe integer and then a byte, and gives the address of that. */
export function printInteger(at: usize, value: f64, after: u32): usize {
  store<u8>(at, MINUS);
  const whole = i64(value);
  at += u32(whole < 0);
  const magnitude = u64(abs(whole));
  if (magnitude < 100_000_000) {
    at = putLeading(at, u32(magnitude));
  } else {
    const high = u32(magnitude / 100_000_000);
    at = putLeading(at, high) + 8;
    store<u64>(at - 8, eightDigits(u32(magnitude) - high * 100_000_000) | ZEROS);
  }
  store<u8>(at, after);
  return at;
}

/** What rounding takes from `a * b`, by Dekker's method. `b` has at most 26 significant bits. */
function productError(a: f64, b: f64): f64 {
  const spread = a * 134217729;
  const high = spread - (spread - a);
  return high * b - a * b + (a - high) * b;
}

/** Writes the digits after the eighth, as few as name the number, and gives the address after them. */
function putLastDigits(at: usize, magnitude: f64, rest: f64): usize {
  // Half the distance to the next double, in units of the last digit written.
  let slack = (reinterpret<f64>(reinterpret<i64>(magnitude) + 1) - magnitude) * (1e8 / 2);
  // Each digit leaves an exact rest. Digits end once rounding them down or up stays within the slack.
  while (true) {
    slack *= 10;
    const digit = i32((rest *= 10));
    rest -= digit;
    const mayEnd = rest < slack || 1 - rest < slack;
    const roundsUp = mayEnd && (rest > 0.5 || (rest == 0.5 && (digit & 1) == 1));
    store<u8>(at++, 0x30 + digit + i32(roundsUp));
    if (mayEnd) return at;
  }
}

/** Below this, a double has too many bits for `putLastDigits` to work exactly. */
const LEAST_EXACT: f64 = 1.0 / 64;

/** Prints a double as Java does and gives the address after it, or 0 if it is very small or large. */
export function printDecimal(at: usize, value: f64): usize {
  const magnitude = abs(value);
  const scaled = floor(magnitude * 1e8 + 0.5);
  // Up to 15 digits name one double, so if these give the value back, they are its shortest form.
  const isShort = scaled / 1e8 == magnitude;
  if (!(magnitude < 1e7 && (magnitude >= (isShort ? 1e-3 : LEAST_EXACT) || magnitude == 0)))
    return 0;
  store<u8>(at, MINUS);
  const whole = floor(magnitude);
  at = putLeading(at + u32(reinterpret<i64>(value) < 0), i32(whole));
  store<u8>(at++, POINT);
  let first = scaled - whole * 1e8;
  let rest: f64 = 0;
  if (!isShort) {
    const fraction = magnitude - whole;
    first = floor(fraction * 1e8);
    rest = fraction * 1e8 - first + productError(fraction, 1e8);
    if (rest < 0) {
      first--;
      rest++;
    }
  }
  const digits = eightDigits(i32(first));
  store<u64>(at, digits | ZEROS);
  // Drops the trailing zeros, but keeps the first digit after the point.
  return isShort ? at + 8 - u32(clz(digits | 1) >> 3) : putLastDigits(at + 8, magnitude, rest);
}
