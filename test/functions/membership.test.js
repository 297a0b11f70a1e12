import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { runScript } from "../support/scripts.js";
import { dumpOf, failureOf } from "./generate.js";

const KEYS =
  "a\né\n€\npear\nquince\nhuckleberry\nblackcurrant\nblackcurrants\nStraße der Äpfel und Birnen é\n";
/** What Hadoop 2.7's BloomFilter writes for those keys, with 203 bits and 3 hashes. */
const FROM_HADOOP = {
  jenkins: "ffffffff0000000300000000cb80040204680002c802000400400010800102010a900000120000",
  murmur: "ffffffff0000000301000000cb0400140001040520050000001100842a000000c0204003150400",
};

const storeFilter = (options, target) => `
  DEFINE Build BuildBloom(${options});
  keys = LOAD 'keys.txt' AS (key:chararray);
  together = GROUP keys ALL;
  built = FOREACH together GENERATE Build(keys.key);
  STORE built INTO '${target}';`;

const dumpKnown = (source) => `
  DEFINE Known Bloom('${source}');
  words = LOAD 'words.txt';
  known = FILTER words BY Known(*);
  DUMP known;`;

const FILES = { "keys.txt": KEYS, "words.txt": "plum\npear\n€\nfig\n" };

describe("Bloom filters", () => {
  const storedBytes = ({ folder }) => {
    const [part] = fs.readdirSync(path.join(folder, "f")).filter((name) => /^part/.test(name));
    return fs.readFileSync(path.join(folder, "f", part));
  };

  test.each(Object.entries(FROM_HADOOP))("with %s they are Hadoop's", async (hash, hex) => {
    const built = await runScript(storeFilter(`'${hash}', 'fixed', '203', '3'`, "f"), FILES);
    expect(storedBytes(built).toString("hex")).toBe(`${hex}0a`);
    const files = { ...FILES, "f/part-r-00000": "", "f/part-r-00001": Buffer.from(hex, "hex") };
    expect((await runScript(dumpKnown("f"), files)).rows).toEqual(["(pear)", "(€)"]);
  });

  test("a number of keys and a rate give the size", async () => {
    const bytes = storedBytes(await runScript(storeFilter("'jenkins', '100', '0.1'", "f"), FILES));
    expect([bytes.readInt32BE(9), bytes.readInt32BE(4)]).toEqual([479, 3]);
  });

  test("a filter is read after the STORE that writes it, at a path that the run gives", async () => {
    const script = storeFilter("'murmur', '100', '0.001'", "$out/f") + dumpKnown("$out/f");
    const { rows } = await runScript(script, FILES, { params: { out: "later" } });
    expect(rows).toEqual(["(pear)", "(€)"]);
  });

  test("a filter of no rows has no keys", async () => {
    const script = storeFilter("'murmur', '100', '0.001'", "f") + dumpKnown("f");
    expect((await runScript(script, { ...FILES, "keys.txt": "" })).rows).toEqual([]);
  });

  test("a filter can be a scalar, and a key several fields or null", async () => {
    const script = `
      DEFINE Build BuildBloom('jenkins', '100', '0.001');
      few = FILTER r BY s != 'c';
      together = GROUP few ALL;
      built = FOREACH together GENERATE Build(few) AS pairs, Build(few.n) AS numbers;
      x = FOREACH r GENERATE Bloom(built.pairs, n, s), Bloom(built.numbers, (long) n);`;
    expect(await dumpOf(script, "n:int, s:chararray", ["1\ta", "\tb", "1\tc", "2\tc"])).toEqual([
      "(true,true)",
      "(true,)",
      "(false,true)",
      "(false,false)",
    ]);
  });

  test.each([
    ["B(b)", "DEFINE B BuildBloom('128', '3', 'jenkins');", "needs a hash and a size"],
    ["B(b)", "DEFINE B BuildBloom('jenkins', '10', '1.5');", "between 0 and 1"],
    ["B(b)", "DEFINE B BuildBloom('jenkins', 'fixed', '0', '3');", "can't have 0 bits"],
    ["Bloom(b)", "", "Bloom needs a filter"],
    ["B(b)", "DEFINE B Bloom('in.txt');", "not a whole Bloom filter"],
    ["B(b)", "DEFINE B Bloom('absent');", "absent"],
    ["LookupInFiles(b, BagToString(b))", "", "strings in quotes"],
  ])("%s is refused after %j", async (call, definition, message) => {
    expect(await failureOf(call, "b:{(n:int)}", ["{(1)}"], definition)).toContain(message);
  });
});

test("LookupInFiles finds whole lines in any of its files", async () => {
  const script = `
    r = LOAD 'in.txt' AS (s:chararray, n:int);
    x = FOREACH r GENERATE LookupInFiles(s, 'a.txt', '$other'), LookupInFiles(n, 'a.txt'),
      LookupInFiles('', 'a.txt', 'empty.txt'), LookupInFiles(s, 'empty.txt');
    DUMP x;`;
  const files = {
    "in.txt": "é\t7\nb\t8\nb\t\nplum\t77\n\t7\n",
    "a.txt": "é\r\n7\nb\tc\n",
    "b.gz": gzipSync("fig\rplum"),
    "empty.txt": "",
  };
  const { rows } = await runScript(script, files, { params: { other: "b.gz" } });
  expect(rows).toEqual(["(1,1,0,0)", "(0,0,0,0)", "(0,,0,0)", "(1,0,0,0)", "(,1,0,)"]);
});
