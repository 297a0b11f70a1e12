// Workers must find the module's code however it was built, and never run its application again.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { compile } from "pigc";
import plugin from "pigc/plugin";
import { expect, test } from "vitest";
import {
  lines,
  linkPigc,
  node,
  scratchFolder,
  writeFiles,
  WATCH_THREADS,
} from "../support/scripts.js";

const SCRIPT = "a = LOAD 'in.txt' AS (n:int); b = FILTER a BY n > $MIN; DUMP b;";
const OPTIONS = { paramTypes: { MIN: "int" } };

const application = (module) => `import { rows } from "${module}";
  console.log("started");
  (async () => {
    const settings = { "pigc.split.bytes": "65536" };
    let sum = 0;
    for await (const { n } of rows("b", { params: { MIN: 1 }, threads: 2, settings })) sum += n;
    console.log(sum);
  })();`;

async function project(module, files) {
  const cwd = scratchFolder({
    "job.pig": SCRIPT,
    "in.txt": "1\n2\n".repeat(200_000),
    "main.mjs": application(module),
    ...files,
  });
  linkPigc(cwd);
  const { code } = await compile("job.pig", { cwd, language: "javascript", ...OPTIONS });
  writeFiles(cwd, { "job.mjs": code });
  return cwd;
}

async function bundle(cwd, { format = "esm", ...options }) {
  const outfile = format === "esm" ? "app.mjs" : "app.cjs";
  const fixed = { absWorkingDir: cwd, bundle: true, platform: "node", logLevel: "silent" };
  await build({ entryPoints: ["main.mjs"], outfile, format, ...fixed, ...options });
  return outfile;
}

function outputOf(cwd, ...args) {
  const { stdout, stderr } = node([...WATCH_THREADS, ...args], cwd);
  return [...lines(stdout), ...lines(stderr).slice(0, 1)];
}

const ON_THREADS = ["started", "400000", "workers helped"];

test("an imported module uses threads, in any Prettier style", async () => {
  const style = { semi: false, singleQuote: true, printWidth: 20, endOfLine: "crlf" };
  const cwd = await project("./job.mjs", { ".prettierrc": JSON.stringify(style) });
  expect(outputOf(cwd, "--input-type=module", "-e", application("./job.mjs"))).toEqual(ON_THREADS);
});

test("a TypeScript module uses threads under Vitest", async () => {
  const cwd = await project("./job.ts");
  writeFiles(cwd, { "job.ts": (await compile("job.pig", { cwd, ...OPTIONS })).code });
  const { rows } = await import(path.join(cwd, "job.ts"));
  const started = once(process, "worker").then(([worker]) => once(worker, "message"));
  const options = { params: { MIN: 1 }, threads: 2, settings: { "pigc.split.bytes": "65536" } };
  let count = 0;
  for await (const { n } of rows("b", { cwd, ...options })) {
    if (count === 0) expect(await started).toEqual(["ready"]);
    if (n === 2) count++;
  }
  expect(count).toBe(200_000);
});

test.for([{}, { packages: "external" }, { format: "cjs" }])(
  "bundled by plain esbuild with %j, it is right on one thread, and says why",
  async (options) => {
    const cwd = await project("./job.mjs");
    expect(outputOf(cwd, await bundle(cwd, options))).toEqual([
      "started",
      "400000",
      "no worker helped",
      expect.stringMatching(/one-thread.*bundled with other code/),
    ]);
  },
);

test("the plugin gives a bundled module threads, and its script types", async () => {
  const cwd = await project("./job.pig");
  const app = await bundle(cwd, {
    format: "cjs",
    minify: true,
    plugins: [plugin.esbuild(OPTIONS)],
  });
  fs.rmSync(path.join(cwd, "node_modules/pigc"));
  expect(outputOf(cwd, app)).toEqual(ON_THREADS);
  expect(fs.readFileSync(path.join(cwd, "job.d.pig.ts"), "utf8")).toContain("MIN: number");
});

test("the plugin shows a script's mistake as the build's only error", async () => {
  const cwd = await project("./job.pig");
  await expect(bundle(cwd, { plugins: [plugin.esbuild()] })).rejects.toMatchObject({
    errors: [{ text: expect.stringContaining("`MIN` stands for syntax"), location: { line: 1 } }],
  });
});
