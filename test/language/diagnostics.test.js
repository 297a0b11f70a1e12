import { compile, renderDiagnostic } from "pigc";
import { expect, test } from "vitest";
import { runScript } from "../support/scripts.js";

const LOADS = `emp = LOAD 'emp' AS (id:int, name:chararray, dept:int);
dept = LOAD 'dept' AS (id:int, title:chararray);
`;

const diagnose = async (source) =>
  (await compile("job.pig", { source, format: false })).diagnostics;

const MISTAKES = {
  "a misspelled field": "r = GROUP emp BY dpet;",
  "a misspelled alias": "r = DISTINCT epm;",
  "a lower-case function": "r = FOREACH emp GENERATE upper(name);",
  "= for ==": "r = FILTER emp BY id = 1;",
  "double quotes": 'r = FILTER emp BY name == "Ada";',
  "a single backslash": "r = FILTER emp BY name MATCHES '\\d+';",
  "a bad pattern": "r = FILTER emp BY name MATCHES '(a';",
  "an aggregate without GROUP": "r = FOREACH emp GENERATE SUM(emp.id);",
  "a field that is inside the bag": "g = GROUP emp ALL;\nr = FOREACH g GENERATE MAX(name);",
  "an ambiguous field": "j = JOIN emp BY dept, dept BY id;\nr = FOREACH j GENERATE id;",
  "a dot after JOIN": "j = JOIN emp BY dept, dept BY id;\nr = FOREACH j GENERATE emp.name;",
  "a missing semicolon": "r = DISTINCT emp\nDUMP r;",
  "a foreign type": "r = LOAD 'x' AS (s:string);",
  "a misspelled operator": "r = FORECH emp GENERATE id;",
  "text plus text": "r = FOREACH emp GENERATE name + name;",
  "a typographic quote": "r = LOAD ‘x’;",
  MAPREDUCE: "r = MAPREDUCE 'job.jar' STORE emp INTO 'a' LOAD 'b';",
  "a mistake in a macro":
    "DEFINE inner(r) RETURNS o { $o = ORDER $r BY pay; };\nDEFINE outer(r) RETURNS o { $o = inner($r); };\nr = outer(emp);",
  "COUNT(*)": "r = FOREACH (GROUP emp BY dept) GENERATE group, COUNT(*);",
  "a comparison with null": "r = FILTER emp BY name != null;",
  "a field after its own relation's name": "r = FILTER emp BY emp.id > 1;",
  "a semicolon after a default": "%default DAY monday;\nr = LOAD 'logs/$DAY';",
  "a format that needs Java": "r = LOAD 'x' USING OrcStorage();",
  "too many names": "r = FOREACH emp GENERATE FLATTEN(TOKENIZE(name)) AS (first, last);",
  "a parameter that stands for syntax": "r = ORDER emp BY $FIELD;",
};

test("each common mistake has its own message", async () => {
  const reports = [];
  for (const [name, script] of Object.entries(MISTAKES)) {
    reports.push(`=== ${name}\n${(await diagnose(LOADS + script)).map(renderDiagnostic).join("")}`);
  }
  await expect(reports.join("\n")).toMatchFileSnapshot("diagnostics.snapshot.txt");
});

test.each([
  ["r = SELECT id FROM emp;", "FOREACH"],
  ["r = SORT emp BY id;", "ORDER"],
  ["r = FILTER emp WHERE id > 1;", "FILTER rows BY"],
  ["r = FILTER emp BY name LIKE 'A%';", "MATCHES"],
  ["r = FILTER emp BY id BETWEEN 1 AND 2;", ">= low"],
  ["r = FILTER emp BY name NOT MATCHES 'A';", "NOT (text"],
  ["r = FOREACH emp GENERATE CAST(id AS long);", "(long)x"],
  ["r = FOREACH (GROUP emp ALL) GENERATE COUNT(DISTINCT emp.id);", "use a block"],
  ["r = FOREACH emp GENERATE DISTINCT id;", "whole rows"],
  ["r = DISTINCT emp.id;", "whole rows"],
  ["r = LEFT JOIN emp BY dept, dept BY id;", "before the comma"],
  ["r = JOIN emp, dept ON id;", "JOIN a BY key"],
  ["r = GROUP emp BY id, name;", "BY (a, b)"],
  ["r = FOREACH (GROUP emp ALL) { g = GROUP emp BY id; GENERATE g; };", "a block can only"],
  ["r = LOAD 'x' AS (a) USING PigStorage(',');", "before AS"],
  ["r = DISTINCT emp BY id;", "LIMIT rows 1"],
  ["r = UNION ALL emp, dept;", "keeps duplicates"],
  ["r = JOIN emp BY dept, dept ON id;", "its own key"],
  ["r = LOAD emp;", "single quotes"],
  ["r = LOAD 'x' AS (a:int, b int);", "name:type"],
  ["r = FOREACH emp GENERATE name, id:long;", "(long)x"],
  ["r = FOREACH emp GENERATE UPPER(name) loud, id;", "put AS"],
  ["r = emp.id;", "FOREACH rows"],
  ["DUMP emp.id;", "FOREACH rows"],
  ["all-ids = DISTINCT emp;", "only letters"],
  ["2nd = DISTINCT emp;", "starts with a letter"],
  ["r = FOREACH emp GENERATE 10d;", "may end in L"],
  ["r = COUNT(emp);", "is a function"],
  ["r = FOREACH emp GENERATE IF(id > 1, 1, 0);", "? a : b"],
  ["r = FOREACH (GROUP emp ALL) GENERATE COUNT(1);", "name the bag"],
  ["r = FOREACH (GROUP emp ALL) GENERATE SUM((long)emp.id);", "before the GROUP"],
  ["r = FOREACH emp GENERATE m['k'];", "m#'key'"],
  ["# all of them\nr = DISTINCT emp;", "--"],
  ["// all of them\nr = DISTINCT emp;", "--"],
])("%s is shown Pig's way", async (script, hint) => {
  expect((await diagnose(LOADS + script))[0].hint).toContain(hint);
});

test("a parameter that is given under a wrong name is reported, but not one that is merely spare", async () => {
  const source = "%default TOP 3;\na = LOAD 'x'; b = LIMIT a $TOP; DUMP b;";
  const { diagnostics } = await compile("job.pig", {
    source,
    params: { top: "1", QUEUE: "etl" },
    format: false,
  });
  expect(diagnostics).toMatchObject([{ code: "unused-parameter", hint: "did you mean `TOP`?" }]);
});

test("a script whose only DUMP has a mistake isn't said to lack one", async () => {
  const options = { source: `${LOADS}DUMP epm;`, resolveParams: true };
  expect((await compile("job.pig", options)).diagnostics).toMatchObject([
    { code: "unknown-relation" },
  ]);
});

test("independent errors are all reported, and those that follow from them aren't", async () => {
  const diagnostics = await diagnose(`${LOADS}a = FOREACH emp GENERATE nmae, idd;
    b = FILTER a BY nmae == 'x';
    c = FILTER dept BY id = 1;
    d = UNION b, c;
    DUMP missing;`);
  expect(diagnostics.map(({ code, place }) => `${place.line} ${code}`)).toEqual([
    "3 unknown-field",
    "3 unknown-field",
    "5 single-equals",
    "7 unknown-relation",
  ]);
});

test("a run-time failure names the statement, the value and the input line", async () => {
  const script =
    "t = LOAD 'in.tsv' AS (day:chararray);\nr = FOREACH t GENERATE ToDate(day, 'yyyy-MM-dd');\nDUMP r;";
  await expect(runScript(script, { "in.tsv": "2020-01-01\nsoon\n" })).rejects.toMatchObject({
    statement: "script.pig:2",
    message: expect.stringContaining("soon"),
    input: { file: expect.stringMatching(/in\.tsv$/), line: 2 },
  });
});

test("a line number is right in a file that several tasks read", async () => {
  const rows = Array.from({ length: 5000 }, (_, i) => (i === 4321 ? "oops" : i));
  const options = { threads: 2, settings: { "pigc.split.bytes": "2000" } };
  const { warnings } = await runScript(
    "t = LOAD 'in' AS (n:int); STORE t INTO 'out';",
    { in: `${rows.join("\r\n")}\r\n` },
    options,
  );
  expect(warnings).toMatchObject([{ count: 1, input: { line: 4322 } }]);
});
