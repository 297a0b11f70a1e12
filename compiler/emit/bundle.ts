import { build } from "esbuild";
import { HEADER } from "../../runtime/execute/own-file.js";
import { runtimeFile } from "./runtime-files.js";

/** A module for a bundle is compiled with these. */
export const FOR_BUNDLING = {
  language: "javascript",
  isCommand: true,
  workerUrl: "import.meta.url",
} as const;

/** Libraries written for CommonJS need a `require` for Node's own modules. */
const REQUIRE =
  'const require = (name) => process.getBuiltinModule(name) ?? process.getBuiltinModule("node:module").createRequire(import.meta.url)(name);';

/** One file that is a command, with the module and the parts of the runtime that it uses. */
export async function bundle(contents: string, folder: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: folder, sourcefile: "job.js" },
    alias: { "pigc/runtime": runtimeFile("index.js") },
    // The paths in the bundle's comments are then the same on every machine.
    absWorkingDir: runtimeFile(".."),
    banner: { js: `${HEADER}. Do not edit.\n${REQUIRE}` },
    bundle: true,
    platform: "node",
    target: "node20.19",
    format: "esm",
    write: false,
    logLevel: "silent",
  });
  return outputFiles[0].text;
}
