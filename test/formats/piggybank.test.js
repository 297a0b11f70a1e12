import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { runScript } from "../support/scripts.js";
import { dumped, summary } from "./helpers.js";

describe("MultiStorage", () => {
  const filesIn = (folder) =>
    fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => fs.statSync(path.join(folder, name)).isFile())
      .sort();
  const store = (rest, contents, options) =>
    runScript(
      `a = LOAD 'in' AS (k, v); STORE a INTO 'out' USING MultiStorage('out', ${rest});`,
      { in: contents },
      options,
    );

  test("keeps every key inside the target", async () => {
    const { folder } = await store("'0'", "../x\t1\n..\t2\n/etc\t3\n");
    expect(filesIn(path.join(folder, "out"))).toEqual([
      "%2E./..-0000",
      "-etc/-etc-0000",
      "..-x/..-x-0000",
      "_SUCCESS",
    ]);
    expect(
      fs
        .readdirSync(folder)
        .filter((name) => !name.startsWith("."))
        .sort(),
    ).toEqual(["in", "out"]);
  });

  test.each(["gz", "bz2"])("compresses with %s", async (codec) => {
    const { folder } = await store(`'0', '${codec}'`, "a\t1\n");
    expect(
      (await runScript(`a = LOAD 'out/a.${codec}/a-0000.${codec}'; DUMP a;`, {}, { folder })).rows,
    ).toEqual(["(a,1)"]);
  });

  test("keeps each key's rows in order when they outgrow its memory", async () => {
    const rows = Array.from({ length: 80_000 }, (_, i) => `${i % 2 ? "odd" : "even"}\t${i}\n`);
    const { folder } = await store("'0'", rows.join(""), { memory: "1m" });
    const parts = filesIn(path.join(folder, "out/odd"));
    expect(parts.length).toBeGreaterThan(1);
    expect(parts.map((name) => fs.readFileSync(path.join(folder, "out/odd", name))).join("")).toBe(
      rows.filter((_, i) => i % 2).join(""),
    );
  });
});

describe("fixed widths", () => {
  test("count characters, and skip a header", async () => {
    const result = await dumped(
      "USING FixedWidthLoader('1-4,5-7,8-', 'SKIP_HEADER', 's:chararray, n:int, ok:boolean')",
      "name  nok\ncafé 12true\n€   1.5Y\n",
    );
    expect(result.rows).toEqual(["(café,12,true)", "(€,,false)"]);
    expect(summary(result)).toEqual(["bad-value x1 at 3", "bad-boolean x1 at 3"]);
  });

  test("are stored right-aligned, with a report of what doesn't fit", async () => {
    const result = await runScript(
      "a = LOAD 'in' AS (s:chararray, d:double); STORE a INTO 'out' USING FixedWidthStorer('1-4,6-10', 'WRITE_HEADER');",
      { in: "é\t1.5\ntoo long\t12.3456\n" },
    );
    expect(result.stored("out")).toBe("   s     d\n   é   1.5\n     12.35\n");
    expect(summary(result)).toEqual(["too-wide x1 at 3", "too-wide x1 at 3"]);
  });
});

describe("XMLLoader", () => {
  test("finds tags that span lines, and elements that span blocks", async () => {
    const { rows } = await dumped(
      "USING XMLLoader('a')",
      `<r><a\nid="1"><a/>x</a><ab/><a>${"y\n".repeat(200_000)}</a></r>`,
    );
    expect(rows).toEqual(['(<a id="1"><a/>x</a>)', `(<a>${"y".repeat(200_000)}</a>)`]);
  });

  test("names an element that is never closed", async () => {
    const result = await dumped("USING XMLLoader('a')", "<a>1</a>\n<a>2\n");
    expect([result.rows, summary(result)]).toEqual([["(<a>1</a>)"], ["unclosed-element x1 at 2"]]);
  });
});

test("log loaders count the lines that they drop, and take a dash for null", async () => {
  const line = '192.0.2.1 - - [04/Mar/2021:05:06:07 +0000] "GET / HTTP/1.1" 304 -\n';
  const result = await dumped(
    "USING CommonLogLoader() AS (a, b, c, d, e, f, g, status:int, bytes:int)",
    `${line}junk\n${line}more\n`,
  );
  expect(result.rows).toHaveLength(2);
  expect(summary(result)).toEqual(["unmatched-line x2 at 2"]);
});

test.each([
  ["PigStorage(',', '-tagfile')", '"-tagfile" is not an option'],
  ["PigStorage('||')", "one ASCII character"],
  ["TextLoader('x')", "too many arguments"],
  ["XMLLoader()", "write XMLLoader(element)"],
  ["FixedWidthLoader('5-2')", "not a range of columns"],
  ["FixedWidthLoader('1', '', 'a, b')", "only 1 ranges"],
  ["MyRegExLoader('(')", "script.pig:1"],
  ["AvroStorage('{')", "isn't JSON"],
])("%s is a mistake in the script", async (loader, message) => {
  await expect(dumped(`USING ${loader}`, "")).rejects.toMatchObject({
    message: expect.stringContaining(message),
    diagnostics: [{ code: "bad-argument" }],
  });
});
