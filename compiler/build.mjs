// Builds dist/. `--fast` leaves out the type declarations, which take most of the time.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const require = createRequire(import.meta.url);
const { dependencies, peerDependencies } = require("../package.json");
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Every start needs these, and they load many times faster from one file than from hundreds. */
const BUNDLED = ["@jridgewell/gen-mapping", "chevrotain", "commander", "fastest-levenshtein"];

const common = { platform: "node", target: "node20.19", format: "esm", logLevel: "warning" };
const fast = process.argv.includes("--fast");
rmSync(fast ? "dist/bundled" : "dist", { recursive: true, force: true });

// A user's `--bundle` is made from these, since whole files can be dropped most reliably.
const runtimeFiles = readdirSync("runtime", { recursive: true }).filter(
  (name) => name.endsWith(".ts") && !/kernel[/\\]source/.test(name),
);
await build({
  ...common,
  entryPoints: runtimeFiles.map((name) => `runtime/${name}`),
  outbase: ".",
  outdir: "dist",
});
copyFileSync("runtime/spark/driver.py", "dist/runtime/spark/driver.py");

await build({
  ...common,
  entryPoints: {
    pigc: "compiler/cli/main.ts",
    compiler: "compiler/index.ts",
    plugin: "compiler/plugin/index.ts",
    runtime: "runtime/index.ts",
    spark: "runtime/spark/index.ts",
  },
  loader: { ".py": "text" },
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter(
    (name) => !BUNDLED.includes(name),
  ),
  // Commander is written for CommonJS, and requires only Node's own modules.
  banner: { js: "const require = process.getBuiltinModule;" },
  bundle: true,
  splitting: true,
  outdir: "dist/bundled",
});
chmodSync("dist/bundled/pigc.js", 0o755);

if (!fast) {
  execFileSync(
    process.execPath,
    [require.resolve("typescript/bin/tsc"), "--emitDeclarationOnly", "--noCheck"],
    { stdio: "inherit" },
  );
}
