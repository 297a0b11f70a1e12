import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { deflateSync, gunzipSync, gzipSync } from "node:zlib";
import { compile } from "pigc";
import { describe, expect, test } from "vitest";
import { numberedLines } from "../support/processes.js";
import { node, pigc, runScript, scratchFolder } from "../support/scripts.js";

/** More than one of the blocks that are compressed apart. */
const LARGE = numberedLines(150_000);
const SMALL = "fig\nfig\nfig\nfig\nplum\n";

/** SMALL, as the bzip2 and zstd programs compress it, and in Hadoop's framing of Snappy. */
const SAMPLES = {
  gz: gzipSync(SMALL),
  deflate: deflateSync(SMALL),
  bz2: Buffer.from(
    "QlpoOTFBWSZTWbeWy2EAAALBgAAQAaZCACAAIKqabSaEMCMs6Qh7ZvxdyRThQkLeWy2E",
    "base64",
  ),
  zst: Buffer.from("KLUv/QRYfQAASGZpZwpwbHVtCgEAc44IzP+n4Q==", "base64"),
  snappy: Buffer.from("00000015" + "00000009100c6669670a2e0400" + "000000070510706c756d0a", "hex"),
};

const print = (name) => `a = LOAD '${name}'; STORE a INTO '/dev/stdout';`;

describe.each(Object.entries(SAMPLES))(".%s", (extension, sample) => {
  const name = `in.${extension}`;

  test("is read", async () => {
    expect((await runScript(print(name), { [name]: sample })).stdout).toBe(SMALL);
  });

  test("is an error wherever it is cut short", async () => {
    const folder = scratchFolder();
    for (let length = 1; length < sample.length; length += 3) {
      const run = runScript(print(name), { [name]: sample.subarray(0, length) }, { folder });
      await expect(run).rejects.toMatchObject({ code: "corrupt-input" });
    }
  });

  test.skipIf(extension === "snappy")("is an error if a byte is changed", async () => {
    const damaged = Buffer.from(sample);
    damaged[16] ^= 4;
    await expect(runScript(print(name), { [name]: damaged })).rejects.toThrow(name);
  });

  test.skipIf(extension === "deflate")("may be several streams", async () => {
    const twice = Buffer.concat([sample, sample]);
    expect((await runScript(print(name), { [name]: twice })).stdout).toBe(SMALL + SMALL);
  });
});

test.each([
  ["Gzip", "gz"],
  ["BZip2", "bz2"],
  ["ZStandard", "zst"],
  ["Snappy", "snappy"],
])("%sCodec writes what can be read again, also without rows", async (codec, extension) => {
  const script = `SET output.compression.enabled true;
    SET output.compression.codec org.apache.hadoop.io.compress.${codec}Codec;
    a = LOAD 'in'; STORE a INTO 'out'; b = LOAD 'empty'; STORE b INTO 'none'; EXEC;
    SET output.compression.enabled false;
    ${print(`{out,none}/*.${extension}`)}`;
  const { stdout } = await runScript(script, { in: LARGE, "empty/_SUCCESS": "" });
  expect(stdout === LARGE).toBe(true);
});

test("other programs read what is written", async () => {
  const script = "a = LOAD 'in'; STORE a INTO 'out.gz'; STORE a INTO 'out.bz2';";
  const { folder } = await runScript(script, { in: LARGE });
  const part = (extension) => path.join(folder, `out.${extension}/part-m-00000.${extension}`);
  expect(gunzipSync(fs.readFileSync(part("gz"))).toString() === LARGE).toBe(true);
  expect(spawnSync("bzip2", ["-dc", part("bz2")]).stdout.toString() === LARGE).toBe(true);
});

test.each([SMALL, LARGE])("zeros between gzip streams don't end the file early", async (text) => {
  const joined = Buffer.concat([gzipSync(text), Buffer.alloc(8), gzipSync(text)]);
  const run = runScript("a = LOAD 'in.gz'; STORE a INTO 'out';", { "in.gz": joined });
  await expect(run).rejects.toMatchObject({ code: "corrupt-input" });
});

test("a bundle reads and writes compressed files without node_modules", () => {
  const files = Object.entries(SAMPLES).map(([extension, bytes]) => [`in/a.${extension}`, bytes]);
  const script = `a = LOAD 'in'; STORE a INTO 'out.bz2'; STORE a INTO 'out.zst'; EXEC; ${print("out.*")}`;
  const folder = scratchFolder({ ...Object.fromEntries(files), "job.pig": script });
  expect(pigc(["compile", "job.pig", "--bundle", "-o", "job.mjs"], folder).status).toBe(0);
  expect(node(["job.mjs"], folder)).toMatchObject({ stdout: SMALL.repeat(10), stderr: "" });
});

test.each([
  ["a = LOAD 'in.txt'; STORE a INTO 'out'; rmf old", undefined],
  ["a = LOAD 'in'; DUMP a;", "pig.codecs"],
  ["a = LOAD 'in.txt'; STORE a INTO 'out.bz2';", "pig.codecs"],
  ["rmf s3://bucket/out", "pig.remoteFiles"],
  ["a = LOAD '$input'; DUMP a;", "pig.globs, pig.codecs, pig.remoteFiles"],
  ["a = LOAD '*.txt'; DUMP a;", "pig.globs"],
  ["a = LOAD 'in.txt'; STORE a INTO 'o' USING MultiStorage('o', '0', 'bz2');", "pig.codecs"],
])("a module links only what it may need: %s", async (source, linked) => {
  const { code } = await compile("script.pig", { source, format: false, cwd: scratchFolder() });
  expect(/pig\.link\((.*)\)/.exec(code)?.[1]).toBe(linked);
});
