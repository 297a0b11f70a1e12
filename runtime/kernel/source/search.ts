import { maskOf } from "./simd";

/** The first address up to `last` with the byte `first`, and `final` at a distance after it, or -1. */
export function findPair(at: usize, last: usize, first: i32, final: i32, distance: u32): i32 {
  for (; at <= last; at += 16) {
    const firsts = i8x16.eq(v128.load(at), i8x16.splat(i8(first)));
    const finals = i8x16.eq(v128.load(at + distance), i8x16.splat(i8(final)));
    const found = i8x16.bitmask(v128.and(firsts, finals));
    if (found != 0) return select<i32>(at + ctz(found), -1, at + ctz(found) <= last);
  }
  return -1;
}

/** How many more bytes than UTF-16 units there are: continuations, less the starts of pairs. @inline */
export function surplusBytes(bytes: v128): i32 {
  const continuations = popcnt(i8x16.bitmask(i8x16.lt_s(bytes, i8x16.splat(-64))));
  return continuations - popcnt(i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(-16))));
}

/** The UTF-16 units of some UTF-8. */
export function countUnits(at: usize, count: i32): i32 {
  let units = count;
  for (; count > 0; count -= 16, at += 16) {
    const bytes = v128.and(v128.load(at), v128.load(maskOf(count)));
    if (i8x16.bitmask(bytes) != 0) units -= surplusBytes(bytes);
  }
  return units;
}
