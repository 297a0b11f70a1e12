import * as fc from "fast-check";
import { expect, test } from "vitest";
import { heap, Space } from "../../runtime/kernel/heap.js";
import { StringReader, textOfString } from "../../runtime/values/strings.js";
import { Text, textFromBytes } from "../../runtime/values/text.js";

const word = (unit) => fc.string({ unit, maxLength: 90, size: "max" });
const latin = word(fc.constantFrom(..."abcé\ufffd"));
const rowsOf = (text, gap) => fc.array(fc.tuple(text, gap), { maxLength: 80, size: "max" });
const mostlyAscii = fc.oneof({ arbitrary: word("binary-ascii"), weight: 9 }, word("binary"));
const tab = fc.constant(Uint8Array.of(9));
const block = fc.oneof(
  ...[mostlyAscii, word("binary"), latin].flatMap((text) => [
    rowsOf(text, tab),
    rowsOf(text, fc.uint8Array({ maxLength: 3 })),
  ]),
);

/** A new reader, after enough texts for it to have started using the window. */
function eagerReader(buffer) {
  const reader = new StringReader();
  for (let i = 0; i < 300; i++) reader.stringOf(buffer.slice(buffer.start, buffer.start));
  return reader;
}

const address = new Space().take(1 << 15);
test.for([
  ["the heap", new Text(heap().bytes, heap().view, address, address)],
  ["another buffer", textFromBytes(new Uint8Array(1 << 15))],
])("a reader gives each text's own string, also after %s is filled anew", async ([, buffer]) => {
  const agrees = (blocks, swaps) => {
    const reader = eagerReader(buffer);
    for (const rows of blocks) {
      let at = buffer.start;
      const texts = rows.map(([line, gap]) => {
        const text = buffer.slice(at, (at += buffer.bytes.write(line, at)));
        buffer.bytes.set(gap, at);
        at += gap.length;
        return text;
      });
      // A row's later column may be asked for first.
      const order = rows.map((_, i) => Math.min(i ^ +swaps, rows.length - 1));
      expect(order.map((i) => reader.stringOf(texts[i]))).toEqual(order.map((i) => rows[i][0]));
    }
  };
  await fc.assert(fc.property(fc.array(block, { maxLength: 4 }), fc.boolean(), agrees), {
    numRuns: 300,
  });
  const same = Array(9).fill(["x".repeat(30), []]);
  agrees([same, same.with(1, [`${"x".repeat(29)}y`, []])], false);
});

test("any string becomes the UTF-8 that Node makes of it", async () => {
  const unit = fc.constantFrom(..."a\x7f\x80é\u07ff\u0800€\uffff😀\u{10ffff}", "\ud800", "\udfff");
  const mixed = fc.tuple(word("binary-ascii"), word(unit), word("binary-ascii"));
  const agrees = (value) => {
    expect(textOfString(value).toBytes()).toEqual(Buffer.from(value));
  };
  await fc.assert(fc.property(mixed, (parts) => agrees(parts.join(""))));
  for (let length = 0; length < 140; length++) {
    for (const last of ["a", "é", "\u0100", "😀", "\ud800"]) agrees("a".repeat(length) + last);
    agrees("€".repeat(length));
  }
});
