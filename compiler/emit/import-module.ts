// Runs a module without writing it to a file.
import type { GivenParams, None, RunFunction } from "../../runtime/index.js";
import { emitModule, type Program } from "./module.js";
import { compiledForMemory } from "./user-modules.js";

function dataUrl(code: string): string {
  return `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`;
}

interface Module {
  readonly run: RunFunction<GivenParams, None>;
}

/** For the commands, whose bundled files have the runtime beside them. */
export async function importProgram(program: Program): Promise<Module> {
  const runtime = new URL("runtime.js", import.meta.url).href;
  // Such a module can import only by absolute URL.
  const { code } = emitModule(program, {
    language: "javascript",
    runtime,
    linkAll: true,
    importPath: (file) => dataUrl(compiledForMemory(file, runtime)),
    workerUrl: "import.meta.url",
  });
  return (await import(dataUrl(code))) as Module;
}
