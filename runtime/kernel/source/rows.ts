// Cuts runs of ordinary CSV and JSON lines into fields, using the marks that `scan` has listed. A
// field is two offsets. Both are -1 for null, and the end is inverted if the text has escapes. A run
// stops before the first line that is unusual in any way, which the runtime's own cutters then read.

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const DEEPEST = 500;

/** The address of the mark before a line, which for CR LF is that of the LF. @inline */
function markBefore(marks: usize, lines: usize, line: i32): usize {
  const mark = line == 0 ? marks : marks + (load<u32>(lines + (line << 2) - 4) << 2);
  return load<u16>(load<u32>(mark)) == 0x0a0d ? mark + 4 : mark;
}

/** @inline */
function markAfter(marks: usize, lines: usize, line: i32): usize {
  return marks + (load<u32>(lines + (line << 2)) << 2);
}

function put(field: usize, start: u32, end: u32): void {
  store<u32>(field, start);
  store<u32>(field, end, 4);
}

/** @inline */
function csvLine(mark: usize, last: usize, field: usize, fieldsEnd: usize): bool {
  for (; mark < last && field < fieldsEnd; field += 8) {
    const start = load<u32>(mark) + 1;
    const at = load<u32>((mark += 4));
    if (load<u8>(at) != QUOTE) {
      put(field, start, at);
      continue;
    }
    if (at != start) return false;
    let escaped: u32 = 0;
    let closing: u32;
    while (true) {
      if ((mark += 4) == last) return false;
      closing = load<u32>(mark);
      if (load<u8>(closing) != QUOTE) continue;
      if (load<u32>((mark += 4)) != closing + 1) return false;
      if (load<u8>(closing, 1) != QUOTE) break;
      escaped = ~0;
    }
    put(field, start + 1, closing ^ escaped);
  }
  return mark == last && field == fieldsEnd;
}

/** Gives the first line that it didn't cut. It stops at a line of the length `stopLength`. */
export function cutCsv(
  marks: usize,
  lines: usize,
  line: i32,
  endLine: i32,
  fields: usize,
  width: i32,
  stopLength: i32,
): i32 {
  for (; line < endLine; line++, fields += width << 3) {
    const first = markBefore(marks, lines, line);
    const last = markAfter(marks, lines, line);
    if (load<i32>(last) - load<i32>(first) - 1 == stopLength) break;
    if (!csvLine(first, last, fields, fields + (width << 3))) break;
  }
  return line;
}

/** @inline */
function afterSpaces(at: u32): u32 {
  while (load<u8>(at) == 0x20) at++;
  return at;
}

/** @inline */
function sameBytes(a: usize, b: usize, length: u32): bool {
  for (let done: u32 = 0; done < length; done += 16) {
    const same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(a + done), v128.load(b + done))));
    if (done + same >= length) return true;
    if (same < 16) return false;
  }
  return true;
}

// Each field has three words at `names`: the offset from there of its `"name":`, the length of that,
// and 1 if it takes strings.

/** @inline */
function isKeyOf(field: i32, at: u32, names: usize): bool {
  const entry = names + field * 12;
  return sameBytes(at, names + load<u32>(entry), load<u32>(entry, 4));
}

/** Takes a key's length with its quotes and colon. */
function fieldNamed(at: u32, length: u32, names: usize, width: i32): i32 {
  for (let field = 0; field < width; field++) {
    if (load<u32>(names + field * 12, 4) == length && isKeyOf(field, at, names)) return field;
  }
  return -1;
}

/** The mark that ends a string, which is its line's end if it isn't closed. @inline */
function stringEnd(opening: usize): usize {
  let mark = opening + 4;
  while (load<u8>(load<u32>(mark)) == BACKSLASH) {
    const next = load<u8>(load<u32>(mark), 1);
    mark += next == QUOTE || next == BACKSLASH ? 8 : 4;
  }
  return mark;
}

/** The end of a number. Its usual bytes are those from `-` to `9`. @inline */
function numberEnd(at: u32): u32 {
  const shifted = i8x16.add(v128.load(at), i8x16.splat(i8(0x80 - 0x2d)));
  at += ctz(~i8x16.bitmask(i8x16.lt_s(shifted, i8x16.splat(i8(-0x80 + 13)))));
  for (let byte: u32 = load<u8>(at); byte != COMMA; byte = load<u8>(++at)) {
    if (byte - 0x2b > 14 && (byte | 0x20) != 0x65 /* e */) break;
  }
  return at;
}

/** @inline */
function jsonLine(mark: usize, last: usize, fields: usize, names: usize, width: i32): bool {
  for (let i = 0; i < width; i++) store<i64>(fields + (i << 3), -1);
  let at = afterSpaces(load<u32>(mark) + 1);
  if (load<u8>(at) != OPEN_OBJECT) return false;
  let likely = 0;
  let keys = 0;
  let unnamed = 0;
  do {
    at = afterSpaces(at + 1);
    if (load<u8>(at) != QUOTE) return false;
    const colon = load<u32>((mark += 8)) + 1;
    if (load<u16>(colon - 1) != 0x3a22 /* ": */) return false;
    const isLikely = likely < width && isKeyOf(likely, at, names);
    const field = isLikely ? likely : fieldNamed(at, colon + 1 - at, names, width);
    let start = (at = afterSpaces(colon + 1));
    let end: u32;
    const first: u32 = load<u8>(at);
    if (first == QUOTE) {
      const opening = mark + 4;
      mark = stringEnd(opening);
      if (mark == last) return false;
      end = at = load<u32>(mark) + 1;
      if (field >= 0 && load<u32>(names + field * 12, 8)) {
        start++;
        end = mark == opening + 4 ? end - 1 : ~(end - 1);
      }
    } else if (first - 0x2d <= 12) {
      end = at = numberEnd(at);
    } else if ((first | 0x20) == OPEN_OBJECT) {
      let depth = 0;
      do {
        const byte: u32 = load<u8>(at++);
        if (at > load<u32>(mark, 4)) {
          if (byte != QUOTE || (mark = stringEnd(mark + 4)) == last) return false;
          at = load<u32>(mark) + 1;
        }
        depth += i32((byte | 0x20) == OPEN_OBJECT) - i32((byte | 0x20) == CLOSE_OBJECT);
        if (depth > DEEPEST) return false;
      } while (depth > 0);
      end = at;
    } else if (load<u32>(at) == 0x6c6c756e /* null */) {
      at += 4;
      start = end = ~0;
    } else if (load<u32>(at) == 0x65757274 /* true */) {
      end = at += 4;
    } else if (first == 0x66 && load<u32>(at, 1) == 0x65736c61 /* false */) {
      end = at += 5;
    } else {
      return false;
    }
    keys++;
    if (field < 0) {
      unnamed++;
    } else {
      put(fields + (field << 3), start, end);
      likely = field + 1;
    }
    at = afterSpaces(at);
  } while (load<u8>(at) == COMMA);
  const mayRename = unnamed > 0 && keys == width;
  return load<u8>(at) == CLOSE_OBJECT && at + 1 == load<u32>(last) && !mayRename;
}

/** Gives the first line that it didn't cut. */
export function cutJson(
  marks: usize,
  lines: usize,
  line: i32,
  endLine: i32,
  fields: usize,
  width: i32,
  names: usize,
): i32 {
  for (; line < endLine; line++, fields += width << 3) {
    const first = markBefore(marks, lines, line);
    if (!jsonLine(first, markAfter(marks, lines, line), fields, names, width)) break;
  }
  return line;
}
