// Node strips types, but runs no enums or parameter properties, and none of it inside node_modules. So a
// module in JavaScript gets its script's files of functions compiled.
import type * as Esbuild from "esbuild";
import { fail } from "../../runtime/errors.js";
import { HEADER } from "../../runtime/execute/own-file.js";

const paths = process.getBuiltinModule("node:path");
const { pathToFileURL } = process.getBuiltinModule("node:url");

export const FOR_NODE = {
  bundle: true,
  platform: "node",
  target: "node26",
  format: "esm",
  logLevel: "silent",
} as const;

function refuseBuild(error: unknown): never {
  const first = (error as Partial<Esbuild.BuildFailure>).errors?.at(0);
  if (!first?.location) throw error;
  const { file, line } = first.location;
  return fail(
    "bad-function-file",
    `${paths.basename(file)}:${line} can't be compiled: ${first.text}`,
  );
}

/** A file and the files that it imports, as one module. */
function compiled(file: string, options: Esbuild.BuildOptions): string {
  const load = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  try {
    const { outputFiles } = (load("esbuild") as typeof Esbuild).buildSync({
      entryPoints: [file],
      absWorkingDir: paths.dirname(file),
      ...FOR_NODE,
      ...options,
      write: false,
    });
    return outputFiles[0].text;
  } catch (error) {
    return refuseBuild(error);
  }
}

/** For a module that is written to a file, and so can import packages itself. */
export function compiledForFile(file: string): string {
  const header = `${HEADER} from ${paths.basename(file).replace(/[^\w.-]/g, "_")}. Do not edit.`;
  return compiled(file, { packages: "external", banner: { js: header } });
}

/** For a module in memory. It holds its packages, and a source map for the lines of its errors. */
export function compiledForMemory(file: string, runtime: string): string {
  const url = JSON.stringify(pathToFileURL(file).href);
  return compiled(file, {
    alias: { "pigc/runtime": runtime },
    external: [runtime],
    define: { "import.meta.url": url, "import.meta.dirname": JSON.stringify(paths.dirname(file)) },
    banner: {
      js: `const require = process.getBuiltinModule("node:module").createRequire(${url});`,
    },
    sourcemap: "inline",
    sourcesContent: false,
  });
}
