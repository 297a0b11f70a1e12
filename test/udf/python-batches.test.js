// Batching must change neither the rows nor which calls are made.
import fs from "node:fs";
import path from "node:path";
import { compile } from "pigc";
import { beforeEach, expect, test } from "vitest";
import { needs } from "../support/programs.js";
import { lines, runScript, scratchFolder } from "../support/scripts.js";
import { typeErrors } from "../support/type-check.js";

beforeEach((context) => needs("python3", context));

const VALUES = ["", "0", "1", "2"];
const ROWS = VALUES.flatMap((x) =>
  VALUES.map((y) => `${x}\t${y}\t${y && `{(${x}),(${y}),(3)}`}\n`),
);

function filesIn(folder) {
  const python = `
log = open(${JSON.stringify(path.join(folder, "calls.txt"))}, "a", buffering=1)
@outputSchema("n:int")
def f(site, n):
    print(site, n, file=log)
    return None if n == 2 else (n or 0) + 1
`;
  return { "f.py": python, "in.txt": ROWS.join(""), "calls.txt": "" };
}

function scriptOf(statements) {
  let site = 0;
  return `REGISTER 'f.py' USING streaming_python;
    a = LOAD 'in.txt' AS (x:int, y:int, b:{(n:int)});
    ${statements.replaceAll("f(", () => `f(${site++}, `)} DUMP o;`;
}

async function outcome(statements, optimize) {
  const folder = scratchFolder();
  const options = { folder, compile: { optimize } };
  const { rows } = await runScript(scriptOf(statements), filesIn(folder), options);
  return { rows, calls: lines(fs.readFileSync(path.join(folder, "calls.txt"), "utf8")).sort() };
}

const nested = (statements) => `o = FOREACH a { ${statements} GENERATE c; };`;

const PLACES = [
  "o = FOREACH a GENERATE (x > 0 ? f(x) : f(y)), (x == 9 ? f(x) : 0);",
  "o = FOREACH a GENERATE (CASE WHEN x == 0 THEN 7 WHEN f(y) == 1 THEN (x > 1 ? f(x) : 8) WHEN y > 5 THEN 9 ELSE f(f(x)) END);",
  "o = FOREACH a GENERATE (CASE f(x) WHEN 1 THEN f(y) WHEN f(y) THEN 5 END), Coalesce(x, f(y), f(x));",
  "o = FOREACH a GENERATE (x > 0 AND f(y) > 1), (x > 0 OR f(y) > 1 OR f(x) == 1);",
  "o = FILTER a BY (x > 0 AND f(y) > 1) OR f(x) == 1;",
  "o = FILTER a BY NOT (x > 0 OR f(y) > 1) OR NOT (y > 0 AND f(x) > 1);",
  "o = FILTER a BY x IN (0, f(y));",
  "o = FOREACH a GENERATE Decode(x, 0, 'a', f(y), 'b', 'c'), (x > 0 ? f(x) : 1) + f(y);",
  "b = LOAD 'in.txt' AS (z:int); j = JOIN a BY f(x) LEFT, b BY (z > 0 ? f(z) : 1); o = ORDER j BY x, y, z;",
  "b = LOAD 'in.txt' AS (z:int); g = COGROUP a BY f(x), b BY f(z); o = FOREACH g GENERATE group, COUNT(a), COUNT(b);",
  nested("c = FOREACH b GENERATE n, f(n), (n > x ? f(f(n)) : y);"),
  nested("c = FILTER b BY n < 3 AND (f(n) == 2 OR f(x) == 1);"),
  nested("p = b.n; c = FOREACH p GENERATE FLATTEN(TOBAG(f(n), n));"),
  "r = LOAD 'in.txt'; g = GROUP r BY $1; o = FOREACH g { c = FOREACH r GENERATE f((int) $0), *; GENERATE c; };",
  `g = GROUP a BY x; o = FOREACH g {
    c = FOREACH a { d = FILTER b BY f(n) > 1; GENERATE f((int) COUNT(d)) AS m; }; GENERATE SUM(c.m); };`,
  `b = LOAD 'in.txt' AS (z:int); c = LOAD 'in.txt' AS (w:int); many = CROSS a, b, c; g = GROUP many ALL;
    o = FOREACH g { d = FILTER many BY z > 0 AND f(w) > 1; GENERATE COUNT(d), MAX(d.x); };`,
];

test.each(PLACES)("%s", async (statements) => {
  const batched = await outcome(statements, true);
  expect(batched.calls).not.toEqual([]);
  expect(batched).toEqual(await outcome(statements, false));
});

test("none of those calls is made on its own, and the modules pass tsc --strict", async () => {
  const folder = scratchFolder(filesIn(""));
  const modules = new Map();
  for (const [i, statements] of PLACES.entries()) {
    const { code } = await compile("job.pig", {
      source: scriptOf(statements),
      cwd: folder,
      format: false,
    });
    expect(code).not.toContain("callWithRow");
    modules.set(path.join(folder, `job${i}.ts`), code);
  }
  expect(typeErrors(modules)).toEqual([]);
});
