import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decimal, roundTo } from "../../runtime/index.js";
import { generate } from "./generate.js";

const MATH = "org.apache.pig.piggybank.evaluation.math";

test("ABS of a null int is null", async () => {
  expect(await generate("ABS(i)", "i:int, s", ["-3\ta", "\tb"])).toEqual(["(3)", "()"]);
});

test("ROUND leaves an int or long as it is", async () => {
  const rows = await generate("ROUND(i), ROUND(l)", "i:int, l:long", ["16777217\t5000000000"]);
  expect(rows).toEqual(["(16777217,5000000000)"]);
});

test("ROUND_TO agrees with decimal arithmetic in every mode", async () => {
  const modes = ["up", "down", "ceiling", "floor", "half-up", "half-down", "half-even"];
  const short = fc.tuple(fc.integer(), fc.nat(6)).map(([n, places]) => n / 10 ** places);
  const values = fc.oneof(short, fc.double({ min: -1e12, max: 1e12, noNaN: true }));
  const agrees = (value, digits, mode) => {
    const exact = decimal(String(value)).withScale(digits, modes[mode]);
    expect(roundTo(value, digits, mode)).toBe(exact.toNumber());
  };
  await fc.assert(fc.property(values, fc.integer({ min: -2, max: 8 }), fc.nat(6), agrees), {
    numRuns: 2000,
  });
});

test("ROUND_TO takes any number of digits, and leaves NaN alone", () => {
  const results = [roundTo(1.5, 2 ** 31 - 1), roundTo(1.5, -(2 ** 31)), roundTo(NaN, 2)];
  expect(results).toEqual([1.5, 0, NaN]);
});

test("a seeded RANDOM gives Java's numbers, in each place that calls it", async () => {
  const rows = await generate("R(), R()", "s", ["a", "b"], "DEFINE R RANDOM('42');");
  expect(rows).toEqual([
    "(0.7275636800328681,0.7275636800328681)",
    "(0.6832234717598454,0.6832234717598454)",
  ]);
});

test.each([
  ["ULP(d), ULP(f)", "(2.220446049250313E-16,1.1920929E-7)"],
  ["NEXTUP(d), nextAfter(f, 0.0)", "(1.0000000000000002,0.99999994)"],
  ["getExponent(d * 10), SCALB(d, -1074)", "(3,4.9E-324)"],
  ["IEEEremainder(d * 7, 2), copySign(d, -0.5)", "(-1.0,-1.0)"],
])("Piggybank's %s", async (calls, row) => {
  const qualified = calls.replace(/\w+\(/g, `${MATH}.$&`);
  expect(await generate(qualified, "d:double, f:float", ["1\t1"])).toEqual([row]);
});
