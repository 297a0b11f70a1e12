// Each operator against plain JavaScript, on enough rows to reach its batches, partitions and spills.
import { describe, expect, test } from "vitest";
import { randomSource, times } from "../support/random.js";
import { lines, runScript } from "../support/scripts.js";

const { below, chance, skewed } = randomSource(1);
const ROWS = times(40_000, (id) => ({
  id,
  // Half of the rows share one key, which is then too large for a small memory.
  hot: chance(0.5) ? 0 : below(30_000),
  word: `${"é".repeat(below(3))}${skewed(300).toString(36)}${chance(0.01) ? "x".repeat(400) : ""}`,
  n: below(2_000_000) - 1_000_000,
}));
const FILES = { t: ROWS.map((row) => `${Object.values(row).join("\t")}\n`).join("") };
const LOAD = "t = LOAD 't' AS (id:int, hot:int, word:chararray, n:long);\n";

function groupBy(rows, key) {
  const groups = new Map(rows.map((row) => [row[key], []]));
  for (const row of rows) groups.get(row[key]).push(row);
  return [...groups];
}

const sum = (rows) => rows.reduce((total, { n }) => total + n, 0);
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const asPigLists = ([a], [b]) => Buffer.byteLength(a) - Buffer.byteLength(b) || byBytes(a, b);
const byHot = ROWS.toSorted((a, b) => a.hot - b.hot);
const byWord = groupBy(ROWS, "word").sort(asPigLists);
const hotGroups = groupBy(byHot, "hot").map(([hot, rows]) => [hot, rows, sum(rows)]);
const partnered = new Set(ROWS.map(({ hot }) => hot));
const ids = (rows) => rows.map(({ id }) => [id]);

const IN_ORDER = {
  FILTER: ["r = FOREACH (FILTER t BY n > 0) GENERATE id;", ids(ROWS.filter(({ n }) => n > 0))],
  "few aggregated keys": [
    "r = FOREACH (GROUP t BY word) GENERATE group, SUM(t.n);",
    byWord.map(([word, rows]) => [word, sum(rows)]),
  ],
  "few keys with bags": [
    "r = FOREACH (GROUP t BY word) GENERATE group, FLATTEN(t.id);",
    byWord.flatMap(([word, rows]) => rows.map(({ id }) => [word, id])),
  ],
  ORDER: [
    "r = FOREACH (ORDER t BY word DESC, n) GENERATE id;",
    ids(ROWS.toSorted((a, b) => byBytes(b.word, a.word) || a.n - b.n)),
  ],
  "ORDER with one hot key": ["r = FOREACH (ORDER t BY hot) GENERATE id;", ids(byHot)],
  "ORDER with LIMIT": [
    "r = FOREACH (LIMIT (ORDER t BY hot DESC) 5000) GENERATE id;",
    ids(ROWS.toSorted((a, b) => b.hot - a.hot).slice(0, 5000)),
  ],
  LIMIT: ["r = FOREACH (LIMIT t 25000) GENERATE id;", ids(ROWS.slice(0, 25_000))],
  RANK: ["r = FOREACH (RANK t) GENERATE $0, id;", ROWS.map(({ id }) => [id + 1, id])],
  "RANK DENSE": [
    "r = FOREACH (RANK t BY hot DENSE) GENERATE $0, id;",
    hotGroups.flatMap(([, rows], i) => rows.map(({ id }) => [i + 1, id])),
  ],
  "a nested ORDER of one large bag": [
    "r = FOREACH (GROUP t ALL) { o = ORDER t BY hot, id; GENERATE FLATTEN(o.id); };",
    ids(byHot),
  ],
};

const IN_ANY_ORDER = {
  "many aggregated keys": [
    "r = FOREACH (GROUP t BY hot) GENERATE group, SUM(t.n), MAX(t.word);",
    hotGroups.map(([hot, rows, total]) => [
      hot,
      total,
      rows
        .map(({ word }) => word)
        .sort()
        .at(-1),
    ]),
  ],
  "many keys with bags": [
    "r = FOREACH (GROUP t BY hot) GENERATE FLATTEN(t.id), SUM(t.n);",
    hotGroups.flatMap(([, rows, total]) => rows.map(({ id }) => [id, total])),
  ],
  "a nested DISTINCT of one large bag": [
    "r = FOREACH (GROUP t ALL) { d = DISTINCT t.hot; GENERATE FLATTEN(d); };",
    hotGroups.map(([hot]) => [hot]),
  ],
  DISTINCT: [
    "r = DISTINCT (FOREACH t GENERATE word, hot);",
    [...new Set(ROWS.map(({ word, hot }) => `${word}\t${hot}`))].map((row) => [row]),
  ],
  "a FULL JOIN with a hot key": [
    "u = FOREACH t GENERATE id AS other; r = FOREACH (JOIN t BY hot FULL, u BY other) GENERATE id, other;",
    [
      ...ROWS.map(({ id, hot }) => [id, hot]),
      ...ROWS.filter(({ id }) => !partnered.has(id)).map(({ id }) => ["", id]),
    ],
  ],
  CROSS: [
    "u = FOREACH (FILTER t BY id < 3) GENERATE id AS other; r = FOREACH (CROSS t, u) GENERATE id, other;",
    ROWS.flatMap(({ id }) => times(3, (other) => [id, other])),
  ],
};

describe.for([
  ["in memory", { threads: 1 }],
  ["in little memory", { threads: 1, memory: "1m" }],
  ["on three threads", { threads: 3, memory: "16m", settings: { "pigc.split.bytes": "100000" } }],
])("%s", ([, options]) => {
  test.for(Object.entries({ ...IN_ORDER, ...IN_ANY_ORDER }))(
    "%s",
    async ([name, [script, rows]]) => {
      const { stored, warnings } = await runScript(
        `${LOAD}${script} STORE r INTO 'out';`,
        FILES,
        options,
      );
      const arranged = (texts) => (name in IN_ORDER ? texts : texts.sort());
      const [found, wanted] = [
        arranged(lines(stored("out"))),
        arranged(rows.map((row) => row.join("\t"))),
      ];
      expect(warnings).toEqual([]);
      expect(found.length).toBe(wanted.length);
      expect(found.find((row, i) => row !== wanted[i])).toBeUndefined();
    },
  );
});

test("the same input and thread count give the same bytes, even for sums of decimals", async () => {
  const script = `${LOAD}r = FOREACH (GROUP (FOREACH t GENERATE hot, n / 7.0 AS x) BY hot) GENERATE group, SUM($1.x); DUMP r;`;
  const options = { threads: 3, settings: { "pigc.split.bytes": "100000" } };
  const outputs = await Promise.all(times(3, () => runScript(script, FILES, options)));
  expect(new Set(outputs.map(({ stdout }) => stdout)).size).toBe(1);
});

test.for(["\n", "\r\n", "\r"])(
  "no line is lost or read twice, wherever a file of %j lines is cut",
  async (end) => {
    const rows = times(3000, (i) => "x".repeat(i % 5));
    for (const bytes of [701, 1002]) {
      const options = { threads: 2, settings: { "pigc.split.bytes": String(bytes) } };
      const { stored } = await runScript(
        "t = LOAD 'in'; STORE t INTO 'out';",
        { in: rows.join(end) },
        options,
      );
      expect(lines(stored("out"))).toEqual(rows);
    }
  },
);
