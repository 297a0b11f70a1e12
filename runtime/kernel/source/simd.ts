// What all kernels use. This folder is AssemblyScript: `npm run build:kernel` compiles it.

/** 32 bytes of ones, and then 32 of zeros. */
const ONES = memory.data<i64>([-1, -1, -1, -1, 0, 0, 0, 0], 64);

/** The address of 32 bytes, of which the first `count` are ones. @inline */
export function maskOf(count: u32): usize {
  return ONES + 32 - min(count, 32);
}

/** Copies 32 bytes at a time, and so up to 32 too many. @inline */
export function copyOver(to: usize, from: usize, count: u32): void {
  let done: u32 = 0;
  do {
    const first = v128.load(from + done);
    // Reading past a short text could cost a cache miss.
    const second = v128.load(from + done + select(16, 0, count - done > 16));
    v128.store(to + done, first);
    v128.store(to + done, second, 16);
  } while ((done += 32) < count);
}

/** Writes up to 16 zeros too many. @inline */
export function zeroOver(at: usize, count: u32): void {
  const end = at + count;
  do v128.store(at, i8x16.splat(0));
  while ((at += 16) < end);
}

/** @inline */
export function get(array: usize, index: u32): u32 {
  return load<u32>(array + (index << 2));
}

/** @inline */
export function set(array: usize, index: u32, value: u32): void {
  store<u32>(array + (index << 2), value);
}
