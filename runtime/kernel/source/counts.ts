import { batchSize, ROWS } from "./keys";
import { get } from "./simd";

/** Adds `base` and a count in each row of the batch to the count of its group. See folds.ts. */
export function addCounts(groups: usize, offset: u32, base: f64): void {
  for (let i: u32 = 0, count = batchSize; i < count; i++) {
    const state = get(groups, i) + offset;
    store<f64>(state, load<f64>(state) + (load<f64>(get(ROWS, i) + offset) + base));
  }
}
