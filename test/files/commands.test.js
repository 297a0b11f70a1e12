import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { runScript, scratchFolder } from "../support/scripts.js";

const FILES = { "d/a": "1\n", "d/b": "22\n", "d/e/c": "333\n", empty: "", "z.gz": gzipSync("z\n") };

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["cat d", "1 22"],
  ["fs -text z.gz d/a", "z 1"],
  ["fs -getmerge -nl d m\ncat m", "1  22 "],
  ["cp d x\ncp d x\nfs -ls -C -R x", "x/a x/b x/d x/d/a x/d/b x/d/e x/d/e/c x/e x/e/c"],
  ["fs -cp -f d/b d/a\ncat d/a", "22"],
  ["fs -mv d/a d/b d/e\nfs -ls -C d/e d", "d/e/a d/e/b d/e/c d/e"],
  ["fs -moveFromLocal d/a new/a\nfs -get new/a\ncat a", "1"],
  ["fs -touchz d/t empty\nfs -test -z d/t\nfs -test -d d\nfs -du d/t", "0  d/t"],
  ["fs -du -s d", "9  d"],
  ["fs -mkdir -p x/y\nfs -rmdir x/y x\nfs -rmr d\nfs -ls -C [d-z]*", "Deleted d empty z.gz"],
  ["cd d\ncd e\ncd ..\ncat a\nsh cat b", "1 22"],
  ["cp d/b d/a\nmv d/a empty\nfs -getmerge empty d /dev/stdout", "22 22"],
  ["rmf d*\ncat d/a", "1"],
])("%j", async (script, printed) => {
  expect((await runScript(script, FILES)).rows.join(" ")).toBe(printed);
});

test("-chmod takes numbers and letters", async () => {
  const { folder } = await runScript("fs -chmod 600 d/a\nfs -chmod -R go=rX,u-w d/a", FILES);
  expect(fs.statSync(path.join(folder, "d/a")).mode & 0o777).toBe(0o444);
});

test.each([
  ["fs -setrep 1 d", "doesn't have `fs -setrep`"],
  ["fs -rm -x d", "has no option -x"],
  ["fs -cp d", "is missing a path"],
  ["fs -rm d", "is a folder"],
  ["fs -rmdir d", "isn't empty"],
  ["fs -mkdir d", "already exists"],
  ["fs -touchz d/a", "isn't an empty file"],
  ["fs -test -f d", "doesn't hold"],
  ["fs -cp d/a d/b", "already exists"],
  ["fs -mv d/a d/b", "already exists"],
  ["cp d d/e", "inside itself"],
  ["fs -mv d/* empty", "can't take several files"],
  ["cd d/a", "isn't a folder"],
  ["sh exit 3", "failed with status 3"],
])("%j fails, and changes nothing", async (script, message) => {
  const folder = scratchFolder(FILES);
  await expect(runScript(script, {}, { folder })).rejects.toThrow(message);
  expect((await runScript("cat d d/e", {}, { folder })).stdout).toBe("1\n22\n333\n");
});

// The root and the home folder are stood in for by scratch folders, so a fault here harms nothing.
test.each([
  "rmf .",
  "rmf ..",
  "rm keep ../work",
  "rmf ../../home",
  "rmf ../link/work",
  "fs -rm -r ../w*",
  "fs -rm -r *",
  "fs -rm -r -f hdfs://cluster/*",
  "rmf hdfs://cluster/",
  "rmf hdfs://cluster/x/..",
  "rmf /project",
  "cd ../../root\nrmf ../up/work",
])("%j is refused", async (script) => {
  const kept = ["up/work/keep", "home/keep", "root/keep"];
  const top = scratchFolder(Object.fromEntries(kept.map((name) => [name, ""])));
  fs.symlinkSync(".", path.join(top, "up/link"));
  vi.stubEnv("HOME", path.join(top, "home"));
  const mounts = { "hdfs://cluster": path.join(top, "root"), "/project": path.join(top, "up") };
  const run = runScript(script, {}, { folder: path.join(top, "up/work"), mounts });
  await expect(run).rejects.toMatchObject({ code: "protected-path" });
  for (const name of kept) expect(fs.existsSync(path.join(top, name))).toBe(true);
});

test("cd doesn't lead out of a mount", async () => {
  const run = runScript("cd /data\ncat ../empty", FILES, { mounts: { "/data": "d" } });
  await expect(run).rejects.toMatchObject({ code: "outside-mount" });
});

test("a parameter reaches sh as text", async () => {
  const params = { text: "a; echo `echo b`" };
  expect((await runScript("sh echo $text", {}, { params })).rows).toEqual([params.text]);
});
