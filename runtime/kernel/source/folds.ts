// Combines the states of rows into those of their groups. A row's value has the form of a state too,
// so adding rows and merging partial results are the same. A state is eight bytes, and four more
// that say whether it has a value.
import { get } from "./simd";

/** @inline */
function fold<T>(groups: usize, rows: usize, count: u32, offset: u32, sign: i32): void {
  for (let i: u32 = 0; i < count && sign == 0; i++) {
    const state = get(groups, i) + offset;
    const other = get(rows, i) + offset;
    store<T>(state, add(load<T>(state), load<T>(other)));
    store<u32>(state, load<u32>(state, 8) | load<u32>(other, 8), 8);
  }
  for (let i: u32 = 0; i < count && sign != 0; i++) {
    const state = get(groups, i) + offset;
    const other = get(rows, i) + offset;
    if (!load<u32>(other, 8)) continue;
    const value = load<T>(other);
    const known = load<u32>(state, 8) ? load<T>(state) : value;
    store<T>(state, sign < 0 ? min(known, value) : max(known, value));
    store<u32>(state, 1, 8);
  }
}

/** `sign` is 0 for the sum, -1 for the least and 1 for the greatest. */
export function foldDoubles(groups: usize, rows: usize, count: u32, offset: u32, sign: i32): void {
  fold<f64>(groups, rows, count, offset, sign);
}

export function foldLongs(groups: usize, rows: usize, count: u32, offset: u32, sign: i32): void {
  fold<i64>(groups, rows, count, offset, sign);
}
