// The functions that work on UTF-8 bytes, beside JavaScript's on strings.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as pig from "../../runtime/index.ts";

/** A view with other bytes on both sides. */
function view(value, around = "é)]}#,") {
  const whole = pig.text(around + value + around);
  const margin = Buffer.byteLength(around);
  return whole.slice(whole.start + margin, whole.end - margin);
}

const mixed = fc.string({ unit: fc.constantFrom(..."azAZ@[`{ éÉжЖßİıŉɐⱯΣσ日😀𐐀𐐨") });

test("UPPER and LOWER agree with JavaScript", async () => {
  const agrees = (value) => {
    expect(pig.upper(view(value)).toString()).toBe(value.toUpperCase());
    expect(pig.lower(view(value)).toString()).toBe(value.toLowerCase());
  };
  await fc.assert(fc.property(mixed, agrees), { seed: 1, numRuns: 1000 });
  for (let code = 0; code < 0x3000; code++) agrees(`a${String.fromCharCode(code)}`);
});

test("SUBSTRING and LAST_INDEX_OF count UTF-16 units", async () => {
  const agrees = (value, from, length) => {
    const part = value.slice(from, from + length).replace(/\p{Cs}/gu, "?");
    const found = pig.substring(view(value), from, from + length);
    expect(found && found.toString()).toBe(from > value.length ? null : part);
    expect(pig.lastIndexOf(view(value), view(part))).toBe(value.lastIndexOf(part));
  };
  await fc.assert(fc.property(mixed, fc.nat(12), fc.nat(6), agrees), { seed: 1, numRuns: 1000 });
});

test.each([
  ["[k#-y_Y,other#1]", "-y_Y"],
  ["[a#(1,[k#2]),k#{(3),(4)}]", "{(3),(4)}"],
  ["[k#1,kk#2,k#3]", "3"],
  ["[k#1,k#]", null],
  ["[]", null],
])("the key k of %s is %s, whether or not the map is made", (map, expected) => {
  const whole = pig.map(pig.bytearray).parse(view(map));
  expect(whole.get(view("k"))?.toString() ?? null).toBe(expected);
  expect(pig.lookUpInText(view(map), view("k"))?.toString() ?? null).toBe(expected);
});

test.each(["[k#1", "[k", "[#1]", "[k#(1]"])("%s is no map, whatever follows it", (map) => {
  expect(pig.map(pig.bytearray).parse(view(map, "]#1]"))).toBeNull();
});
