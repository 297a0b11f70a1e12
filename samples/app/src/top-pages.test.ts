import { expect, test } from "vitest";
import { rows, type TopRow } from "./top-pages.pig";

const visits = [
  { user: "u1", page: "/prices", status: 200 },
  { user: "u2", page: "/prices", status: 200 },
  { user: "u2", page: "/", status: 200 },
  { user: "u3", page: "/old", status: 404 },
];

async function topPages(TOP?: number): Promise<TopRow[]> {
  const found = [];
  for await (const row of rows("top", { inputs: { visits }, params: { TOP } })) found.push(row);
  return found;
}

test("ranks pages by their successful visits", async () => {
  expect(await topPages()).toEqual([
    { page: "/prices", visits: 2n },
    { page: "/", visits: 1n },
  ]);
});

test("keeps as many pages as TOP says", async () => {
  expect(await topPages(1)).toEqual([{ page: "/prices", visits: 2n }]);
});
