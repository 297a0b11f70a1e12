// Runs a module without writing it to a file.
import type { GivenParams, None, RunFunction } from "../../runtime/index.js";

/** A module for `importModule` is compiled with these. It can import only by absolute URL. */
export function inMemory(runtime: string) {
  return {
    language: "javascript",
    format: false,
    runtime,
    linkAll: true,
    workerUrl: "import.meta.url",
  } as const;
}

interface Module {
  readonly run: RunFunction<GivenParams, None>;
}

export async function importModule(code: string): Promise<Module> {
  return (await import(
    `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`
  )) as Module;
}
