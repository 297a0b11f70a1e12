// The binary form of floats and doubles.
import { copySign } from "./elementary.js";

type Width = "float" | "double";

const scratch = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

export function exponentOf(value: number, width: Width): number {
  if (width === "float") {
    scratch.setFloat32(0, value);
    return ((scratch.getUint16(0) >> 7) & 0xff) - 127;
  }
  scratch.setFloat64(0, value);
  return ((scratch.getUint16(0) >> 4) & 0x7ff) - 1023;
}

/** The gap to the next number away from zero. */
export function unitInLastPlace(value: number, width: Width): number {
  if (!Number.isFinite(value)) return Math.abs(value);
  const exponent = exponentOf(value, width);
  return 2 ** (width === "float" ? Math.max(exponent - 23, -149) : Math.max(exponent - 52, -1074));
}

export function nextAfter(value: number, towards: number, width: Width): number {
  if (value === towards) return towards;
  if (Number.isNaN(value) || Number.isNaN(towards)) return NaN;
  if (value === 0) return copySign(unitInLastPlace(0, width), towards);
  const step = towards > value === value > 0 ? 1 : -1;
  if (width === "float") {
    scratch.setFloat32(0, value);
    scratch.setInt32(0, scratch.getInt32(0) + step);
    return scratch.getFloat32(0);
  }
  scratch.setFloat64(0, value);
  scratch.setBigInt64(0, scratch.getBigInt64(0) + BigInt(step));
  return scratch.getFloat64(0);
}

export function nextUp(value: number, width: Width): number {
  return nextAfter(value, Infinity, width);
}

/** `value` × 2^`exponent`, in steps, since the power alone might overflow. */
export function scaleByPowerOfTwo(value: number, exponent: number): number {
  const bounded = Math.max(-2100, Math.min(exponent, 2100));
  const third = Math.trunc(bounded / 3);
  return value * 2 ** third * 2 ** third * 2 ** (bounded - 2 * third);
}
