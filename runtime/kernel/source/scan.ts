// Lists where the fields and lines of a block end.

/** Vectors of these are loaded once, where V8 would make a constant anew for each use. */
const LINE_ENDS = memory.data<u8>([10, 13]);

/** One bit for each of the 64 bytes at an address that equals the byte in `wanted`. @inline */
function matches(at: usize, wanted: v128): u64 {
  const low =
    i8x16.bitmask(i8x16.eq(v128.load(at), wanted)) |
    (i8x16.bitmask(i8x16.eq(v128.load(at, 16), wanted)) << 16);
  const high =
    i8x16.bitmask(i8x16.eq(v128.load(at, 32), wanted)) |
    (i8x16.bitmask(i8x16.eq(v128.load(at, 48), wanted)) << 16);
  return u64(u32(low)) | (u64(high) << 32);
}

/** Stores the addresses of the lowest four bits, whether or not there are that many. @inline */
function storeFour(into: usize, at: usize, bits: u64): u64 {
  store<u32>(into, at + u32(ctz(bits)));
  store<u32>(into, at + u32(ctz((bits &= bits - 1))), 4);
  store<u32>(into, at + u32(ctz((bits &= bits - 1))), 8);
  store<u32>(into, at + u32(ctz((bits &= bits - 1))), 12);
  return bits & (bits - 1);
}

/**
 * Lists the address of every delimiter, quote, CR and LF at `marks`, from index 1. Lists at `lines`
 * the index of each mark that ends a line, which the LF of a CR LF doesn't. Gives the number of
 * lines. A format without quotes passes its delimiter twice.
 */
export function scan(
  start: usize,
  end: usize,
  delimiter: i32,
  quote: i32,
  hasReturns: i32,
  marks: usize,
  lines: usize,
): i32 {
  const delimiters = i8x16.splat(i8(delimiter));
  const quotes = i8x16.splat(i8(quote));
  const feeds = v128.load8_splat(LINE_ENDS);
  const returns = v128.load8_splat(LINE_ENDS, 1);
  let markCount: u32 = 1;
  let lineCount: u32 = 0;
  let afterReturn: u64 = 0;
  for (let at = start; at < end; at += 64) {
    let ends = matches(at, feeds);
    let all = matches(at, delimiters) | ends;
    if (quote != delimiter) all |= matches(at, quotes);
    if (hasReturns) {
      const cr = matches(at, returns);
      all |= cr;
      ends = cr | (ends & ~((cr << 1) | afterReturn));
      afterReturn = cr >> 63;
    }
    if (end - at < 64) ends &= all &= (u64(1) << (end - at)) - 1;
    let into = marks + (markCount << 2);
    let rest = storeFour(into, at, all);
    rest = storeFour(into + 16, at, rest);
    for (into += 32; rest != 0; into += 16) rest = storeFour(into, at, rest);
    let line = lines + (lineCount << 2);
    lineCount += u32(popcnt(ends));
    // Doing the first two without asking saves a branch that can't be predicted.
    do {
      store<u32>(line, markCount + u32(popcnt(all & (ends - 1) & ~ends)));
      ends &= ends - 1;
      store<u32>(line, markCount + u32(popcnt(all & (ends - 1) & ~ends)), 4);
      ends &= ends - 1;
      line += 8;
    } while (ends != 0);
    markCount += u32(popcnt(all));
  }
  return lineCount;
}

/** All ones in each of the 16 bytes at an address that is a delimiter, CR or LF. @inline */
function separators(at: usize, delimiters: v128, feeds: v128, returns: v128): v128 {
  const bytes = v128.load(at);
  return v128.or(
    i8x16.eq(bytes, delimiters),
    v128.or(i8x16.eq(bytes, feeds), i8x16.eq(bytes, returns)),
  );
}

/** The number of delimiters, CRs and LFs between two addresses. */
export function count(at: usize, end: usize, delimiter: i32): i32 {
  const delimiters = i8x16.splat(i8(delimiter));
  const feeds = v128.load8_splat(LINE_ENDS);
  const returns = v128.load8_splat(LINE_ENDS, 1);
  let found = 0;
  while (at + 32 <= end) {
    // Each of the 16 counts is one byte, so they are added up before they can overflow.
    let counts = i8x16.splat(0);
    for (const last = min(end - 32, at + 126 * 32); at <= last; at += 32) {
      counts = i8x16.sub(counts, separators(at, delimiters, feeds, returns));
      counts = i8x16.sub(counts, separators(at + 16, delimiters, feeds, returns));
    }
    const sums = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(counts));
    found +=
      i32x4.extract_lane(sums, 0) +
      i32x4.extract_lane(sums, 1) +
      i32x4.extract_lane(sums, 2) +
      i32x4.extract_lane(sums, 3);
  }
  for (; at < end; at++) {
    const byte: i32 = load<u8>(at);
    found += i32(byte == delimiter || byte == 10 || byte == 13);
  }
  return found;
}

/** The address after the last CR or LF between two addresses, or the first of those. */
export function afterLastLine(start: usize, end: usize): usize {
  while (end > start && load<u8>(end - 1) != 10 && load<u8>(end - 1) != 13) end--;
  return end;
}
