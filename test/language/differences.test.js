// Where pigc differs from Apache Pig on purpose, so that no recorded case can show it.
import { describe, expect, test } from "vitest";
import { runScript } from "../support/scripts.js";

const FILES = {
  "t.tsv": "1\tash\t{(1),(5)}\n2\telm\t{(2),(3),(4)}\n",
  "one.tsv": "3\n",
};
const LOAD = "t = LOAD 't.tsv' AS (n:int, s:chararray, b:{(x:int)});\n";

describe("what Pig rejects", () => {
  test.for([
    [
      "reserved words as names",
      "input = FOREACH t GENERATE n AS rank, s AS output; cube = FOREACH input GENERATE output, rank; DUMP cube;",
      ["(ash,1)", "(elm,2)"],
    ],
    ["prompts", "grunt> r = FOREACH t\n>> GENERATE n;\ngrunt> DUMP r;", ["(1)", "(2)"]],
    ["no spaces around =", "r=FOREACH t GENERATE n;DUMP r;", ["(1)", "(2)"]],
    ["an alias alone on its line", "r\n= FOREACH t GENERATE n; DUMP r;", ["(1)", "(2)"]],
    [
      "the smallest int",
      "r = FOREACH t GENERATE -2147483648 + n; DUMP r;",
      ["(-2147483646)", "(-2147483647)"],
    ],
    [
      "NOT around IN",
      "r = FILTER t BY NOT (n IN (1, 5)) AND n NOT IN (7); s = FOREACH r GENERATE n; DUMP s;",
      ["(2)"],
    ],
    [
      "a bare condition",
      "r = FOREACH t GENERATE n > 1, n == 1 OR s == 'x'; DUMP r;",
      ["(false,true)", "(true,false)"],
    ],
    [
      "a hint in double quotes",
      'u = FOREACH t GENERATE n; j = JOIN t BY n, u BY n USING "replicated"; r = FOREACH j GENERATE s; DUMP r;',
      ["(ash)", "(elm)"],
    ],
    [
      "one alias twice in UNION",
      "u = UNION t, t; r = FOREACH u GENERATE n; DUMP r;",
      ["(1)", "(1)", "(2)", "(2)"],
    ],
    [
      "outer fields in a block",
      "r = FOREACH t { f = FILTER b BY x > n; l = LIMIT f n; m = FOREACH l GENERATE s, x; GENERATE m; }; DUMP r;",
      ["({(ash,5)})", "({(elm,3),(elm,4)})"],
    ],
    [
      "a nested ORDER used twice",
      "r = FOREACH t { o = ORDER b BY x DESC; l = LIMIT o 1; GENERATE o, l; }; DUMP r;",
      ["({(4),(3),(2)},{(4)})", "({(5),(1)},{(5)})"],
    ],
    [
      "a cast of a scalar without a schema",
      "c = LOAD 'one.tsv'; r = FOREACH t GENERATE n * (int)c.$0; DUMP r;",
      ["(3)", "(6)"],
    ],
    [
      "a macro's argument named like its own alias",
      "DEFINE m(rel) RETURNS out { t = FILTER $rel BY n > 1; u = UNION t, $rel; $out = FOREACH u GENERATE n; }; r = m(t); DUMP r;",
      ["(1)", "(2)", "(2)"],
    ],
    [
      "a macro that returns the results of a SPLIT",
      "DEFINE m(rel) RETURNS a, b { SPLIT $rel INTO $a IF n > 1, $b OTHERWISE; }; x, y = m(t); r = FOREACH y GENERATE s; DUMP r;",
      ["(ash)"],
    ],
    [
      "a jar that isn't there",
      "REGISTER /no/such.jar;\nr = FOREACH t GENERATE n; DUMP r;",
      ["(1)", "(2)"],
    ],
  ])("runs with %s", async ([, script, rows]) => {
    expect((await runScript(LOAD + script, FILES)).rows.sort()).toEqual(rows);
  });

  test("the tutorial's word count runs, with a warning about its alias", async () => {
    const script = `input = LOAD '/path/to/file/' AS(line:Chararray);
      Words = FOREACH input GENERATE FLATTEN(TOKENIZE(line,' ')) AS word;
      Grouped = GROUP words BY word;
      wordcount = FOREACH Grouped GENERATE group, COUNT(words), COUNT(Words);
      DUMP wordcount;`;
    const { rows, diagnostics } = await runScript(
      script,
      { "data/file/a.txt": "to be or to\n" },
      { mounts: { "/path/to": "data" } },
    );
    expect(rows).toEqual(["(be,1,1)", "(or,1,1)", "(to,2,2)"]);
    expect(diagnostics).toMatchObject([
      { severity: "warning", code: "relation-case", place: { line: 3 } },
    ]);
  });
});

describe("what Pig gets wrong", () => {
  test.for([
    [
      "INDEXOF of an untyped field",
      "u = LOAD 't.tsv'; r = FOREACH u GENERATE INDEXOF($1, 'l', 0); DUMP r;",
      ["(-1)", "(1)"],
    ],
    [
      "the first WHEN wins",
      "r = FOREACH t GENERATE CASE n WHEN 1 THEN 'first' WHEN 1 THEN 'last' END; DUMP r;",
      ["(first)", "()"],
    ],
    [
      "MATCHES between constants",
      "r = FILTER t BY 'ab' MATCHES 'a.' AND n == 1; s = FOREACH r GENERATE n; DUMP s;",
      ["(1)"],
    ],
    [
      "the name of a flattened projection",
      "r = FOREACH t GENERATE FLATTEN(b.x); DESCRIBE r;",
      ["r: {x: int}"],
    ],
  ])("%s", async ([, script, rows]) => {
    expect((await runScript(LOAD + script, FILES)).rows).toEqual(rows);
  });

  test("a parameter keeps its spaces and equals signs", async () => {
    const compile = { params: { v: "a b=c" } };
    const { rows } = await runScript(
      `${LOAD}r = FOREACH t GENERATE '$v'; l = LIMIT r 1; DUMP l;`,
      FILES,
      { compile },
    );
    expect(rows).toEqual(["(a b=c)"]);
  });
});

describe("a cast that gives null", () => {
  const script = `${LOAD}r = FOREACH t GENERATE (int)s;\nDUMP r;`;

  test("is counted, with its statement and its first line", async () => {
    const { rows, warnings } = await runScript(script, FILES);
    expect(rows).toEqual(["()", "()"]);
    expect(warnings).toMatchObject([
      { code: "bad-value", count: 2, statement: "script.pig:2", input: { line: 1 } },
    ]);
  });

  test("is an error in a strict run", async () => {
    await expect(runScript(script, FILES, { strict: true })).rejects.toMatchObject({
      code: "bad-value",
      statement: "script.pig:2",
    });
  });
});
