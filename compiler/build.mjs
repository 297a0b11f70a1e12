// Builds dist/. `--fast` leaves out the type declarations, which take most of the time.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const require = createRequire(import.meta.url);
const { dependencies, peerDependencies } = require("../package.json");
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** Every start needs these, and they load many times faster from one file than from hundreds. */
const BUNDLED = ["@jridgewell/gen-mapping", "chevrotain", "commander", "fastest-levenshtein"];

/** An `import` of one of Node's modules would load all that its getters lead to, such as streams. */
const builtinsAsTheyAre = {
  name: "builtins",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: "builtin" }));
    onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      // Commander imports child_process, and never uses it for us.
      contents:
        path === "node:child_process"
          ? `export default { get spawn() { return process.getBuiltinModule("${path}").spawn; } };`
          : `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

const common = { platform: "node", target: "node26", format: "esm", logLevel: "warning" };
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

const { outputFiles } = await build({
  ...common,
  entryPoints: {
    pigc: "compiler/cli/start.ts",
    compiler: "compiler/index.ts",
    plugin: "compiler/plugin/index.ts",
    runtime: "runtime/index.ts",
    spark: "runtime/spark/index.ts",
  },
  loader: { ".py": "text" },
  external: Object.keys({ ...dependencies, ...peerDependencies }).filter(
    (name) => !BUNDLED.includes(name),
  ),
  plugins: [builtinsAsTheyAre],
  bundle: true,
  splitting: true,
  outdir: "dist/bundled",
  write: false,
});
mkdirSync("dist/bundled");
for (const { path, text } of outputFiles) {
  // esbuild makes a `var` of every `const` and class, which V8 would then load anew at each use.
  const ofRuntime = /^\/\/ runtime\/[^]*?(?=^\/\/ (?!runtime\/)|$(?![^]))/gm;
  const constants = /^var (?=[A-Z]\w* = )/gm;
  writeFileSync(
    path,
    text.replace(ofRuntime, (code) => code.replace(constants, "const ")),
  );
}
chmodSync("dist/bundled/pigc.js", 0o755);

if (!fast) {
  execFileSync(
    process.execPath,
    [
      join(require.resolve("@typescript/native/package.json"), "../bin/tsc"),
      "--emitDeclarationOnly",
      "--noCheck",
    ],
    { stdio: "inherit" },
  );
}
