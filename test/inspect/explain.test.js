import { describe, expect, test } from "vitest";
import { pigc, runScript, scratchFolder } from "../support/scripts.js";
import { FILES, RELATIONS } from "./shop.js";

const LOADS = RELATIONS.split("\n").slice(0, 2).join("\n");

async function notes(statements) {
  const { rows } = await runScript(`${LOADS}\n${statements}\nEXPLAIN r;`);
  return rows.map((line) => line.trim()).filter((line) => line.startsWith("- "));
}

describe("EXPLAIN", () => {
  test("lists a script's stages, commands and idle statements", async () => {
    const script = `${RELATIONS}SPLIT events INTO few IF quantity < 3, many OTHERWISE;
idle = DISTINCT users;
rmf out;
STORE best INTO '$OUT';
STORE few INTO 'few';
`;
    const { stdout, status } = pigc(["explain", "job.pig"], scratchFolder({ "job.pig": script }));
    expect(status).toBe(0);
    await expect(stdout).toMatchFileSnapshot("explain.snapshot.txt");
  });

  const grouped = "g = GROUP events BY city; r = FOREACH g";
  const joined = "j = JOIN events BY user, users BY user;";
  test.each([
    [`${grouped} GENERATE COUNT_STAR(events);`, "pruned: converts only city (1 of 3 columns)"],
    [`${grouped} GENERATE COUNT(events);`, "combined: computes count"],
    [`${grouped} GENERATE FLATTEN(events);`, "because line 3 flattens them"],
    [`${grouped} GENERATE events.user;`, "because line 4 prints them"],
    [`${grouped} GENERATE BagToString(events.user);`, "passes them whole to a function"],
    [`${grouped} { o = ORDER events BY user; GENERATE o; }`, "because line 3 sorts them"],
    [`${grouped} { f = FILTER events BY RANDOM() < 0.5; GENERATE COUNT(f); }`, "that is random"],
    [
      `${grouped} { f = FILTER events BY user == group; GENERATE COUNT(f); }`,
      "from outside the bag",
    ],
    [
      "f = FOREACH events GENERATE city, quantity * 2 AS twice; r = FOREACH f GENERATE city;",
      "never computes twice",
    ],
    [
      "c = CUBE events BY ROLLUP(city, user); r = FOREACH c GENERATE group, COUNT(cube);",
      "aggregates first, and repeats only the results",
    ],
    [`${joined} r = FILTER j BY age > 20;`, "- moved ahead of the join on line 3"],
    [
      `${joined} r = FILTER j BY age > quantity;`,
      "not moved ahead of the join on line 3: it needs both sides",
    ],
    [
      `${joined} f = FILTER j BY age > 20; r = UNION f, j;`,
      "another statement needs the unfiltered rows",
    ],
    ["o = ORDER users BY age; l = LIMIT o 1; r = UNION l, o;", "not combined with the sort"],
  ])("says what became of %s", async (statements, note) => {
    expect(await notes(statements)).toContainEqual(expect.stringContaining(note));
  });

  test("reads another script, even one that explains itself, and runs none of it", async () => {
    const other = "a = LOAD '$IN'; STORE a INTO 'out'; explain -script other.pig";
    const { rows, outputs } = await runScript("explain -brief -param IN=x -script other.pig", {
      "other.pig": other,
    });
    expect(rows).toEqual([
      "Stage 1: loads a",
      "   1  a = LOAD '$IN';",
      "   1  STORE a INTO 'out';",
    ]);
    expect(outputs).toEqual([]);
  });

  test("names a wrong alias or option", async () => {
    await expect(runScript(`${LOADS} EXPLAIN user;`)).rejects.toThrow("did you mean `users`");
    await expect(runScript(`${LOADS} EXPLAIN -dot users;`)).rejects.toThrow(
      /doesn't support EXPLAIN -dot[^]*pigc inspect/,
    );
    await expect(runScript(`${LOADS} EXPLAIN -x users;`)).rejects.toThrow("[-brief] [alias]");
  });
});

describe("ILLUSTRATE", () => {
  test("refuses -script by name", async () => {
    await expect(runScript("ILLUSTRATE -script a.pig")).rejects.toThrow(
      "support ILLUSTRATE -script",
    );
  });

  test("shows real rows of each step in order, and writes nothing", async () => {
    const { stdout, outputs } = await runScript(`${RELATIONS}ILLUSTRATE best;`, FILES);
    const blocks = stdout.trimEnd().split("\n\n");
    expect(blocks.map((block) => block.split(" ")[0])).toEqual(RELATIONS.match(/^\w+/gm));
    expect(blocks[0].split("\n")).toHaveLength(5);
    expect(blocks[7]).toBe(
      "best = LIMIT  (script.pig:8)\n  city: chararray  total: long\n  Oslo             9",
    );
    expect(outputs).toEqual([]);
  });

  test("cuts long bags short, and keeps data from acting on the terminal", async () => {
    const script = "a = LOAD 'n'; g = GROUP a ALL; none = FILTER g BY group == 'x'; \\i";
    const { rows } = await runScript(script, { n: "\x1b[2J\n".repeat(1000) });
    expect(rows).toContain("  (\ufffd[2J)");
    expect(rows).toContainEqual(expect.stringMatching(/^ +all +\{.{78}…$/));
    expect(rows).toContain("  (no rows)");
  });
});

test("aliases, history and help", async () => {
  const { rows } = await runScript(
    "a = LOAD 'x'; b = LIMIT a 1;\naliases\nhistory\nhistory -n\nhelp",
  );
  expect(rows.slice(0, 5)).toEqual([
    "aliases: [a, b]",
    "1   a = LOAD 'x';",
    "2   b = LIMIT a 1;",
    "a = LOAD 'x';",
    "b = LIMIT a 1;",
  ]);
  expect(rows).toContainEqual(expect.stringContaining("ILLUSTRATE"));
});
