// A module and the parts of the runtime that it uses, as one file.
import { build, type BuildFailure, type BuildOptions } from "esbuild";
import { fail } from "../../runtime/errors.js";
import { HEADER } from "../../runtime/execute/own-file.js";
import { finishedModule, type FinishOptions } from "./finish.js";
import type { Program } from "./module.js";
import { runtimeFile } from "../runtime-files.js";
import type { SourceMap } from "./source-map.js";
import { portablePath } from "./user-imports.js";
import { FOR_NODE } from "./user-modules.js";

const paths = process.getBuiltinModule("node:path");

/** Libraries written for CommonJS need a `require`, mostly for Node's own modules. */
function requireFrom(base: string): string {
  return `const require = (name) => process.getBuiltinModule(name) ?? process.getBuiltinModule("node:module").createRequire(${base})(name);`;
}

async function bundled(program: Program, emit: FinishOptions, options: BuildOptions) {
  const { code, map } = await finishedModule(program, {
    language: "javascript",
    format: false,
    workerUrl: "import.meta.url",
    ...emit,
  });
  const mapUrl = `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString("base64")}`;
  const contents = `${code}//# sourceMappingURL=${mapUrl}\n`;
  try {
    return await build({
      stdin: { contents, resolveDir: program.folder, sourcefile: `${program.name}.js` },
      alias: {
        "pigc/runtime": runtimeFile("index.js"),
        "pigc/spark": runtimeFile("spark/index.js"),
      },
      loader: { ".py": "text" },
      absWorkingDir: program.folder,
      ...FOR_NODE,
      ...options,
      write: false,
      metafile: true,
    });
  } catch (error) {
    const [first] = (error as Partial<BuildFailure>).errors ?? [];
    if (!first) throw error;
    const place = first.location ? ` (${first.location.file}:${first.location.line})` : "";
    return fail("bundle-failed", `${program.name} can't be bundled: ${first.text}${place}`);
  }
}

/** Names a file of pigc or of a library so that it doesn't show where they are installed. */
function installedName(file: string): string | undefined {
  const ours = portablePath(runtimeFile(".."), file);
  if (ours.startsWith("runtime/")) return ours.replace("runtime/", "pigc/");
  return /.*\bnode_modules\/(.*)/.exec(file.replaceAll(paths.sep, "/"))?.[1];
}

const OF_RUNTIME = /^\/\/ pigc\/[^]*?(?=^\/\/ (?!pigc\/))/gm;

/**
 * Drops comments, blank lines, an unused `require` and the runtime's needless semicolons, and indents
 * with tabs. No string may span lines.
 */
function tidied(code: string): string {
  return code
    .replace(OF_RUNTIME, (part) => part.replace(/(?<=\S);(?=\n *[\w}])|\/\* @__PURE__ \*\/ /g, ""))
    .replace(/(?<=\n) *(\/\/.*|\/\*\*(?:(?!\*\/)[^])*\*\/)\n/g, "")
    .replace(/^const require = .*(?![^]*\brequire\b)/m, "")
    .replace(/\n\n+/g, "\n")
    .replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2));
}

/**
 * Puts the code in a function, without moving a line. Only there does V8 treat a `var` that is never
 * assigned to as a constant, and esbuild makes one of every `const` and class.
 */
function inFunction(code: string): string {
  if (/^(import|export)\b(?!\()/m.test(code)) return code;
  const start = /^.*(\nconst require = .*)?\n/.exec(code)?.[0] ?? "";
  return `${start}await (async function () { ${code.slice(start.length)}})();\n`;
}

/** One file that is a command. Its map's paths start at the output's folder. */
export async function bundleCommand(
  program: Program,
  output: string,
  { sourceMap, ...emit }: FinishOptions & { readonly sourceMap?: boolean },
) {
  const outfile = paths.resolve(output);
  const banner = { js: `${HEADER}. Do not edit.\n${requireFrom("import.meta.url")}` };
  const { outputFiles, metafile } = await bundled(
    program,
    { ...emit, isCommand: true },
    { banner, outfile, sourcemap: "external", supported: { "template-literal": false } },
  );
  const [mapFile, codeFile] = outputFiles;
  const renamed = (path: string, from: string) => installedName(paths.resolve(from, path)) ?? path;
  // esbuild names each file in a comment, and in the wrapper of one that it loads late.
  const code = codeFile.text.replace(/(?<=^\/\/ ).+$|(?<=^ +(?:async )?")[^"]+(?="\()/gm, (path) =>
    Object.hasOwn(metafile.inputs, path) ? renamed(path, program.folder) : path,
  );
  const map = JSON.parse(mapFile.text) as SourceMap;
  const sources = map.sources.map((path) => renamed(path, paths.dirname(outfile)));
  return { code: inFunction(sourceMap ? code : tidied(code)), map: { ...map, sources } };
}

/** A URL that holds all that a worker needs, so that it works wherever a bundler puts the module. */
export async function bundleWorker(program: Program): Promise<string> {
  // Such a URL can't import a package, so what is left outside is required from the application.
  const application = 'process.getBuiltinModule("node:worker_threads").workerData.application';
  const { outputFiles } = await bundled(
    program,
    {},
    {
      banner: { js: requireFrom(application) },
      minify: true,
      supported: { "dynamic-import": false },
    },
  );
  return `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`;
}
