import { copyOver, zeroOver } from "./simd";

export function copy(to: usize, from: usize, count: u32): void {
  copyOver(to, from, count);
}

export function zero(at: usize, count: u32): void {
  zeroOver(at, count);
}

/** Copies a text after a byte that holds its length. */
export function putText(to: usize, from: usize, count: u32): void {
  store<u8>(to, count);
  copyOver(to + 1, from, count);
}

export function putField(to: usize, from: usize, count: u32, delimiter: u32): void {
  copyOver(to, from, count);
  store<u8>(to + count, delimiter);
}

const BITS = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], 16);

/** @inline */
function membersIn(bytes: v128, set: v128, others: u32): u32 {
  const rows = i8x16.swizzle(set, v128.and(bytes, i8x16.splat(15)));
  const bits = i8x16.swizzle(v128.load(BITS), i8x16.shr_u(bytes, 4));
  const outside = i8x16.bitmask(i8x16.eq(v128.and(rows, bits), i8x16.splat(0)));
  return (outside ^ 0xffff) | (i8x16.bitmask(bytes) & others);
}

/**
 * One bit for each of 32 bytes that is in a set. For an ASCII byte, its low four bits choose one of
 * the 16 bytes in `a` to `d`, and its high ones a bit of that. `others` is -1 for all other bytes.
 */
export function members(at: usize, a: i32, b: i32, c: i32, d: i32, others: i32): i32 {
  const set = i32x4(a, b, c, d);
  return membersIn(v128.load(at), set, others) | (membersIn(v128.load(at, 16), set, others) << 16);
}
