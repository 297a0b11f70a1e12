import { fail } from "../../errors.js";
import { compareOrdered } from "../../values/arithmetic.js";
import { decimal, type Rounding, roundsAway } from "../../values/decimal.js";
import { doubleToInt, doubleToLong, type Long } from "../../values/long.js";
import { POWERS_OF_TEN } from "../../values/parse-numbers.js";
import { doubleToString } from "../../values/print-numbers.js";

export function roundDouble(value: number): Long {
  return doubleToLong(Math.round(value));
}

export function roundFloat(value: number): number {
  return doubleToInt(Math.round(value));
}

export function roundToEven(value: number): number {
  const up = Math.round(value);
  return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

/** By Java's numbers for them. */
const MODES: readonly Rounding[] = [
  "up",
  "down",
  "ceiling",
  "floor",
  "half-up",
  "half-down",
  "half-even",
];
const HALF_EVEN = 6;
const NO_ROUNDING = 7;

/** No double has a digit further than this from the point. */
const FURTHEST_DIGIT = 400;

/** Rounds the shortest decimal that names the double, so 2.675 counts as a half. */
export function roundTo(value: number, digits: number, mode = HALF_EVEN): number {
  if (mode < 0 || mode >= NO_ROUNDING) return unrounded(value, digits, mode);
  const magnitude = Math.abs(value);
  const places = Math.abs(digits);
  const power = places < POWERS_OF_TEN.length ? POWERS_OF_TEN[places] : NaN;
  // One of these is 1, so converting from units rounds only once.
  const perOne = digits > 0 ? power : 1;
  const unit = digits > 0 ? 1 : power;
  let units = Math.floor((magnitude * perOne) / unit);
  if (!(units * unit < 1e14)) return roundAsDecimal(value, digits, MODES[mode]);
  // A decimal of up to 15 digits compares with the shortest one as their doubles do.
  if ((units * unit) / perOne > magnitude) units--;
  else if (((units + 1) * unit) / perOne <= magnitude) units++;
  if ((units * unit) / perOne !== magnitude) {
    const half = compareOrdered(magnitude, ((units + 0.5) * unit) / perOne);
    if (roundsAway(MODES[mode], value < 0, half, (units & 1) === 1)) units++;
  }
  return ((value < 0 ? 0 - units : units) * unit) / perOne;
}

function roundAsDecimal(value: number, digits: number, rounding: Rounding): number {
  if (!Number.isFinite(value)) return value;
  const exact = decimal(doubleToString(value));
  const scale = Math.max(-FURTHEST_DIGIT, Math.min(digits, exact.scale));
  return exact.withScale(scale, rounding).toNumber();
}

function unrounded(value: number, digits: number, mode: number): number {
  if (mode !== NO_ROUNDING) fail("bad-argument", `ROUND_TO has the modes 0 to 7, but got ${mode}`);
  const rounded = roundTo(value, digits);
  if (rounded === value) return rounded;
  return fail("bad-argument", `${doubleToString(value)} needs rounding, which mode 7 forbids`);
}

export function roundFloatTo(value: number, digits: number, mode?: number): number {
  return Math.fround(roundTo(value, digits, mode));
}
