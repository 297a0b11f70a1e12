/** A small seeded generator, so that a failing case can be run again by its seed. */
export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  return {
    next,
    below,
    chance: (probability) => next() < probability,
    pick: (items) => items[below(items.length)],
    /** Small numbers are far likelier than large ones. */
    skewed: (count) => Math.floor((count + 1) ** next()) - 1,
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** The seeds of a property test. PIGC_SEEDS=from,count tries others. */
export function seeds(count) {
  const [from = 0, many = count] = process.env.PIGC_SEEDS?.split(",").map(Number) ?? [];
  return times(many, (i) => from + i);
}
