// Runs a module without writing it to a file.
import type { GivenParams, None, RunFunction } from "../../runtime/index.js";
import { emitModule, type Program } from "./module.js";
import { compiledForMemory } from "./user-modules.js";

function dataUrl(code: string): string {
  return `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`;
}

/** A module for `importModule` is compiled with these. It can import only by absolute URL. */
export function inMemory(runtime: string) {
  return {
    language: "javascript",
    format: false,
    runtime,
    linkAll: true,
    importPath: (file: string) => dataUrl(compiledForMemory(file, runtime)),
    workerUrl: "import.meta.url",
  } as const;
}

interface Module {
  readonly run: RunFunction<GivenParams, None>;
}

export async function importModule(code: string): Promise<Module> {
  return (await import(dataUrl(code))) as Module;
}

/** For the commands, whose bundled files have the runtime beside them. */
export function importProgram(program: Program): Promise<Module> {
  const runtime = new URL("runtime.js", import.meta.url).href;
  return importModule(emitModule(program, inMemory(runtime)).code);
}
