// What Java's Math has and JavaScript's lacks, or does differently.
import { type Long, negateLong } from "../../values/long.js";

export function absoluteInt(value: number): number {
  return Math.abs(value) | 0;
}

export function absoluteLong(value: Long): Long {
  return value < 0 ? negateLong(value) : value;
}

export function toDegrees(radians: number): number {
  return (radians * 180) / Math.PI;
}

export function toRadians(degrees: number): number {
  return (degrees / 180) * Math.PI;
}

/** What is left after the nearest multiple, or the even one of two. */
export function ieeeRemainder(value: number, divisor: number): number {
  const size = Math.abs(divisor);
  let rest = Math.abs(value) % (2 * size);
  if (2 * rest > size) {
    rest -= size;
    if (2 * rest >= size) rest -= size;
  }
  return rest * copySign(1, value);
}

export function copySign(magnitude: number, sign: number): number {
  return sign < 0 || Object.is(sign, -0) ? -Math.abs(magnitude) : Math.abs(magnitude);
}

const EARTH_RADIUS_IN_MILES = 3958.75;

export function haversineMiles(lat1: number, lon1: number, lat2: number, lon2: number): number {
  const north = Math.sin(toRadians(lat2 - lat1) / 2);
  const east = Math.sin(toRadians(lon2 - lon1) / 2);
  const a = north * north + Math.cos(toRadians(lat1)) * Math.cos(toRadians(lat2)) * east * east;
  return EARTH_RADIUS_IN_MILES * (2 * Math.atan2(Math.sqrt(a), Math.sqrt(1 - a)));
}
