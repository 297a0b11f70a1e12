import fs from "node:fs";
import { expect, test } from "vitest";
import { kernelModule, target } from "../../runtime/formats/kernel/build.mjs";

test("the generated kernel is that of its source", async () => {
  expect(fs.readFileSync(target, "utf8")).toBe(await kernelModule());
});
