// Converts a column's numbers for several lines at a time, which saves a call for each.
import { decimal, integer } from "./numbers";
import { get } from "./simd";

const RUN: u32 = 32;
/** A column that is asked for this soon after its last run will likely be needed in most lines. */
const NEAR: u32 = 3;

/** @inline */
function placeOf(run: usize, line: u32): usize {
  return run + ((line & (RUN - 1)) << 3);
}

/**
 * A run is the number of its last line, and then each line's value at that line's number modulo 32,
 * all as doubles. Lines count from 1. `index` is twice the column, plus 1 for decimals. Gives the
 * first line's value.
 */
export function convertRun(
  run: usize,
  index: u32,
  line: u32,
  lineCount: u32,
  hasReturns: i32,
  marks: usize,
  lines: usize,
): f64 {
  const last = line - i32(load<f64>(run)) <= NEAR ? min(line + RUN - 1, lineCount) : line;
  store<f64>(run, last);
  // Finding the fields in a loop of their own keeps each loop's chain of dependent steps short.
  let before = line == 1 ? 0 : get(lines, line - 2);
  for (let i = line; i <= last; i++) {
    let mark = before + (index >> 1);
    // The LF of a CR LF has a mark of its own.
    if (hasReturns) mark += u32(load<u16>(get(marks, before)) == 0x0a0d);
    before = get(lines, i - 1);
    store<u64>(placeOf(run, i), mark < before ? load<u64>(marks + (mark << 2)) : 0, 8);
  }
  for (let i = line; i <= last; i++) {
    const place = placeOf(run, i);
    const start = load<u32>(place, 8) + 1;
    const end = load<u32>(place, 12);
    store<f64>(place, index & 1 ? decimal(start, end) : integer(start, end), 8);
  }
  return load<f64>(placeOf(run, line), 8);
}
