import { describe, expect, test } from "vitest";
import { runScript } from "../support/scripts.js";
import { dumpOf, generate } from "./generate.js";

const PIGGYBANK = "org.apache.pig.piggybank.evaluation";

const rowsOf = (items, lines, definitions) => generate(items, "s:chararray", lines, definitions);

function withWarnings(items, lines) {
  const script = `r = LOAD 'in' AS (s:chararray); x = FOREACH r GENERATE ${items}; DUMP x;`;
  return runScript(script, { in: lines.join("\n") });
}

describe("built-in functions", () => {
  test.each([
    ["UPPER(s), LOWER(s)", "@AZ[`az{ straße", "(@AZ[`AZ{ STRASSE,@az[`az{ straße)"],
    ["UPPER(s), LOWER(s)", "@AZ[`az{", "(@AZ[`AZ{,@az[`az{)"],
    ["UCFIRST(s), LCFIRST(UPPER(s))", "élan", "(Élan,éLAN)"],
    ["CONCAT('<', CONCAT(TRIM(s), '|'), LTRIM(s), RTRIM(s), '>')", " a ", "(<a|a  a>)"],
    ["SUBSTRING(s, 1, 3), SUBSTRING(s, 3, 99), SUBSTRING(s, 5, 6)", "é😀x", "(😀,x,)"],
    ["SUBSTRING(s, 0, 2), SUBSTRING(s, 2, 4)", "é😀x", "(é?,?x)"],
    ["INDEXOF(s, 'a', 3), LAST_INDEX_OF(s, 'a'), LAST_INDEX_OF(s, 'b')", "😀aéaa", "(4,5,-1)"],
    ["STARTSWITH(s, 'ab'), ENDSWITH(s, 'bc'), ENDSWITH(s, 'xabc')", "abc", "(true,true,false)"],
    ["EqualsIgnoreCase(s, 'ÉTÉ'), EqualsIgnoreCase(s, 'ét')", "été", "(true,false)"],
    [
      "REPLACE(s, '\\\\.', '\\\\\\\\'), REPLACE(s, '(\\\\w)\\\\.', '$1$1')",
      "a.b.",
      "(a\\b\\,aabb)",
    ],
    [
      "STRSPLIT(s, ':'), STRSPLIT(s, ':', -1), STRSPLITTOBAG(s, ':', 2)",
      "a::",
      "((a),(a,,),{(a),(:)})",
    ],
    ["REGEX_EXTRACT(s, '(\\\\d+)', 1), REGEX_SEARCH(s, '(\\\\d)')", "a12", "(12,{(1),(2)})"],
    ["SPRINTF('%-3s|%s', s, (1, s))", "a", "(a  |(1,a))"],
  ])("%s of %j", async (items, line, expected) => {
    expect(await rowsOf(items, [line])).toEqual([expected]);
  });

  test("INDEXOF and UCFIRST read an untyped field as a chararray", async () => {
    const rows = await generate("INDEXOF(s, 'b'), UCFIRST(s)", "s", ["ab"]);
    expect(rows).toEqual(["(1,Ab)"]);
  });

  test("EqualsIgnoreCase with a null is null", async () => {
    expect(await rowsOf("EqualsIgnoreCase(s, 'a'), 1", [""])).toEqual(["(,1)"]);
  });

  test("MATCHES between two constants is true or false", async () => {
    const items = "('ab' MATCHES 'a.' ? 1 : 0), ('ab' MATCHES 'a' ? 1 : 0)";
    expect(await rowsOf(items, ["x"])).toEqual(["(1,0)"]);
  });

  test("UniqueID differs between rows and between calls", async () => {
    const rows = await rowsOf("UniqueID(), UniqueID()", ["a", "a"]);
    expect(new Set(rows.join("").match(/\d+-\d+/g)).size).toBe(4);
  });

  test("a malformed pattern makes REPLACE null, and is reported", async () => {
    const { rows, warnings } = await withWarnings("REPLACE('a(', s, '')", ["a", "("]);
    expect(rows).toEqual(["(()", "()"]);
    expect(warnings).toMatchObject([{ code: "bad-pattern", input: { line: 2 } }]);
  });

  test.each([
    ["REGEX_EXTRACT(s, '(a', 1)", "has a ( that isn't closed"],
    ["SPRINTF('%d', s)", "can't take this chararray"],
  ])("%s doesn't compile", async (items, message) => {
    await expect(rowsOf(items, [])).rejects.toMatchObject({
      diagnostics: [{ message: expect.stringContaining(message) }],
    });
  });
});

describe("fields picked from a split or a match", () => {
  const lines = ["a:b:c", "a::c", "a::", ":", "a", "", "1:2:3:4:5"];
  const picks = (tuple) =>
    [0, 1, 3].map((i) => `(${tuple}.$${i} IS NULL ? 'null' : (chararray)${tuple}.$${i})`);

  test.each([
    "STRSPLIT(s, ':')",
    "STRSPLIT(s, ':', -1)",
    "STRSPLIT(s, ':', 2)",
    "REGEX_EXTRACT_ALL(s, '(.)?:(.*)')",
  ])("are those of the whole of %s", async (call) => {
    const sorted = `p = FOREACH r GENERATE s, ${call} AS t; o = ORDER p BY s;`;
    const run = (items) =>
      dumpOf(`${sorted} x = FOREACH o GENERATE ${items};`, "s:chararray", lines);
    const whole = await run([...picks("t"), "(SIZE(t) > 99 ? 1 : 0)"]);
    const expected = whole.map((row) => row.replace(/,0?\)$/, ")"));
    expect(await run(picks("t"))).toEqual(expected);
    expect(await run(picks(call))).toEqual(expected);
  });
});

describe("Piggybank, DataFu and Elephant Bird", () => {
  const string = `${PIGGYBANK}.string`;
  const log = `${PIGGYBANK}.util.apachelogparser`;
  const search = "http://www.Google.co.uk/search?hl=en&q=Caf%C3%A9+au+lait%21";

  test.each([
    [`${string}.Reverse(s), ${string}.LENGTH(s)`, "a😀é", "(é😀a,4)"],
    [`${string}.Stuff(s, 1, 2.0, '_'), ${string}.HashFNV(s, 100)`, "hello", "(h_lo,31)"],
    [`${string}.REPLACE_MULTI(s, ['a'#'b', 'b+'#'c'])`, "abx", "(cx)"],
    [`${PIGGYBANK}.decode.Decode(SIZE(s), 1, 'one', 2, 'two', 'many')`, "ab", "(two)"],
    [`${PIGGYBANK}.decode.Bin(SIZE(s), 'short', 2, 'long')`, "ab", "(short)"],
    [
      `${log}.HostExtractor(s), ${log}.SearchEngineExtractor(s)`,
      search,
      "(www.google.co.uk,Google UK)",
    ],
    [
      `${log}.SearchTermExtractor(s), ${PIGGYBANK}.util.SearchQuery(s)`,
      search,
      "(Café au lait!,café au lait)",
    ],
    [`${log}.SearchEngineExtractor(s)`, "https://google.de/", "(Google Germany)"],
    [`${log}.SearchEngineExtractor(s)`, "https://search.yahoo.com/", "(Yahoo!)"],
    [`${log}.SearchEngineExtractor(s), ${log}.HostExtractor(s)`, "-", "(,)"],
    [`${log}.DateExtractor(s)`, "31/Dec/2019:20:00:00 -0700] more", "(2020-01-01)"],
    ["datafu.pig.hash.MD5(s)", "abc", "(900150983cd24fb0d6963f7d28e17f72)"],
  ])("%s", async (items, line, expected) => {
    expect(await rowsOf(items, [line])).toEqual([expected]);
  });

  test("DEFINE chooses a digest", async () => {
    const before = "DEFINE A datafu.pig.hash.MD5('base64'); DEFINE B datafu.pig.hash.SHA('1');";
    expect(await rowsOf("A(s), B(s)", ["abc"], before)).toEqual([
      "(kAFQmDzST7DWlj99KOF/cg==,a9993e364706816aba3e25717850c26c9cd0d89d)",
    ]);
  });

  test("JsonStringToMap keeps long numbers and nested values, and reports other text", async () => {
    const json = String.raw`{"a\u0062": "x\"}", "n": 9007199254740993, "d": 1e2, "i": 7, "b": true, "z": null, "o": {"k": [1, 2]}}`;
    const { rows, warnings } = await withWarnings(
      "com.twitter.elephantbird.pig.piggybank.JsonStringToMap(s)",
      [json, "{}", "[1]"],
    );
    expect(rows).toEqual([
      '([ab#x"},n#9007199254740993,d#100.0,i#7,b#true,z#,o#{"k":[1,2]}])',
      "([])",
      "()",
    ]);
    expect(warnings).toMatchObject([{ code: "bad-json" }]);
  });

  test("JsonStringToMap keeps the order of keys, whatever the spacing", async () => {
    const json = String.raw` { "b" : -0 , "2" : [ "] \\" , {} ] , "1" : -0.50,"b" : -12 , "" : "" } `;
    const { rows } = await withWarnings("JsonStringToMap(s)", [json, '{"z":-0}', "null"]);
    expect(rows).toEqual([String.raw`([b#-12,2#["] \\",{}],1#-0.5,#])`, "([z#0])", "()"]);
  });

  test("XPath ignores namespaces unless told not to, and reports malformed XML", async () => {
    const xml = `${PIGGYBANK}.xml`;
    const { rows, warnings } = await withWarnings(
      `${xml}.XPath(s, 'a/b'), ${xml}.XPath(s, 'a/b', true, false), ${xml}.XPathAll(s, 'a/b')`,
      ["<a><b>1</b><c><b>2</b></c></a>", "<k:a><k:b>3</k:b></k:a>", "<a><b>4</a>"],
    );
    expect(rows).toEqual(["(1,1,(1,2))", "(3,,(3))", "(,,)"]);
    expect(warnings).toMatchObject([{ code: "bad-xml", input: { line: 3 } }]);
  });
});
