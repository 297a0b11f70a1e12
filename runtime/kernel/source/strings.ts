// JavaScript's strings, for values/strings.ts.
import { surplusBytes } from "./search";
import { copyOver, maskOf } from "./simd";

/** @external("wasm:js-string", "charCodeAt") */
declare function unitAt(value: externref, index: u32): u32;

/** The bytes of the window, and the units of the string that is being encoded. */
const KEPT = memory.data(4096, 16);
const UNITS = memory.data(1024, 16);

/** Copies the bytes of a window, and gives the copy's address. */
export function keep(from: usize, count: u32): usize {
  copyOver(KEPT, from, count);
  return KEPT;
}

/** The UTF-16 units of some UTF-8, or -1 if it differs from what is at an offset in the copy. */
export function unitsIfKept(at: usize, offset: u32, count: i32): i32 {
  let differences = i8x16.splat(0);
  let units = count;
  for (let done = 0; done < count; done += 16) {
    const mask = v128.load(maskOf(count - done));
    const bytes = v128.load(at + done);
    const difference = v128.xor(bytes, v128.load(KEPT + offset + done));
    differences = v128.or(differences, v128.and(difference, mask));
    units -= surplusBytes(v128.and(bytes, mask));
  }
  return select(-1, units, v128.any_true(differences));
}

/** @inline */
function eightUnits(value: externref, at: u32): v128 {
  // prettier-ignore
  return i16x8(
    i16(unitAt(value, at)), i16(unitAt(value, at + 1)), i16(unitAt(value, at + 2)), i16(unitAt(value, at + 3)),
    i16(unitAt(value, at + 4)), i16(unitAt(value, at + 5)), i16(unitAt(value, at + 6)), i16(unitAt(value, at + 7)),
  );
}

/** Writes a string of so many units as UTF-8, and gives the end. */
export function encode(value: externref, length: u32, to: usize): usize {
  if (length < 8) {
    let bits: u32 = 0;
    for (let i: u32 = 0; i < length; i++) {
      const unit = unitAt(value, i);
      bits |= unit;
      store<u16>(UNITS + 2 * i, unit);
      store<u8>(to + i, unit);
    }
    return bits < 0x80 ? to + length : encodeUnits(length, to);
  }
  let all = i16x8.splat(0);
  for (let i: u32 = 0; i < length; i += 8) {
    // The last eight overlap those before them.
    const at = min(i, length - 8);
    const units = eightUnits(value, at);
    all = v128.or(all, units);
    v128.store(UNITS + 2 * at, units);
    v128.store64_lane(to + at, i8x16.narrow_i16x8_u(units, units), 0);
  }
  return v128.any_true(v128.and(all, i16x8.splat(-0x80))) ? encodeUnits(length, to) : to + length;
}

/** Half a pair becomes U+FFFD. */
function encodeUnits(length: u32, to: usize): usize {
  for (let i: u32 = 0; i < length; i++) {
    let point = u32(load<u16>(UNITS + 2 * i));
    if (point < 0x800) {
      const isAscii = point < 0x80;
      store<u16>(to, select(point, 0x80c0 | (point >> 6) | ((point & 63) << 8), isAscii));
      to += 2 - u32(isAscii);
      continue;
    }
    if (point >> 11 == 0x1b) {
      const next = i + 1 < length ? u32(load<u16>(UNITS + 2 * i, 2)) : 0;
      const isPair = point < 0xdc00 && next >> 10 == 0x37;
      point = isPair ? 0x10000 + ((point & 0x3ff) << 10) + (next & 0x3ff) : 0xfffd;
      i += u32(isPair);
    }
    const last = 0x8080 | ((point >> 6) & 63) | ((point & 63) << 8);
    if (point < 0x10000) store<u32>(to, 0xe0 | (point >> 12) | (last << 8));
    else store<u32>(to, 0x80f0 | (point >> 18) | (((point >> 12) & 63) << 8) | (last << 16));
    to += point < 0x10000 ? 3 : 4;
  }
  return to;
}
