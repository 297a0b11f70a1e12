// Combinations that no recorded case has.
import { compile } from "pigc";
import { expect, test } from "vitest";
import { runScript } from "../support/scripts.js";

const FILES = {
  "t.tsv": "a\t1\t1.0\t2020-01-01T02:00:00+02:00\nb\t2\t1.00\t2020-01-01T00:00:00Z\na\t\t2\t\n",
  "sub/t.tsv": "z\n",
};
const LOAD =
  "t = LOAD 't.tsv' AS (k:chararray, n:int, m:bigdecimal, at:datetime); raw = LOAD 't.tsv';\n";

test.for([
  [
    "equal decimals are one key, spelled as first seen",
    "r = FOREACH (GROUP t BY m) GENERATE group, COUNT(t);",
    ["(1.0,2)", "(2,1)"],
  ],
  [
    "equal instants are one key, which keeps its offset",
    "r = FOREACH (GROUP t BY at) GENERATE group, t.k;",
    ["(,{(a)})", "(2020-01-01T02:00:00.000+02:00,{(a),(b)})"],
  ],
  ["DISTINCT compares decimals by value", "r = DISTINCT (FOREACH t GENERATE m);", ["(1.0)", "(2)"]],
  [
    "a star without a schema is a whole key",
    "r = FOREACH (GROUP raw BY *) GENERATE group.$0, COUNT_STAR(raw);",
    ["(a,1)", "(a,1)", "(b,1)"],
  ],
  [
    "a UNION of different widths has no schema",
    "r = UNION (FOREACH t GENERATE k), (FOREACH t GENERATE n, k);",
    ["(,a)", "(1,a)", "(2,b)", "(a)", "(a)", "(b)"],
  ],
  [
    "a block works on a join without a schema",
    "j = JOIN raw BY $0, t BY k; r = FOREACH (GROUP j BY $0) { f = FILTER j BY $5 > 0; d = DISTINCT f.$1; GENERATE group, COUNT(d), SUM(f.$5); };",
    ["(a,1,2.0)", "(b,1,2.0)"],
  ],
  [
    "FLATTEN opens a bag in an untyped field",
    "u = FOREACH t GENERATE TOMAP('b', {(n), (7)}, 'k', k) AS m; r = FOREACH (LIMIT u 1) GENERATE FLATTEN(m#'b') AS x;",
    ["(1)", "(7)"],
  ],
  [
    "a macro can use a scalar of its own",
    "DEFINE share(rel) RETURNS out { s = FOREACH (GROUP $rel ALL) GENERATE SUM($rel.n) AS total; $out = FOREACH $rel GENERATE 6 * n / s.total; }; r = share(t);",
    ["()", "(2)", "(4)"],
  ],
  [
    "two relations can use each other's totals",
    "a = FOREACH (GROUP t ALL) GENERATE MAX(t.n) AS v; b = FOREACH (GROUP raw ALL) GENERATE COUNT(raw) AS v; r = UNION (FOREACH t GENERATE n + b.v), (FOREACH raw GENERATE (long)$1 * a.v);",
    ["()", "()", "(2)", "(4)", "(4)", "(5)"],
  ],
  [
    "a branch that isn't taken can't fail",
    "r = FOREACH t GENERATE (k == 'z' ? ToDate(k, 'yyyy') : null);",
    ["()", "()", "()"],
  ],
  [
    "a bag that is chosen over a null keeps its name",
    "u = FILTER t BY n == 2; g = COGROUP t BY k, u BY k; f = FOREACH g GENERATE FLATTEN((IsEmpty(t) ? null : t)), FLATTEN((IsEmpty(u) ? null : u)); r = FOREACH f GENERATE t::k, u::k;",
    ["(a,)", "(a,)", "(b,b)"],
  ],
  [
    "Piggybank's ToBag leaves nulls out",
    "r = FOREACH t GENERATE org.apache.pig.piggybank.evaluation.util.ToBag(n, ToTuple(k));",
    ["({((a))})", "({(1),((a))})", "({(2),((b))})"],
  ],
  [
    "a LOAD keeps the folder that it was written in",
    "cd sub\nu = LOAD 't.tsv'; r = UNION (FOREACH t GENERATE k), (FOREACH u GENERATE $0);",
    ["(a)", "(a)", "(b)", "(z)"],
  ],
])("%s", async ([, script, rows]) => {
  expect((await runScript(`${LOAD}${script}\nDUMP r;`, FILES)).rows.sort()).toEqual(rows);
});

test("SAMPLE repeats with a seed, and its two readers see the same rows", async () => {
  const files = { in: Array.from({ length: 2000 }, (_, i) => `${i}\n`).join("") };
  const script = "t = LOAD 'in'; s = SAMPLE t 0.25; STORE s INTO 'a'; STORE s INTO 'b';";
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => runScript(script, files, { seed })),
  );
  expect(first.stored("a")).toBe(first.stored("b"));
  expect(first.stored("a")).toBe(again.stored("a"));
  expect(first.stored("a")).not.toBe(other.stored("a"));
  expect(first.outputs[0].rows).toBeGreaterThan(400);
  expect(first.outputs[0].rows).toBeLessThan(600);
});

test("the script's text stays text in the module", async () => {
  const script = `t = LOAD 't.tsv' AS (__proto__, /*
    @ts-expect-error @__PURE__ # sourceMappingURL=x \u2028 throw 2; */ pig);
    run = FOREACH t GENERATE __proto__, '*/ \`\\\${x}\` \u2028', pig; l = LIMIT run 1; DUMP l;`;
  const { rows } = await runScript(script, FILES, { compile: { format: true } });
  expect(rows).toEqual(["(a,*/ `${x}` \u2028,1)"]);
});

test.for([
  ["FOREACH u GENERATE CONCAT(*), CONCAT('<', $1 ..)", ["(,)", "(a1,<1)", "(a2,<2)"]],
  ["FOREACH u GENERATE SPRINTF('%s=%02d', *)", ["()", "(a=01)", "(a=02)"]],
  ["FOREACH u GENERATE TOMAP(*)", ["([a#1])", "([a#2])", "([b#])"]],
  [
    "FOREACH (FILTER u BY $0 == 'b') GENERATE CubeDimensions(*), RollupDimensions(*)",
    ["({(b,unknown),(b,),(,unknown),(,)},{(b,unknown),(b,),(,)})"],
  ],
  ["CUBE u BY CUBE($0)", ["(,{(),(),()})", "(a,{(a),(a)})", "(b,{(b)})"]],
  [
    "FOREACH (CUBE u BY ROLLUP($0, $1)) GENERATE FLATTEN(group), COUNT_STAR(cube)",
    ["(,,3)", "(a,,2)", "(a,1,1)", "(a,2,1)", "(b,,1)", "(b,unknown,1)"],
  ],
])("without a schema: %s", async ([relation, expected]) => {
  const { rows } = await runScript(`u = LOAD 'in'; r = ${relation}; DUMP r;`, {
    in: "a\t1\na\t2\nb\t\n",
  });
  expect(rows.sort()).toEqual(expected);
});

test.for([
  ["CUBE u BY CUBE(*)", "needs a schema"],
  ["FOREACH u GENERATE UPPER(*)", "give each argument by position"],
  ["FOREACH u GENERATE TOMAP(*)", "TOMAP needs a value for each key"],
])("without a schema, %s fails", async ([relation, message]) => {
  const result = runScript(`u = LOAD 'in'; r = ${relation}; DUMP r;`, { in: "a\n" });
  await expect(result).rejects.toThrow(message);
});

test("FLATTEN of an untyped value says when it leaves fields out", async () => {
  const flatten = (as) =>
    runScript(
      `u = LOAD 'in'; m = FOREACH u GENERATE TOMAP('a', 1, 'b', TOBAG(($0, $1))) AS m;
      r = FOREACH m GENERATE FLATTEN(m#'b') ${as}; DUMP r;`,
      { in: "x\ty\n" },
    );
  expect(await flatten("")).toMatchObject({
    rows: ["(x)"],
    warnings: [{ code: "fields-left-out", statement: "script.pig:2" }],
  });
  expect(await flatten("AS (p, q)")).toMatchObject({ rows: ["(x,y)"], warnings: [] });
});

test("a group's rows lose their unused fields, unless they travel on in their bag", async () => {
  const start = `r = LOAD 'in' AS (k:int, unused:chararray, n:int, m:int);
    g = GROUP (FOREACH r GENERATE *, (int)null AS nothing) BY k;`;
  const files = { in: "1\tx\t5\t1\n1\ty\t4\t2\n" };
  const rowsOf = async (rest) => (await runScript(`${start} ${rest} DUMP x;`, files)).rows;
  expect(
    await rowsOf("x = FOREACH g { s = ORDER $1 BY n; GENERATE FLATTEN(s.(m, nothing)); };"),
  ).toEqual(["(2,)", "(1,)"]);
  expect(await rowsOf("x = FOREACH g GENERATE $1;")).toEqual(["({(1,x,5,1,),(1,y,4,2,)})"]);
  expect(
    await rowsOf(`keys = DISTINCT (FOREACH r GENERATE k); j = JOIN g BY group, keys BY k;
      x = FOREACH j GENERATE FLATTEN($1.m);`),
  ).toEqual(["(1)", "(2)"]);
  expect(await rowsOf("o = ORDER g BY group; x = FOREACH o GENERATE $1.m;")).toEqual([
    "({(1),(2)})",
  ]);
});

test("a FILTER that equates the sides of a CROSS keeps the same pairs, and never nulls", async () => {
  const start = `a = LOAD 'a' AS (n:int, s:chararray); b = LOAD 'b' AS (m:long, t:chararray);`;
  const files = { a: "1\tx\n2\tyy\n\tzzz\n3\t\n", b: "2\tp\n2\tyy\n\t\n3\tqqq\n" };
  const rowsOf = async (condition) => {
    const script = `${start} r = FILTER (CROSS a, b) BY ${condition}; DUMP r;`;
    return (await runScript(script, files)).rows.sort();
  };
  expect(await rowsOf("m == n")).toEqual(["(2,yy,2,p)", "(2,yy,2,yy)", "(3,,3,qqq)"]);
  expect(await rowsOf("n == m AND s == t")).toEqual(["(2,yy,2,yy)"]);
  expect(await rowsOf("SIZE(s) == SIZE(t) AND m > 2")).toEqual(["(,zzz,3,qqq)"]);
  const { code } = await compile("script.pig", {
    source: `${start} r = FILTER (CROSS a, b) BY n == m; DUMP r;`,
  });
  expect(code).toContain("pig.join()");
  const sized = await compile("script.pig", {
    source: `${start} r = FILTER (CROSS a, b) BY SIZE(s) == SIZE(t); DUMP r;`,
  });
  expect(sized.code.match(/pig\.textSize/g)).toHaveLength(2);
});
