/** Deals items, in order, into at most one group for each share, by their weights. */
export function deal<T>(
  items: readonly T[],
  weightOf: (item: T) => number,
  shares: readonly number[],
): T[][] {
  const total = sumOf(items, weightOf);
  const groups: T[][] = shares.map(() => []);
  let [group, boundary, dealt] = [0, shares[0] * total, 0];
  for (const item of items) {
    const weight = weightOf(item);
    while (dealt + weight / 2 > boundary && group < shares.length - 1) {
      boundary += shares[++group] * total;
    }
    groups[group].push(item);
    dealt += weight;
  }
  return groups.filter((members) => members.length > 0);
}

/** Cuts 0 to `total` into whole-numbered ranges, one for each share that isn't empty. */
export function ranges(total: number, shares: readonly number[]): [number, number][] {
  let [start, share] = [0, 0];
  return shares.flatMap((size, i): [number, number][] => {
    share += size;
    const from = start;
    start = i === shares.length - 1 ? total : Math.min(total, Math.round(share * total));
    return start > from ? [[from, start]] : [];
  });
}

export function sumOf<T>(items: readonly T[], weightOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + weightOf(item), 0);
}
