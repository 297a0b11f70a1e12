import { sameText, type Text } from "../../values/text.js";

/** A hash of a key's length and both ends. */
export function hashOf(view: DataView, start: number, end: number): number {
  const length = end - start;
  const ends =
    length < 4
      ? view.getInt32(start, true) & ((1 << (length << 3)) - 1)
      : Math.imul(view.getInt32(start, true), 31) + view.getInt32(end - 4, true);
  return Math.imul(ends + length, 0x9e3779b1);
}

const LONGEST_KEPT = 64;
const known = /* @__PURE__ */ new Map<number, { readonly bytes: Text; readonly name: string }>();

/** A key as a string. Keys repeat from line to line, and decoding one costs more than finding it. */
export function keyName(key: Text): string {
  const slot = hashOf(key.view, key.start, key.end) >>> 20;
  const kept = known.get(slot);
  if (kept && sameText(kept.bytes, key)) return kept.name;
  const name = key.toString();
  if (!kept && key.byteLength <= LONGEST_KEPT) known.set(slot, { bytes: key.copy(), name });
  return name;
}
