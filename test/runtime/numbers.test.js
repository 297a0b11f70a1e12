import fc from "fast-check";
import { expect, test } from "vitest";
import { ByteWriter, text } from "../../dist/runtime/values/byte-writer.js";
import { plainInteger } from "../../dist/runtime/values/parse-numbers.js";
import { printDouble } from "../../dist/runtime/values/print-numbers.js";
import { unitsBetween } from "../../dist/runtime/values/text.js";

const holds = (values, check) => fc.assert(fc.property(values, check), { seed: 1, numRuns: 5000 });

test("a double is printed with the fewest digits that name it", () => {
  const fractions = fc
    .tuple(fc.nat(), fc.integer({ min: 1 }))
    .map(([a, b]) => 0.001 + (a % 1e6) / b);
  holds(fc.oneof(fc.double({ min: 1e-3, max: 9e6, noNaN: true }), fractions), (value) => {
    const out = new ByteWriter();
    printDouble(out, value);
    expect(out.written().toString()).toBe(Number.isInteger(value) ? `${value}.0` : `${value}`);
  });
});

test("only plain digits are read as an integer", () => {
  const unit = fc.constantFrom(..."0123456789".repeat(5), ..."-/:. é");
  holds(fc.string({ unit, maxLength: 17, size: "max" }), (spelling) => {
    const { view, start, end } = text(spelling);
    const expected = /^-?\d{1,15}$/.test(spelling) ? Number(spelling) + 0 : NaN;
    expect(plainInteger(view, start, end)).toBe(expected);
  });
});

test("a text's length is counted in UTF-16 units", () => {
  holds(fc.string({ unit: fc.constantFrom(..."aé€😀") }), (value) => {
    const bytes = text(value);
    expect(unitsBetween(bytes, bytes.start, bytes.end)).toBe(value.length);
  });
});
