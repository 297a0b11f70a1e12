import type { Aggregate } from "pigc/runtime";

export function slug(title: string): string {
  const plain = title.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.match(/\w+/g)?.join("-") ?? "";
}

export const geometricMean: Aggregate<number, { logs: number; count: number }, number> = {
  start: (value) => ({ logs: Math.log2(value), count: 1 }),
  combine: (a, b) => ({ logs: a.logs + b.logs, count: a.count + b.count }),
  finish: ({ logs, count }) => 2 ** (logs / count),
};
