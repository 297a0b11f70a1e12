import fs from "node:fs";
import path from "node:path";
import { compile, renderDiagnostic } from "pigc";
import { expect, test, vi } from "vitest";
import { isWithin } from "../../dist/runtime/files/paths.js";
import { nameNodesOf } from "../../dist/runtime/files/remote/name-nodes.js";
import { runScript, scratchFolder } from "../support/scripts.js";

const NAMES = ["d/a1", "d/a2", "d/b1", "d/_x", "d/.y", "d/e/a1", "(x)+.txt", "x[1].txt", "p,q"];
const FILES = Object.fromEntries(NAMES.map((name) => [name, `${name}\n`]));
const load = (location, options) =>
  runScript(`a = LOAD '${location}'; STORE a INTO '/dev/stdout';`, FILES, options);

test.each([
  ["d", "d/a1 d/a2 d/b1 d/e/a1"],
  ["d/*1", "d/a1 d/b1"],
  ["d/**/a?", "d/e/a1"],
  ["d/[!a]1", "d/b1"],
  ["{d/{e,f},d,d}/a1", "d/a1 d/e/a1"],
  ["d/b1,d/a{1,2},d/b1", "d/b1 d/a1 d/a2 d/b1"],
  ["(x)+.t?t", "(x)+.txt"],
  ["d/_x", "d/_x"],
  ["x[1].txt", "x[1].txt"],
  ["p,q", "p,q"],
])("%s is %s", async (location, names) => {
  expect((await load(location)).rows.join(" ")).toBe(names);
});

test("the working folder's name is never taken for a glob", async () => {
  const folder = path.join(scratchFolder(), "[a]{b,c}");
  expect((await load("d/b*", { folder })).rows).toEqual(["d/b1"]);
});

test.each([
  ["d/ a1", "did you mean 'd/a1'?"],
  ["D/E", "did you mean 'd/e'?"],
  ["/data/ b1", "did you mean '/data/b1'?"],
  ["/nothing-alike-here/logs", expect.stringContaining("--mount /nothing-alike-here=FOLDER")],
  ["nothing-alike", expect.stringContaining("it was looked for at")],
])("the missing %s gets a hint", async (location, hint) => {
  const run = load(location, { mounts: { "/data": "d" } });
  await expect(run).rejects.toMatchObject({ code: "missing-input", hint });
});

test.each([
  ["", "missing-input"],
  ["d/_*", "missing-input"],
  ["d/[z-a]", "bad-glob"],
  ["{a,b}".repeat(40), "bad-glob"],
  ["/data/../p,q", "outside-mount"],
  ["/data/*/../../d", "outside-mount"],
  ["gs://bucket/x", "unknown-file-system"],
])("'%s' is refused as %s", async (location, code) => {
  await expect(load(location, { mounts: { "/data": "d" } })).rejects.toMatchObject({ code });
});

test("a broken link in a folder is an error, not a file less", async () => {
  const folder = scratchFolder(FILES);
  fs.symlinkSync("gone", path.join(folder, "d/link"));
  await expect(load("d", { folder })).rejects.toThrow("d/link");
});

test("a NameNode's web address comes from a setting, the site files or the URL's host", () => {
  const site = (properties) =>
    Object.entries(properties)
      .map(([name, value]) => `<property><name>${name}</name>\n<value>${value}</value></property>`)
      .join("");
  const folder = scratchFolder({
    "core-site.xml": site({ "fs.defaultFS": "hdfs://main:8020" }),
    "hdfs-site.xml": site({
      "dfs.namenode.http-address": "0.0.0.0:50070",
      "dfs.ha.namenodes.pair": "a, b",
      "dfs.namenode.http-address.pair.a": "one:1",
      "dfs.namenode.http-address.pair.b": "two:2",
    }),
  });
  vi.stubEnv("HADOOP_CONF_DIR", folder);
  const find = (server, settings = {}) => nameNodesOf(server, new Map(Object.entries(settings)));
  expect(find("hdfs://main:8020")).toEqual(["http://main:50070"]);
  expect(find("hdfs://")).toEqual(["http://main:50070"]);
  expect(find("hdfs://pair")).toEqual(["http://one:1", "http://two:2"]);
  expect(find("hdfs://other:9000")).toEqual(["http://other:9870"]);
  expect(find("hdfs://main", { "dfs.namenode.http-address": "x:3" })).toEqual(["http://x:3"]);
  expect(find("swebhdfs://main:4")).toEqual(["https://main:4"]);
  vi.unstubAllEnvs();
});

test.each([
  ["a = LOAD 's3n://ID:hunter/2@bucket/in'; DUMP a;", "credentials in it"],
  ["rmf s3n://ID:hunter2@bucket/out", "credentials in it"],
  ["SET fs.s3a.secret.key 'hunter2';", "left out of the module"],
])("a secret reaches neither a message nor a module: %s", async (source, message) => {
  const { code, diagnostics } = await compile("script.pig", { source, format: false });
  expect(diagnostics.map(renderDiagnostic).join()).toContain(message);
  expect(JSON.stringify([code, diagnostics])).not.toContain("hunter");
});

test.each([
  ["/a/b/c", "/a", true],
  ["/a", "/", true],
  ["/ab", "/a", false],
  ["s3://bucket/a", "s3://bucket", true],
  ["a/b", "/a", false],
  ["../a", "/", false],
])("isWithin(%j, %j) is %j", (path, folder, expected) => {
  expect(isWithin(path, folder)).toBe(expected);
});
