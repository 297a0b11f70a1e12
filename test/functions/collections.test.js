import * as fc from "fast-check";
import { expect, test } from "vitest";
import { foldWindows } from "../../runtime/index.js";
import { dumpOf, failureOf, generate } from "./generate.js";

const NUMBERS = "b:{(n:int)}";

test("every window is folded in order", async () => {
  const reach = fc.oneof(fc.constant(-1), fc.nat(100));
  const values = fc.array(fc.option(fc.nat(9).map(String)), { maxLength: 250, size: "max" });
  const agrees = (list, before, after) => {
    const expected = list.map((_, i) => {
      const window = list.slice(
        before < 0 ? 0 : Math.max(0, i - before),
        after < 0 ? Infinity : i + after + 1,
      );
      return [window.join("") || null];
    });
    const rows = list.map((value) => [value]);
    expect(
      foldWindows(
        rows,
        (row) => row[0],
        (a, b) => a + b,
        before,
        after,
      ),
    ).toEqual(expected);
  };
  await fc.assert(fc.property(values, reach, reach, agrees));
});

test.each([
  [-1, 0],
  [-1, -1],
  [0, -1],
  [2000, 2000],
])("the window %i, %i takes a few steps for each row", (before, after) => {
  const rows = Array.from({ length: 10_000 }, () => [1]);
  let steps = 0;
  foldWindows(
    rows,
    (row) => row[0],
    (a, b) => (steps++, a + b),
    before,
    after,
  );
  expect(steps).toBeLessThan(4 * rows.length);
});

test("Over keeps a value that its declared type can't hold", async () => {
  const rows = await generate("O(b, 'avg(int)')", NUMBERS, ["{(1),(2)}"], "DEFINE O Over('int');");
  expect(rows).toEqual(["({(1.0),(1.5)})"]);
});

test("functions read a bag that is too large to be one array", async () => {
  const script = `
    g = GROUP r ALL;
    x = FOREACH g {
      sorted = ORDER r BY n;
      wide = Stitch(Enumerate(sorted), Over(sorted, 'sum(int)'), Over(sorted, 'lag'));
      GENERATE TupleFromBag(wide, 4999), SIZE(BagToString(sorted)), TOP(1, 0, r), Median(r);
    };`;
  const lines = Array.from({ length: 5000 }, (_, i) => String(5000 - i));
  expect(await dumpOf(script, "n:int", lines)).toEqual([
    "((5000,4999,12502500,4999),23892,{(5000)},(2500.5))",
  ]);
});

test("functions take bags without a schema", async () => {
  const calls = "SUBTRACT(a, b), Enumerate(b), Stitch(a, b), BagToString(a), TOP(1, 0, a)";
  expect(await generate(calls, "a:{}, b:{}", ["{(x),(y,z)}\t{(x)}"])).toEqual([
    "({(y,z)},{(x,0)},{(x,x),(y,z)},x_y_z,{(y,z)})",
  ]);
});

test("the fields that a short bag leaves out of Stitch are null", async () => {
  const schema = `${NUMBERS}, c:{(s:chararray)}`;
  expect(await generate("FLATTEN(Stitch(b, c))", schema, ["{(1),(2)}\t{(a)}"])).toEqual([
    "(1,a)",
    "(2,)",
  ]);
});

test("PluckTuple's malformed pattern is reported at the call", async () => {
  const failure = await failureOf("P(*)", "a, b", [], "DEFINE P PluckTuple('(');");
  expect(failure).toContain("script.pig:1");
});

test("a map literal is cast whether or not its values have the type", async () => {
  const casts =
    "((map[int]) ['a'#1, 'b'#2])#'b' + 1, (map[int]) ['a'#'7', 'b'#2.5], (map[long]) []";
  expect(await generate(casts, "n:int", ["1"])).toEqual(["(3,[a#7,b#2],[])"]);
});

test("COR is null where a value is", async () => {
  const rows = await generate("COR(b.x, b.y)", "b:{(x:int, y:int)}", ["{(1,2),(2,)}"]);
  expect(rows).toEqual(["()"]);
});

test.each([
  ["TOP(1, 3, b)", "no field $3"],
  ["Over(b, 'rank')", "rank needs the positions"],
  ["HiveUDF(b)", "Hive's Java code"],
  ["InvokeForString(b)", "calls a Java method"],
  ["Assert(IsEmpty(b), 'too full')", "too full"],
])("%s is refused", async (call, message) => {
  expect(await failureOf(call, NUMBERS, ["{(1)}"])).toContain(message);
});

test.for([3, 17, 40, 5000])("a map of %i keys has each once, with its last value", async (size) => {
  const entries = (value) => Array.from({ length: size }, (_, i) => `ké${i}#${value + i}`);
  const last = `ké${size - 1}`;
  const statements = `g = GROUP r BY m; k = FOREACH g GENERATE group AS m, COUNT(r) AS n;
    x = FOREACH k GENERATE n, SIZE(m), m#'${last}', m#'k', SIZE(INVERSEMAP(m)), SIZE(VALUESET(m));`;
  const lines = [`[${entries(0)},${entries(7)}]`, `[${entries(7).reverse()}]`];
  expect(await dumpOf(statements, "m:map[int]", lines)).toEqual([
    `(2,${size},${size + 6},,${size},${size})`,
  ]);
});

test("a map's keys outlast the block that they were read from", async () => {
  const lines = Array.from({ length: 100_000 }, (_, i) => `${i}\t[key${i}#${i}]`);
  const statements = `top = LIMIT r 1; g = GROUP r ALL; DEFINE Least ExtremalTupleByNthField('1', 'min');
    x = FOREACH g GENERATE Least(r), top.m;`;
  expect(await dumpOf(statements, "n:int, m:map[int]", lines)).toEqual(["((0,[key0#0]),[key0#0])"]);
});
