import { expect, test } from "vitest";
import { heap, Space } from "../../dist/runtime/kernel/heap.js";
import { PartitionWriter } from "../../dist/runtime/operators/partition-writer.js";
import { randomSource, times } from "../support/random.js";

test("parts of the heap never overlap, and all of it is free again afterwards", () => {
  const { below, chance } = randomSource(1);
  const before = structuredClone(heap().gaps);
  const space = new Space();
  const parts = [];
  for (let i = 0; i < 3000; i++) {
    if (chance(0.45) && parts.length > 0) space.give(parts.splice(below(parts.length), 1)[0][0]);
    else parts.push(((size) => [space.take(size), size])(below(5000)));
  }
  parts.sort(([a], [b]) => a - b);
  expect(parts.slice(1).filter(([at], i) => at < parts[i][0] + parts[i][1])).toEqual([]);
  space.close();
  expect(heap().gaps).toEqual(before);
});

test("views stay valid when the heap grows", () => {
  const space = new Space();
  const words = space.words(4).fill(7);
  const { length } = heap().bytes;
  space.take(length);
  expect(heap().bytes.length).toBeGreaterThan(length);
  expect(times(4, (i) => heap().view.getInt32(words.byteOffset + 4 * i, true))).toEqual([...words]);
  space.close();
});

test("a stage can have more shuffles than the heap has room for their pages", () => {
  const space = new Space();
  const writers = times(2000, () => new PartitionWriter({ space }));
  expect(space.bytesUsed).toBeLessThan(2 ** 23);
  expect(writers.flatMap((writer) => writer.finish().flat())).toEqual([]);
  expect(space.bytesUsed).toBe(0);
});

test("asking for more than a thread can have is a clear error", () => {
  expect(() => new Space().take(2 ** 31)).toThrow("over 2 GB");
});
