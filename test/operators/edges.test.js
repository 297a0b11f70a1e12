// Values at the sizes where the kernels change their ways: 4, 8, 16 and 32 bytes, and 32 lines.
import { describe, expect, test } from "vitest";
import { randomSource, times } from "../support/random.js";
import { lines, runScript } from "../support/scripts.js";

const { below, chance } = randomSource(2);
const pick = (items) => items[below(items.length)];
const LETTERS = ["a", "b", "\0", "\x01", "é", "\uff21", "😀"];
/** Most share a long start, and so differ only late. */
const someText = () =>
  "x".repeat(pick([1, 3, 7, 14, 15, 30, 31, 60, 260])) +
  times(below(4), () => pick(LETTERS)).join("");
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const tsv = (rows, end = "\n") => rows.map((row) => row.join("\t") + end).join("");

describe.for([
  ["on one thread", { threads: 1 }],
  ["on threads", { threads: 3, memory: "8m", settings: { "pigc.split.bytes": "50000" } }],
])("%s", ([, options]) => {
  const rowsOf = async (script, files) =>
    lines((await runScript(`${script} STORE r INTO 'out';`, files, options)).stored("out"));
  const joined = (rows) => rows.map((row) => row.join("\t"));

  test("texts of every length are sorted, told apart and compared", async () => {
    const rows = times(20_000, (id) => [id, someText(), someText()]);
    const load = "t = LOAD 't' AS (id:int, a:chararray, b:chararray);";
    const files = { t: tsv(rows) };
    expect(await rowsOf(`${load} r = FOREACH (ORDER t BY a DESC, b) GENERATE id;`, files)).toEqual(
      rows.toSorted((x, y) => byBytes(y[1], x[1]) || byBytes(x[2], y[2])).map(([id]) => `${id}`),
    );
    const groups = [...Map.groupBy(rows, (row) => row[1])].map(([key, members]) => {
      const texts = members.map((row) => row[2]).sort();
      return [key, members.length, texts[0], texts.at(-1)];
    });
    const grouped = "r = FOREACH (GROUP t BY a) GENERATE group, COUNT(t), MIN(t.b), MAX(t.b);";
    expect((await rowsOf(load + grouped, files)).sort()).toEqual(joined(groups).sort());
  });

  test("longs are summed and compared in all their 64 bits", async () => {
    const sizes = [10n, 2n ** 31n, 2n ** 53n, 2n ** 62n];
    const someLong = () => (pick(sizes) + BigInt(below(5) - 2)) * pick([1n, -1n]);
    const rows = times(9000, () => [below(40), someLong()]);
    const expected = [...Map.groupBy(rows, ([key]) => key)].map(([key, members]) => {
      const values = members.map(([, n]) => n).sort((a, b) => (a < b ? -1 : 1));
      return [
        key,
        BigInt.asIntN(
          64,
          values.reduce((a, b) => a + b),
        ),
        values[0],
        values.at(-1),
      ];
    });
    const script = `t = LOAD 't' AS (k:int, n:long);
      r = FOREACH (GROUP t BY k) GENERATE group, SUM(t.n), MIN(t.n), MAX(t.n);`;
    expect(await rowsOf(script, { t: tsv(rows) })).toEqual(
      joined(expected.sort(([a], [b]) => a - b)),
    );
  });

  test.for(["\n", "\r\n"])(
    "numbers are read from few or many lines that end in %j",
    async (end) => {
      const rows = times(30_000, (id) =>
        [
          id,
          id % 3000 < 1500 || chance(0.02) ? 1 : 0,
          -below(10 ** below(9)) + 0,
          below(999) + 0.25,
        ].slice(0, chance(0.05) ? 2 : 4),
      );
      const script = `t = LOAD 't' AS (id:int, keep:int, n:int, x:double); r = FILTER t BY keep == 1;`;
      const expected = rows
        .filter((row) => row[1] === 1)
        .map((row) => [...row, "", ""].slice(0, 4));
      expect(await rowsOf(script, { t: tsv(rows, end) })).toEqual(joined(expected));
    },
  );

  test("a join gives its keys back, and counts a column that it doesn't carry", async () => {
    const left = times(6000, (id) => [chance(0.2) ? "" : `name${id}`, below(4000)]);
    const right = times(2000, (key) => [2 * key]);
    const start = `l = LOAD 'l' AS (name:chararray, k:int); o = LOAD 'o' AS (k:int);`;
    const files = { l: tsv(left), o: tsv(right) };
    const outer = `${start} r = FOREACH (JOIN l BY k LEFT, o BY k) GENERATE l::k, o::k;`;
    expect((await rowsOf(outer, files)).sort()).toEqual(
      joined(left.map(([, k]) => [k, k % 2 === 0 ? k : ""])).sort(),
    );
    const counted = `${start} r = FOREACH (GROUP (JOIN l BY k, o BY k) ALL) GENERATE COUNT($1);`;
    expect(await rowsOf(counted, files)).toEqual([
      `${left.filter(([name, k]) => name !== "" && k % 2 === 0).length}`,
    ]);
  });
});

test.for(["line", "CONCAT(line, '')"])("%s is cut and searched at every offset", async (text) => {
  const characters = [..."aaaabbc  ,é→ü😀"];
  const texts = times(1500, () => times(1 + below(70), () => pick(characters)).join(""));
  const script = `t = LOAD 't' USING TextLoader() AS (line:chararray);
    r = FOREACH t GENERATE SIZE(${text}), INDEXOF(${text}, 'bcé'), INDEXOF(${text}, 'c'),
      BagToString(TOKENIZE(${text}, ' ,'), '|'), BagToString(TOKENIZE(${text}, ' →é'), '|');
    STORE r INTO 'out';`;
  const { stored } = await runScript(script, { t: `${texts.join("\n")}\n` });
  const cut = (line, at) => line.split(at).filter(Boolean).join("|");
  expect(stored("out")).toBe(
    tsv(
      texts.map((line) => [
        line.length,
        line.indexOf("bcé"),
        line.indexOf("c"),
        cut(line, /[ ,]/),
        cut(line, /[ →é]/),
      ]),
    ),
  );
});
