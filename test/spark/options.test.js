// What needs no Spark. The jobs that do are in test/services.
import fs from "node:fs";
import path from "node:path";
import { compile } from "pigc";
import { expect, test } from "vitest";
import { node, pigc, scratchFolder } from "../support/scripts.js";

const files = { "job.pig": "a = LOAD 'in.txt'; STORE a INTO 'out';", "in.txt": "1\n" };

test("without spark-submit, the message says how to get it, and nothing is left behind", () => {
  const folder = scratchFolder(files);
  const env = { PATH: folder, TMPDIR: folder };
  const { status, stderr } = pigc(["run", "job.pig", "--engine", "spark"], folder, { env });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error\[spark-not-found].*\n.*pip install pyspark/);
  expect(fs.readdirSync(folder).sort()).toEqual(["in.txt", "job.pig"]);
});

test.for([
  ["run job.pig --engine tez", "--engine is local or spark"],
  ["run job.pig --master yarn", "needs --engine spark"],
  ["run job.pig --engine spark -- --deploy-mode cluster", "client mode"],
  ["compile job.pig --engine spark", "add --bundle"],
])("pigc %s is refused", ([args, reason]) => {
  const { status, stderr } = pigc(args.split(" "), scratchFolder(files));
  expect(stderr).toContain(reason);
  expect(status).toBe(2);
});

test("a bundle has the engine only if it was compiled for it, and runs locally either way", () => {
  const folder = scratchFolder(files);
  pigc(["compile", "job.pig", "--bundle"], folder);
  expect(node(["job.mjs", "--engine", "spark"], folder).stderr).toContain(
    "--bundle --engine spark",
  );
  pigc(["compile", "job.pig", "--bundle", "--engine", "spark"], folder);
  expect(node(["job.mjs"], folder)).toMatchObject({ status: 0, stderr: "" });
  expect(fs.readFileSync(path.join(folder, "out/part-m-00000"), "utf8")).toBe("1\n");
});

test("PARALLEL belongs to its own operator's stage, and may be a parameter", async () => {
  const source = `a = LOAD 'in.txt' AS (n:int);
    b = ORDER (DISTINCT a PARALLEL 3) BY n;
    c = GROUP b BY n PARALLEL $N;
    DUMP c;`;
  const { code } = await compile("job.pig", { source, format: false });
  expect(code.match(/(?<=\.inParallel\()[^,]*"/g)).toEqual(['"3"', 'params.text("N"']);
});
