import { warn } from "../../running.js";
import { partsOf } from "../../operators/streamed-bag.js";
import type { Bag } from "../../values/value.js";

type Numbers = Bag<readonly [number | null]>;

/** How the values of two bags go together, taken in step. */
export function association(xs: Numbers, ys: Numbers, measure: "COR" | "COV"): number | null {
  const partners = ys[Symbol.iterator]();
  let [count, sumX, sumY, sumXY, sumXX, sumYY] = [0, 0, 0, 0, 0, 0];
  for (const part of partsOf(xs)) {
    for (const row of part) {
      const partner = partners.next();
      const x = row[0];
      const y = partner.done ? null : partner.value[0];
      if (x === null || y === null) {
        return warn("bad-value", () => ({
          message: `${measure} found a null or missing value, so its result is null`,
          hint: "FILTER out the rows with nulls first",
        }));
      }
      count++;
      sumX += x;
      sumY += y;
      sumXY += x * y;
      sumXX += x * x;
      sumYY += y * y;
    }
  }
  const together = count * sumXY - sumX * sumY;
  if (measure === "COV") return together / (count * count);
  return together / Math.sqrt((count * sumXX - sumX * sumX) * (count * sumYY - sumY * sumY));
}

/** Of the population. */
export function variance(mean: number, meanOfSquares: number): number {
  return meanOfSquares - mean * mean;
}

/**
 * The values at fractions of the way through the sorted values that aren't null. Where one falls
 * between two values, `midway` takes their mean instead of the lower.
 */
export function quantiles(
  bag: Numbers,
  fractions: readonly number[],
  midway: boolean,
): readonly number[] | null {
  const values = [];
  for (const part of partsOf(bag)) for (const row of part) if (row[0] !== null) values.push(row[0]);
  if (values.length === 0) return null;
  const sorted = new Float64Array(values).sort();
  const valueAt = (rank: number) => sorted[Math.min(Math.max(rank, 1), sorted.length) - 1];
  return fractions.map((fraction) => {
    const rank = sorted.length * fraction;
    // The margin keeps 0.07 of 100, which comes to 7.000000000000001, at the seventh value.
    const lower = valueAt(Math.ceil(rank * (1 - 1e-15)));
    return midway ? (lower + valueAt(Math.floor(rank * (1 + 1e-15)) + 1)) / 2 : lower;
  });
}
