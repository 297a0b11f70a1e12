// Runs scripts in scratch folders: in this process by compiling and importing, or through the command.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { compile, renderDiagnostic } from "pigc";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COMMAND = path.join(ROOT, "dist/bundled/pigc.js");
const RUNTIME_URL = pathToFileURL(path.join(ROOT, "dist/bundled/runtime.js")).href;
/** Arguments for `node` that make it say whether worker threads did any of the work. */
export const WATCH_THREADS = ["--import", new URL("threads.js", import.meta.url).href];

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
}

/** A folder with the files, which is removed when the test ends. */
export function scratchFolder(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "pigc-test-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

/** Lets the modules in a folder import pigc, as if it were installed there. */
export function linkPigc(folder) {
  fs.mkdirSync(path.join(folder, "node_modules"));
  fs.symlinkSync(ROOT, path.join(folder, "node_modules/pigc"), "junction");
}

export const lines = (text) => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

/** The part files of a folder, joined in name order. */
export function storedText(folder) {
  const parts = fs.readdirSync(folder).filter((name) => name.startsWith("part-"));
  return parts
    .sort()
    .map((name) => fs.readFileSync(path.join(folder, name), "utf8"))
    .join("");
}

/** A file of functions may use more of TypeScript than Node can strip. */
function withoutTypes(file) {
  const { transformSync } = createRequire(import.meta.url)("esbuild");
  fs.writeFileSync(`${file}.mjs`, transformSync(fs.readFileSync(file), { loader: "ts" }).code);
  return pathToFileURL(`${file}.mjs`).href;
}

let modulesWritten = 0;

/** Compiles a script and imports its module. A script with errors throws them, as the command prints them. */
export async function importScript(source, folder, options = {}) {
  const { code, diagnostics } = await compile("script.pig", {
    source,
    cwd: folder,
    language: "javascript",
    format: false,
    runtime: RUNTIME_URL,
    importPath: withoutTypes,
    ...options,
  });
  if (code === null) {
    throw Object.assign(new Error(diagnostics.map(renderDiagnostic).join("\n")), { diagnostics });
  }
  const file = path.join(folder, `.${modulesWritten++}.pigc.mjs`);
  fs.writeFileSync(file, code);
  return { module: await import(pathToFileURL(file).href), diagnostics };
}

/**
 * Compiles and runs a script beside some files. `compile` holds options for the compiler, and all
 * others are the run's. It resolves to what was printed, also as `rows`, and to the run's report.
 */
export async function runScript(
  source,
  files = {},
  { compile, folder = scratchFolder(), ...options } = {},
) {
  writeFiles(folder, files);
  const { module, diagnostics } = await importScript(source, folder, {
    strict: options.strict,
    ...compile,
  });
  const chunks = [];
  const stdout = { write: (bytes, done) => (chunks.push(Buffer.from(bytes)), done()) };
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning);
  const { outputs } = await module.run({ cwd: folder, stdout, onWarning, ...options });
  const printed = Buffer.concat(chunks).toString();
  const stored = (name) => storedText(path.join(folder, name));
  return { stdout: printed, rows: lines(printed), outputs, warnings, diagnostics, folder, stored };
}

/** Runs `node` with some arguments. */
export function node(args, cwd, options = {}) {
  return spawnSync(process.execPath, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 28,
    ...options,
  });
}

export function pigc(args, cwd, options) {
  return node([COMMAND, ...args], cwd, options);
}
