import * as fc from "fast-check";
import { expect, test } from "vitest";
import { StringWindow, textOfString } from "../../runtime/udf/strings.js";
import { textFromBytes } from "../../runtime/values/text.js";

const word = (unit) => fc.string({ unit, maxLength: 90, size: "max" });
const lines = fc.array(
  fc.oneof(
    { arbitrary: word("binary-ascii"), weight: 9 },
    { arbitrary: word("binary"), weight: 1 },
  ),
  { maxLength: 80, size: "max" },
);

test("a window gives each text's own string, also after its buffer is filled anew", async () => {
  const agrees = (blocks) => {
    const window = new StringWindow();
    const buffer = textFromBytes(new Uint8Array(1 << 15));
    for (const block of blocks) {
      buffer.bytes.write(block.join(""));
      let end = 0;
      const texts = block.map((line) => buffer.slice(end, (end += Buffer.byteLength(line))));
      expect(texts.map((text) => window.stringOf(text))).toEqual(block);
    }
  };
  await fc.assert(fc.property(fc.array(lines, { maxLength: 4 }), agrees));
  const same = Array(9).fill("x".repeat(30));
  agrees([same, same.with(0, `${"x".repeat(29)}y`)]);
});

test("a string of any length becomes its UTF-8", () => {
  const strings = Array.from({ length: 300 }, (_, length) =>
    ["a", "€", "😀", "\ud800"].map((unit) => unit.repeat(length)),
  ).flat();
  const texts = strings.map(textOfString);
  expect(texts.map((text) => text.toString())).toEqual(strings.map((one) => one.toWellFormed()));
});
