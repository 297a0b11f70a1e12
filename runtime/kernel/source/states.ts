// Combines the states of the batch's rows into those of their groups. A row's values have the form
// of a state too, so adding rows and merging partial results are the same. A state is eight bytes,
// and unless it is a count, four more that say whether it has a value.
import { batchSize, ROWS } from "./keys";
import { get } from "./simd";

/** @inline */
function sum<T>(groups: usize, offset: u32, hasFlag: bool): void {
  for (let i: u32 = 0, count = batchSize; i < count; i++) {
    const state = get(groups, i) + offset;
    const other = get(ROWS, i) + offset;
    store<T>(state, add(load<T>(state), load<T>(other)));
    if (hasFlag) store<u32>(state, load<u32>(state, 8) | load<u32>(other, 8), 8);
  }
}

/** @inline */
function extreme<T>(groups: usize, offset: u32, sign: i32): void {
  for (let i: u32 = 0, count = batchSize; i < count; i++) {
    const state = get(groups, i) + offset;
    const other = get(ROWS, i) + offset;
    if (!load<u32>(other, 8)) continue;
    const value = load<T>(other);
    const known = load<u32>(state, 8) ? load<T>(state) : value;
    store<T>(state, sign < 0 ? min(known, value) : max(known, value));
    store<u32>(state, 1, 8);
  }
}

export function addCounts(groups: usize, offset: u32): void {
  sum<f64>(groups, offset, false);
}

/** `sign` is 0 for the sum, -1 for the least and 1 for the greatest. */
export function foldDoubles(groups: usize, offset: u32, sign: i32): void {
  if (sign == 0) sum<f64>(groups, offset, true);
  else extreme<f64>(groups, offset, sign);
}

export function foldLongs(groups: usize, offset: u32, sign: i32): void {
  if (sign == 0) sum<i64>(groups, offset, true);
  else extreme<i64>(groups, offset, sign);
}
