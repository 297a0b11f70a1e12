// pigc as users get it: installed in a folder outside the checkout, and used by real bundlers.
import { execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  lines,
  node,
  ROOT,
  scratchFolder,
  storedText,
  writeFiles,
  WATCH_THREADS,
} from "../support/scripts.js";

const TOOLS = "webpack@5.114.5 rollup@4.71.1 tsx@4.23.18";
const INSTALL = "npm install --no-audit --no-fund --prefer-offline";

const REPEATS = 100_000;
const TOP_TWO = `/prices\t${3 * REPEATS}\n/docs\t${2 * REPEATS}\n`;

function shell(command, cwd) {
  try {
    return execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

function expectToRunASample(folder) {
  for (const name of ["size.pig", "rivers.csv"])
    fs.copyFileSync(
      path.join(folder, "node_modules/pigc/samples/size", name),
      path.join(folder, name),
    );
  shell("npx pigc compile size.pig -o size.mjs", folder);
  const main = 'import { run } from "./size.mjs"; await run();';
  const imported = node(["--input-type=module", "-e", main], folder).stdout;
  expect(lines(imported)).toContain("(Danube,6)");
  expect(shell("npx pigc run size.pig", folder)).toBe(imported);
}

/** Each takes an entry in `src`, and writes `built/main.mjs` with its map. */
const BUILDS = {
  vite: `import { build } from "vite";
    await build({ configFile: false, logLevel: "silent", plugins: [pigc.vite()], ssr: { noExternal: true },
      build: { ssr: entry, outDir: "built", sourcemap: true, rolldownOptions: { output: { entryFileNames: "main.mjs" } } } });`,
  rollup: `import { rollup } from "rollup";
    const bundle = await rollup({ input: entry, plugins: [pigc.rollup()], external: ["pigc/runtime"] });
    await bundle.write({ file: "built/main.mjs", sourcemap: true });`,
  esbuild: `import { build } from "esbuild";
    await build({ entryPoints: [entry], outfile: "built/main.mjs", plugins: [pigc.esbuild()],
      bundle: true, platform: "node", format: "esm", sourcemap: true, logLevel: "silent" });`,
  webpack: `import webpack from "webpack"; import { promisify } from "node:util";
    const stats = await promisify(webpack)({ entry, mode: "production", target: "node26", devtool: "source-map",
      plugins: [pigc.webpack()], optimization: { minimize: false }, experiments: { outputModule: true },
      output: { path: process.cwd() + "/built", filename: "main.mjs", module: true } });
    if (stats.hasErrors()) throw new Error(stats.toString("errors-only"));`,
};

describe("from a packed tarball", () => {
  let app;
  let outputs = 0;

  beforeAll(() => {
    app = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pigc-app-")));
    const leftOut = /node_modules|[/\\](dist|out|package-lock.json)$/;
    const filter = (file) => !leftOut.test(file.slice(ROOT.length));
    fs.cpSync(path.join(ROOT, "samples/app"), app, { recursive: true, filter });
    const tarball = lines(shell(`npm pack --ignore-scripts "${ROOT}"`, app)).at(-1);
    shell(`npm pkg set dependencies.pigc=file:${tarball}`, app);
    shell(`${INSTALL} ${TOOLS}`, app);
    const visits = fs.readFileSync(path.join(app, "visits.tsv"), "utf8");
    const main = (module) => `import { run } from "${module}";
      console.log("Ranking");
      await run({ params: { INPUT: process.argv[2], OUTPUT: process.argv[3], TOP: 2 }, threads: 2 });`;
    writeFiles(app, {
      "large.tsv": visits.repeat(REPEATS),
      "src/entry.js": main("./top-pages.pig"),
      "src/precompiled.js": main("../gen/top-pages.js"),
      "src/wrong.js": 'import { run } from "./wrong/wrong.pig"; await run();',
    });
  }, 600_000);
  afterAll(() => fs.rmSync(app, { recursive: true, force: true }));

  function expectToRunOnTwoThreads(...args) {
    const output = `out${outputs++}`;
    const { stdout, stderr } = node([...WATCH_THREADS, ...args, "large.tsv", output, "2"], app);
    expect(stderr).toBe("");
    expect(stdout.match(/Ranking|workers helped/g)).toEqual(["Ranking", "workers helped"]);
    expect(storedText(path.join(app, output))).toBe(TOP_TWO);
  }

  test("it compiles and runs a sample", () => expectToRunASample(app));

  test("the sample application type-checks, passes its test, builds and runs", () => {
    shell("npx pigc compile src --types --check", app);
    shell("npm run typecheck && npm test && npm run build", app);
    expectToRunOnTwoThreads("dist/main.js");
  });

  test("a TypeScript module runs on threads under tsx", () => {
    shell("npx pigc compile src/top-pages.pig -o gen", app);
    expectToRunOnTwoThreads("--import", "tsx", "src/precompiled.js");
  });

  test.for(Object.keys(BUILDS))("%s builds with the plugin", (name) => {
    writeFiles(app, {
      "build.mjs": `import pigc from "pigc/plugin"; const entry = process.argv[2]; ${BUILDS[name]}`,
      "src/wrong/wrong.pig": "a = LOAD 'x' AS (n:int);\nb = FILTER a BY m > 1;",
    });
    const failed = node(["build.mjs", "./src/wrong.js"], app);
    expect(failed.status).toBe(1);
    expect(failed.stderr).toMatch(/error\[unknown-field\][^]*wrong\.pig:2:17/);

    expect(node(["build.mjs", "./src/entry.js"], app)).toMatchObject({ status: 0, stderr: "" });
    expectToRunOnTwoThreads("built/main.mjs");
    const read = (file) => fs.readFileSync(path.join(app, "built", file), "utf8");
    const code = lines(read("main.mjs"));
    const line = code.findIndex((text) => /status\w* !== 200/.test(text));
    const place = { line: line + 1, column: code[line].indexOf("200") };
    expect(originalPositionFor(new TraceMap(read("main.mjs.map")), place)).toMatchObject({
      source: expect.stringMatching(/(\.\.?|top-pages)\/src\/top-pages\.pig$/),
      line: 5,
    });
  });
});

test("from a git URL, it compiles and runs a sample", { timeout: 900_000 }, () => {
  const folder = scratchFolder({ "package.json": "{}" });
  const commit = shell("git rev-parse HEAD", ROOT).trim();
  shell(`${INSTALL} "git+${pathToFileURL(ROOT).href}#${commit}"`, folder);
  expectToRunASample(folder);
});
