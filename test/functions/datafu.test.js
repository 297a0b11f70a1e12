import { expect, test } from "vitest";
import { dumpOf, failureOf, generate } from "./generate.js";

const BAGS =
  "a:{(s:chararray, n:int)}, b:{(s:chararray, n:int)}, empty:{(s:chararray, n:int)}, none:{(s:chararray, n:int)}";
const ROW = "{(x,1),(y,1),(x,1)}\t{(y,1),(z,2)}\t{}\t";

/** Calls the class, which a DEFINE names F. */
const using = (definition, calls, schema = BAGS, lines = [ROW]) =>
  generate(calls, schema, lines, `DEFINE F datafu.pig.${definition};`);

test.each([
  ["bags.Enumerate()", "F(b), F(none)", "({(y,1,0),(z,2,1)},)"],
  ["bags.Enumerate('1')", "F(b)", "({(y,1,1),(z,2,2)})"],
  ["bags.ReverseEnumerate('1')", "F(b)", "({(y,1,2),(z,2,1)})"],
  ["bags.FirstTupleFromBag()", "F(b, null), F(empty, null), F(empty, ('d', 0))", "((y,1),,(d,0))"],
  ["bags.TupleFromBag()", "F(b, 1), F(b, 2), F(b, -1, ('d', 0))", "((z,2),,(d,0))"],
  ["bags.BagConcat()", "F(b, empty, b)", "({(y,1),(z,2),(y,1),(z,2)})"],
  ["bags.BagConcat()", "F(TOBAG(b, none, b))", "({(y,1),(z,2),(y,1),(z,2)})"],
  ["bags.AppendToBag()", "F(b, ('q', 9)).s", "({(y),(z),(q)})"],
  ["bags.PrependToBag()", "F(b, ('q', 9)).s", "({(q),(y),(z)})"],
  ["bags.ZipBags()", "F(b.s, a.n)", "({(y,1),(z,1)})"],
  ["bags.BagSplit()", "F(2, a)", "({({(x,1),(y,1)}),({(x,1)})})"],
  ["bags.BagSplit('true')", "F(2, a.s)", "({({(x),(y)},0),({(x)},1)})"],
  ["bags.BagGroup()", "F(a, a.s)", "({(x,{(x,1),(x,1)}),(y,{(y,1)})})"],
  ["bags.DistinctBy('1')", "F(a)", "({(x,1)})"],
  ["bags.DistinctBy('0', '1')", "F(a)", "({(x,1),(y,1)})"],
  ["bags.CountEach()", "F(a)", "({((x,1),2),((y,1),1)})"],
  ["bags.CountEach('flatten')", "F(a.s)", "({(x,2),(y,1)})"],
  ["bags.CountDistinctUpTo('2')", "F(a.n), F(BagConcat(a, b)), F(none)", "(1,2,0)"],
  ["bags.UnorderedPairs()", "F(a.s), F(none)", "({((x),(y)),((x),(x)),((y),(x))},{})"],
  ["bags.NullToEmptyBag()", "F(none), F(b)", "({},{(y,1),(z,2)})"],
  ["bags.EmptyBagToNull()", "F(empty), F(b)", "(,{(y,1),(z,2)})"],
  ["bags.EmptyBagToNullFields()", "F(empty), F(none)", "({(,)},)"],
  ["sets.SetUnion()", "F(a, b)", "({(x,1),(y,1),(z,2)})"],
  ["sets.SetIntersect()", "F(a, b), F(a, b, empty)", "({(y,1)},{})"],
  ["sets.SetDifference()", "F(a, b), F(b, none, a)", "({(x,1)},{(z,2)})"],
])("%s: %s", async (definition, calls, row) => {
  expect(await using(definition, calls)).toEqual([row]);
});

test.each([
  ["stats.Median()", "((5.5))"],
  ["stats.StreamingMedian()", "((5.0))"],
  ["stats.Quantile('0.0', '0.25', '0.5', '0.75', '1.0')", "((1.0,3.0,5.5,8.0,10.0))"],
  ["stats.StreamingQuantile('5')", "((1.0,3.0,5.0,8.0,10.0))"],
  ["stats.VAR()", "(8.25)"],
])("%s of 1 to 10, and of nothing", async (definition, row) => {
  const lines = ["{(3),(1),(2),(4),(),(5),(6),(7),(8),(10),(9)}", "{}"];
  expect(await using(definition, "F(b)", "b:{(n:int)}", lines)).toEqual([row, "()"]);
});

test.each([
  ["util.Coalesce()", "F(none, n, 0), F(none, 7L)", "(2,7)"],
  ["util.InUDF()", "F(n, 1, 2), F(n, 1, none), F(none, 1)", "(true,false,false)"],
  ["util.BoolToInt()", "F(IntToBool(n)), F(IntToBool(none))", "(1,0)"],
  ["util.TransposeTupleToBag()", "F(n, none)", "({(n,2),(none,)})"],
  ["geo.HaversineDistInMiles()", "ROUND(F(0, 0, 0, 90))", "(6218)"],
  ["random.RandInt()", "F(n, n)", "(2)"],
])("%s: %s", async (definition, calls, row) => {
  expect(await using(definition, calls, "n:int, none:int", ["2\t"])).toEqual([row]);
});

test("results have DataFu's field names, which don't clash with the row's", async () => {
  const script = `
    DEFINE Q datafu.pig.stats.Quantile('0.5');
    t = FOREACH r GENERATE 0 AS i, FLATTEN(Enumerate(b)), FLATTEN(Q(b.n));
    x = FOREACH t GENERATE s, enumerate_b::i, quantile_0_5;`;
  expect(await dumpOf(script, BAGS, [ROW])).toEqual(["(y,0,1.5)", "(z,1,1.5)"]);
});

test("CountEach keeps counting past the first few keys", async () => {
  const numbers = Array.from({ length: 20 }, (_, i) => i);
  const bag = `{${[...numbers, ...numbers].map((n) => `(${n})`)}}`;
  const rows = await using("bags.CountEach('flatten')", "FLATTEN(F(b))", "b:{(n:int)}", [bag]);
  expect(rows).toEqual(numbers.map((n) => `(${n},2)`));
});

test("VAR aggregates a group", async () => {
  const script = "g = GROUP r ALL; x = FOREACH g GENERATE datafu.pig.stats.VAR(r.n);";
  expect(await dumpOf(script, "n", ["1", "3"])).toEqual(["(1.0)"]);
});

const VISITS = "{(2021-01-01T01:00:00Z),(2021-01-01T01:30:00Z),(2021-01-01T02:00:01Z)}";

test("a session ends after a pause longer than the limit", async () => {
  const calls = "FLATTEN(F(b).session_id)";
  const ids = await using("sessions.Sessionize('30m')", calls, "b:{(t:chararray)}", [VISITS]);
  expect(ids[0]).toMatch(/^\([\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\)$/);
  expect(ids.map((id) => id === ids[0])).toEqual([true, true, false]);
  const counts = await using("sessions.SessionCount('1s')", "F(b)", "b:{(t:long)}", [
    "{(0),(1000),(2001)}",
  ]);
  expect(counts).toEqual(["(2)"]);
});

test.each([
  ["Sessionize('30m')", "F(b)", "aren't in order"],
  ["Sessionize('soon')", "F(b)", "not an ISO 8601 duration"],
  ["Quantile('1.5')", "F(b)", "fractions from 0 to 1"],
  ["DistinctBy('1')", "F(b)", "no field $1"],
  ["ZipBags()", "F(b, TOBAG(1))", "shorter than the first"],
])("%s refuses bad input", async (definition, call, message) => {
  const failure = await failureOf(call, "b:{(t:long)}", ["{(2),(1)}"], `DEFINE F ${definition};`);
  expect(failure).toContain(message);
});

test("RandomUUID gives different UUIDs of version 4, with every digit in use", async () => {
  const rows = await generate("RandomUUID()", "n:int", Array(1000).fill(1));
  for (const row of rows)
    expect(row).toMatch(/^\([\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}\)$/);
  expect(new Set(rows).size).toBe(1000);
  for (const at of [1, 2, 3, 4, 36]) expect(new Set(rows.map((row) => row[at])).size).toBe(16);
});
