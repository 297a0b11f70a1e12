import { compile } from "pigc";
import { describe, expect, test } from "vitest";
import { times } from "../support/random.js";
import { runScript } from "../support/scripts.js";

const FILES = { "n.tsv": "1\n4999\n7000\n" };
const LOAD = "r0 = LOAD 'n.tsv' AS (n:int);\n";

describe("a large script", () => {
  test("of 5,000 statements", async () => {
    const steps = times(5000, (i) =>
      i % 2
        ? `r${i + 1} = FILTER r${i} BY n > 0;`
        : `r${i + 1} = FOREACH r${i} GENERATE n + 1 AS n;`,
    );
    expect((await runScript(`${LOAD}${steps.join("\n")}\nDUMP r5000;`, FILES)).rows).toEqual([
      "(2501)",
      "(7499)",
      "(9500)",
    ]);
  });

  test("of 2,000 columns", async () => {
    const names = times(2000, (i) => `c${i}`);
    const script = `a = LOAD 'wide' AS (${names.map((name) => `${name}:int`)}); b = ORDER a BY c1;
      c = FOREACH b GENERATE ${names.join(" + ")}, c1999; DUMP c; DUMP b;`;
    const { rows } = await runScript(script, { wide: `${times(2000, (i) => i).join("\t")}\n` });
    expect(rows).toEqual(["(1999000,1999)", `(${times(2000, (i) => i)})`]);
  });

  test.for([
    ["an IN list", `n IN (${times(5000, (i) => i)})`],
    ["an OR chain", times(5000, (i) => `n == ${i}`).join(" OR ")],
    ["a CASE", `(CASE n ${times(5000, (i) => `WHEN ${i} THEN 1`).join(" ")} ELSE 0 END) == 1`],
  ])("with %s of 5,000 terms", async ([, condition]) => {
    const script = `${LOAD}r = FILTER r0 BY ${condition}; DUMP r;`;
    expect((await runScript(script, FILES, { compile: { format: true } })).rows).toEqual([
      "(1)",
      "(4999)",
    ]);
  });

  test("of 200 chained JOINs", async () => {
    const joins = times(
      200,
      (i) => `s${i} = LOAD 'n.tsv' AS (m${i}:int); r${i + 1} = JOIN r${i} BY n, s${i} BY m${i};`,
    );
    const { rows } = await runScript(`${LOAD}${joins.join("\n")} DUMP r200;`, FILES);
    expect(rows.sort()).toEqual([1, 4999, 7000].map((n) => `(${Array(201).fill(n)})`));
  });

  test("that splits and unites again and again", async () => {
    const diamonds = times(
      40,
      (i) => `SPLIT r${i} INTO a IF n > ${i}, b OTHERWISE; r${i + 1} = UNION a, b;`,
    );
    expect((await runScript(`${LOAD}${diamonds.join("\n")} DUMP r40;`, FILES)).rows.sort()).toEqual(
      ["(1)", "(4999)", "(7000)"],
    );
  });

  test("of 100 nested choices", async () => {
    const choice = times(100, (i) => `(n == ${i} ? ${i} : `).join("") + "-1" + ")".repeat(100);
    expect(
      (await runScript(`${LOAD}r = FOREACH r0 GENERATE ${choice}; DUMP r;`, FILES)).rows,
    ).toEqual(["(1)", "(-1)", "(-1)"]);
  });
});

test.for([
  ["brackets", `${LOAD}r = FILTER r0 BY ${"(".repeat(50_000)}n > 1${")".repeat(50_000)};`],
  ["NOTs", `${LOAD}r = FILTER r0 BY ${"NOT ".repeat(50_000)}n > 1;`],
  ["types", `r = LOAD 'x' AS (${"t:(".repeat(5000)}n${")".repeat(5000)});`],
  ["inline relations", `${LOAD}r = DISTINCT ${"(DISTINCT ".repeat(5000)}r0${")".repeat(5000)};`],
  [
    "parameters that double",
    `%declare p0 'ab'\n${times(40, (i) => `%declare p${i + 1} '$p${i}$p${i}'`).join("\n")}`,
  ],
  [
    "macros that double",
    `DEFINE m0() RETURNS void { a = LOAD 'x'; };\n${times(40, (i) => `DEFINE m${i + 1}() RETURNS void { m${i}(); m${i}(); };`).join("\n")}\nm40();`,
  ],
  [
    "types that double",
    `${LOAD}${times(60, (i) => `r${i + 1} = FOREACH r${i} GENERATE TOTUPLE($0, $0);`).join("\n")} DUMP r60;`,
  ],
  [
    "groups of groups",
    `${LOAD}${times(3000, (i) => `r${i + 1} = GROUP r${i} ALL;`).join("\n")} DUMP r3000;`,
  ],
  ["fields in a range", "a = LOAD 'x'; b = FOREACH a GENERATE $0 .. $999999999;"],
  ["dimensions", `a = LOAD 'x' AS (${times(40, (i) => `c${i}`)}); b = CUBE a BY CUBE(c0 .. c39);`],
])("too many %s are refused", async ([, source]) => {
  const { diagnostics } = await compile("script.pig", { source, format: false });
  expect(diagnostics.map(({ code }) => code)).toEqual(["limit-exceeded"]);
});
