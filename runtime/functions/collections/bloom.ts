// Bloom filters, as the bytes that Hadoop makes of them: a header, and then the bits.
import { fail } from "../../errors.js";
import { partsOf } from "../../operators/streamed-bag.js";
import { toText } from "../../values/cast-text.js";
import { allocate, Text, viewOf } from "../../values/text.js";
import { fieldType } from "../../values/untyped.js";
import type { Bag, Tuple, Type, Untyped } from "../../values/value.js";
import { jenkinsHash, murmurHash } from "./bloom-hashes.js";

const VERSION = -1;
/** The offsets of the header's other fields. */
const HASH_COUNT = 4;
const HASH_KIND = 8;
const BIT_COUNT = 9;
const HEADER_BYTES = 13;

function filterBytes(bitCount: number): number {
  return HEADER_BYTES + Math.ceil(bitCount / 8);
}

/** A row's only field, or else the whole row, as it prints. */
function keyOf(row: Tuple, rowType: Type): Text | null {
  if (row.length !== 1) return toText(row, rowType);
  const [value] = row;
  return value === null || value instanceof Text ? value : toText(value, fieldType(rowType, 0));
}

/** Whether all of a key's bits are set, or with `adding`, sets them. */
function probe({ bytes, view, start }: Text, key: Text, adding: boolean): boolean {
  const isJenkins = bytes[start + HASH_KIND] === 0;
  const bitCount = view.getInt32(start + BIT_COUNT);
  for (let left = view.getInt32(start + HASH_COUNT), hash = 0; left > 0; left--) {
    hash = isJenkins ? jenkinsHash(key, hash) : murmurHash(key, hash);
    const bit = Math.abs(hash % bitCount);
    const at = start + HEADER_BYTES + (bit >> 3);
    if (adding) bytes[at] |= 1 << (bit & 7);
    else if ((bytes[at] & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}

export function buildBloom(
  bag: Bag,
  rowType: Type,
  hash: "jenkins" | "murmur",
  bitCount: number,
  hashCount: number,
): Text {
  const bytes = allocate(filterBytes(bitCount)).fill(0);
  const filter = new Text(bytes, viewOf(bytes), 0, filterBytes(bitCount));
  filter.view.setInt32(0, VERSION);
  filter.view.setInt32(HASH_COUNT, hashCount);
  filter.view.setInt8(HASH_KIND, +(hash === "murmur"));
  filter.view.setInt32(BIT_COUNT, bitCount);
  for (const part of partsOf(bag)) {
    for (const row of part) {
      const key = keyOf(row, rowType);
      if (key) probe(filter, key, true);
    }
  }
  return filter;
}

function isFilter({ view, start, byteLength }: Text): boolean {
  if (byteLength <= HEADER_BYTES || view.getInt32(start) !== VERSION) return false;
  const bitCount = view.getInt32(start + BIT_COUNT);
  const hasHashes = view.getInt32(start + HASH_COUNT) > 0 && view.getUint8(start + HASH_KIND) <= 1;
  return hasHashes && bitCount > 0 && byteLength >= filterBytes(bitCount);
}

/** GROUP ALL makes no filter of no rows, so a missing filter has no keys. */
export function isInBloom(filter: Untyped | null, row: Tuple, rowType: Type): boolean | null {
  if (filter !== null && !(filter instanceof Text && isFilter(filter))) {
    fail(
      "bad-argument",
      "what Bloom was given is not a whole Bloom filter",
      "give it BuildBloom's result, or the path where PigStorage has stored just that field",
    );
  }
  const key = keyOf(row, rowType);
  return key && filter !== null && probe(filter, key, false);
}
