import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ByteWriter, text } from "../../dist/runtime/values/byte-writer.js";
import { plainDecimal, plainInteger } from "../../dist/runtime/values/parse-numbers.js";
import { printDouble, printLong } from "../../dist/runtime/values/print-numbers.js";
import { unitsBetween } from "../../dist/runtime/values/text.js";

const holds = (values, check) => fc.assert(fc.property(values, check), { seed: 1, numRuns: 5000 });

test("a double is printed with the fewest digits that name it", async () => {
  const fractions = fc
    .tuple(fc.nat(), fc.integer({ min: 1 }))
    .map(([a, b]) => 0.001 + (a % 1e6) / b);
  await holds(fc.oneof(fc.double({ min: 1e-3, max: 9e6, noNaN: true }), fractions), (value) => {
    const out = new ByteWriter();
    printDouble(out, value);
    expect(out.written().toString()).toBe(Number.isInteger(value) ? `${value}.0` : `${value}`);
  });
});

const spellings = fc.string({
  unit: fc.constantFrom(..."0123456789".repeat(5), ..."-/:.. é"),
  maxLength: 18,
  size: "max",
});

test("only plain digits are read as an integer", async () => {
  await holds(spellings, (spelling) => {
    const { view, start, end } = text(spelling);
    const isPlain = /^-?\d{1,16}$/.test(spelling) && Number.isSafeInteger(Number(spelling));
    expect(plainInteger(view, start, end)).toBe(isPlain ? Number(spelling) + 0 : NaN);
  });
});

test("only up to 15 digits and a point are read as a plain decimal", async () => {
  await holds(spellings, (spelling) => {
    const { view, start, end } = text(spelling);
    const isPlain =
      /^-?\d*\.?\d*$/.test(spelling) && /^\d{1,15}$/.test(spelling.replace(/\D/g, ""));
    expect(plainDecimal(view, start, end)).toBe(isPlain ? Number(spelling) : NaN);
  });
});

test("a long is printed as its digits", async () => {
  const sized = fc
    .tuple(fc.maxSafeInteger(), fc.nat(15))
    .map(([a, b]) => Math.trunc(a / 10 ** b) + 0);
  await holds(sized, (value) => {
    const out = new ByteWriter();
    printLong(out, value);
    expect(out.written().toString()).toBe(`${value}`);
  });
});

test("a text's length is counted in UTF-16 units", async () => {
  await holds(fc.string({ unit: fc.constantFrom(..."aé€😀") }), (value) => {
    const bytes = text(value);
    expect(unitsBetween(bytes, bytes.start, bytes.end)).toBe(value.length);
  });
});
