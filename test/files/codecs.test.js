import fs from "node:fs";
import path from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import { compile } from "pigc";
import { describe, expect, test } from "vitest";
import { decompressedText } from "../support/decompressed.js";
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

test("other libraries read what is written", async () => {
  const script = "a = LOAD 'in'; STORE a INTO 'out.gz'; STORE a INTO 'out.bz2';";
  const { folder } = await runScript(script, { in: LARGE });
  for (const name of ["out.gz", "out.bz2"])
    expect((await decompressedText(path.join(folder, name))) === LARGE).toBe(true);
});

test.each([SMALL, LARGE])("zeros between gzip streams don't end the file early", async (text) => {
  const joined = Buffer.concat([gzipSync(text), Buffer.alloc(8), gzipSync(text)]);
  const run = runScript("a = LOAD 'in.gz'; STORE a INTO 'out';", { "in.gz": joined });
  await expect(run).rejects.toMatchObject({ code: "corrupt-input" });
});

test("a zstd file that is cut in the first bytes of a later frame is an error", async () => {
  const cut = Buffer.concat([SAMPLES.zst, SAMPLES.zst.subarray(0, 2)]);
  const run = runScript(print("in.zst"), { "in.zst": cut });
  await expect(run).rejects.toMatchObject({ code: "corrupt-input" });
});

test("a bundle reads and writes compressed files without node_modules", () => {
  const files = Object.entries(SAMPLES).map(([extension, bytes]) => [`in/a.${extension}`, bytes]);
  const script = `a = LOAD 'in'; STORE a INTO 'out.bz2'; STORE a INTO 'out.zst'; EXEC; ${print("out.*")}`;
  const folder = scratchFolder({ ...Object.fromEntries(files), "job.pig": script });
  expect(pigc(["compile", "job.pig", "--bundle", "-o", "job.mjs"], folder).status).toBe(0);
  expect(node(["job.mjs"], folder)).toMatchObject({ stdout: SMALL.repeat(10), stderr: "" });
});

test("a bundle has the encoder of a parameter's default, and says how to get another", () => {
  const script = "%default out out.bz2\na = LOAD 'in.txt'; STORE a INTO '$out';";
  const folder = scratchFolder({ "in.txt": SMALL, "job.pig": script });
  const runJob = (...args) => node(["job.mjs", ...args], folder);
  pigc(["compile", "job.pig", "--bundle"], folder);
  expect(runJob().status).toBe(0);
  fs.writeFileSync(path.join(folder, "job.pig"), script.replace(".bz2", ""));
  pigc(["compile", "job.pig", "--bundle"], folder);
  expect(runJob("-p", "out=other.bz2")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--all-codecs"),
  });
  pigc(["compile", "job.pig", "--bundle", "--all-codecs"], folder);
  expect(runJob("-p", "out=other.bz2").status).toBe(0);
});

test.each([
  ["a = LOAD 'in.txt'; STORE a INTO 'out'; rmf old", undefined],
  ["a = LOAD 'in'; DUMP a;", "pig.decoders"],
  ["a = LOAD 'in.txt'; STORE a INTO 'out.zst';", undefined],
  [
    "a = LOAD 'in.txt'; STORE a INTO '$out';",
    "pig.bzip2Encoder, pig.snappyEncoder, pig.remoteFiles",
  ],
  ["SET output.compression.codec org.apache.hadoop.io.compress.SnappyCodec;", "pig.snappyEncoder"],
  ["rmf s3://bucket/out", "pig.remoteFiles"],
  ["a = LOAD '$input'; DUMP a;", "pig.globs, pig.decoders, pig.remoteFiles"],
  ["a = LOAD '*.txt'; DUMP a;", "pig.globs"],
  ["a = LOAD 'in.txt'; STORE a INTO 'o' USING MultiStorage('o', '0', 'bz2');", "pig.bzip2Encoder"],
])("a module links only what it may need: %s", async (source, linked) => {
  const { code } = await compile("script.pig", { source, format: false, cwd: scratchFolder() });
  expect(/pig\.link\((.*)\)/.exec(code)?.[1]).toBe(linked);
});
