/** A number while it is a safe integer and a bigint beyond, so that `===` and `<` just work. */
export type Long = number | bigint;

const MAX_SAFE = 9007199254740991;
const TWO_TO_63 = 9223372036854775808;

/** The low 64 bits. */
export function longFromBigInt(value: bigint): Long {
  const wrapped = BigInt.asIntN(64, value);
  return wrapped >= -MAX_SAFE && wrapped <= MAX_SAFE ? Number(wrapped) : wrapped;
}

export function addLongs(a: Long, b: Long): Long {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a + b) <= MAX_SAFE) return a + b;
  return longFromBigInt(BigInt(a) + BigInt(b));
}

export function subtractLongs(a: Long, b: Long): Long {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= MAX_SAFE) return a - b;
  return longFromBigInt(BigInt(a) - BigInt(b));
}

// Adding 0 turns JavaScript's -0 into 0, here and below.
export function multiplyLongs(a: Long, b: Long): Long {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a * b) <= MAX_SAFE) {
    return a * b + 0;
  }
  return longFromBigInt(BigInt(a) * BigInt(b));
}

export function divideLongs(a: Long, b: Long): Long | null {
  if (b === 0) return null;
  if (typeof a === "number" && typeof b === "number") return Math.trunc(a / b) + 0;
  return longFromBigInt(BigInt(a) / BigInt(b));
}

export function moduloLongs(a: Long, b: Long): Long | null {
  if (b === 0) return null;
  if (typeof a === "number" && typeof b === "number") return (a % b) + 0;
  return longFromBigInt(BigInt(a) % BigInt(b));
}

export function negateLong(value: Long): Long {
  return subtractLongs(0, value);
}

export function longToInt(value: Long): number {
  return typeof value === "number" ? value | 0 : Number(BigInt.asIntN(32, value));
}

/** Truncates and clamps, as Java's cast does. NaN gives 0. */
export function doubleToLong(value: number): Long {
  if (Math.abs(value) <= MAX_SAFE) return Math.trunc(value) + 0;
  if (Number.isNaN(value)) return 0;
  if (value >= TWO_TO_63) return 0x7fffffffffffffffn;
  return BigInt(Math.max(value, -TWO_TO_63));
}

/** Truncates and clamps, as Java's cast does. NaN gives 0. */
export function doubleToInt(value: number): number {
  return Math.max(-0x80000000, Math.min(value, 0x7fffffff)) | 0;
}
