import { type EmitOptions, emitModule, type Program } from "./module.js";
import { type SourceMap, sourceMapOf } from "./source-map.js";

const paths = process.getBuiltinModule("node:path");

export interface FinishOptions extends EmitOptions {
  /** Where the module will be. Its imports, its map and Prettier's settings start from there. */
  readonly output?: string;
  /** False skips Prettier, for code that nobody will read. */
  readonly format?: boolean;
}

export interface MappedCode {
  readonly code: string;
  readonly map: SourceMap;
}

/** A module as people get it: laid out, and with its source map. */
export async function finishedModule(
  program: Program,
  options: FinishOptions,
): Promise<MappedCode> {
  const extension = options.language === "javascript" ? "js" : "ts";
  const output = options.output ?? paths.join(program.folder, `${program.name}.${extension}`);
  const outputFolder = options.outputFolder ?? paths.resolve(output, "..");
  const { code: raw, quotes } = emitModule(program, { ...options, outputFolder });
  const code =
    options.format === false ? raw : await (await import("./format.js")).formatted(raw, output);
  return { code, map: sourceMapOf(code, quotes, program, outputFolder) };
}
