// Does for MIN and MAX of chararrays what folds.ts does for numbers. A state is the address of a text,
// or 0, and its length.
import { get } from "./simd";

/** Keeps the compiler from removing the loads that only warm the cache. */
export let touched: u32 = 0;

/** As `utf16Rank` in values/text.ts. @inline */
function rankAt(at: usize): i32 {
  const byte = i32(load<u8>(at));
  return byte + select(8, 0, (byte | 1) == 0xef);
}

/** @inline */
function compare(a: usize, aLength: u32, b: usize, bLength: u32): i32 {
  const shorter = min(aLength, bLength);
  for (let done: u32 = 0; done < shorter; done += 16) {
    const same = done + ctz(~i8x16.bitmask(i8x16.eq(v128.load(a + done), v128.load(b + done))));
    if (same < min(shorter, done + 16)) return rankAt(a + same) - rankAt(b + same);
  }
  return aLength - bLength;
}

/**
 * The rows' texts are at offsets from `base`. One that wins and is longer than its group's is copied to
 * `room`, taking a multiple of 16 bytes. Gives the address of the room that is left.
 */
export function foldTexts(
  groups: usize,
  rows: usize,
  count: u32,
  offset: u32,
  sign: i32,
  base: usize,
  room: usize,
): usize {
  let bits: u32 = 0;
  for (let i: u32 = 0; i < count; i++) bits |= load<u32>(load<u32>(get(groups, i) + offset), 12);
  touched = bits;
  for (let i: u32 = 0; i < count; i++) {
    const state = get(groups, i) + offset;
    const other = get(rows, i) + offset;
    if (load<u32>(other) == 0) continue;
    const text = base + load<u32>(other);
    const length = load<u32>(other, 4);
    let known = load<u32>(state);
    if (known != 0 && sign * compare(text, length, known, load<u32>(state, 4)) <= 0) continue;
    if (known == 0 || (length | 15) > (load<u32>(state, 4) | 15)) {
      store<u32>(state, (known = room));
      room += (length | 15) + 1;
    }
    store<u32>(state, length, 4);
    for (let done: u32 = 0; done < length; done += 16)
      v128.store(known + done, v128.load(text + done));
  }
  return room;
}
