// The files that a compiled script becomes.
import { finishedModule } from "./finish.js";
import { emitDeclarations, type Program } from "./module.js";
import { compiledForFile } from "./user-modules.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

export interface OutputFile {
  readonly path: string;
  readonly text: string;
}

export interface FileOptions {
  readonly bundle?: boolean;
  readonly allCodecs?: boolean;
  readonly engine?: string;
  readonly sourceMap?: boolean;
}

/** Where TypeScript looks for the types of `etl.pig`. */
export function declarationsBeside(script: string): string {
  return script.replace(/(\.pig)?$/, ".d.pig.ts");
}

export async function declarationFile(program: Program, path: string): Promise<OutputFile> {
  const { formatted } = await import("./format.js");
  return { path, text: await formatted(emitDeclarations(program), path) };
}

/** The path's extension chooses the language. */
export async function moduleFiles(
  program: Program,
  path: string,
  { bundle, allCodecs, engine, sourceMap }: FileOptions,
): Promise<OutputFile[]> {
  const language = path.endsWith("ts") ? "typescript" : "javascript";
  const companions: OutputFile[] = [];
  const importPath = (file: string) => {
    const name = `${paths.parse(path).name}.${paths.parse(file).name}${paths.extname(path)}`;
    const isTaken = companions.some((other) => paths.basename(other.path) === name);
    const companion = paths.join(path, "..", isTaken ? `${companions.length}.${name}` : name);
    companions.push({ path: companion, text: compiledForFile(file) });
    return `./${paths.basename(companion)}`;
  };
  const { code, map } = bundle
    ? await (
        await import("./bundle.js")
      ).bundleCommand(program, path, { sourceMap, allCodecs, spark: engine === "spark" })
    : await finishedModule(program, {
        language,
        allCodecs,
        output: path,
        importPath: language === "javascript" ? importPath : undefined,
      });
  const link = `//# sourceMappingURL=${encodeURIComponent(paths.basename(path))}.map\n`;
  const files = [{ path, text: sourceMap ? code + link : code }, ...companions];
  if (sourceMap) files.push({ path: `${path}.map`, text: `${JSON.stringify(map)}\n` });
  if (language === "javascript" && !bundle)
    files.push(await declarationFile(program, path.replace(/\.(m?)js$/, ".d.$1ts")));
  return files;
}

/** Line ends don't count, since Git may have changed them. */
export function isCurrent({ path, text }: OutputFile): boolean {
  const unix = (lines: string) => lines.replaceAll("\r\n", "\n");
  return fs.existsSync(path) && unix(fs.readFileSync(path, "utf8")) === unix(text);
}

/** A file that is current is left alone, so that nothing which watches it starts again. */
export function writeIfChanged(file: OutputFile): void {
  if (isCurrent(file)) return;
  fs.mkdirSync(paths.dirname(file.path), { recursive: true });
  fs.writeFileSync(file.path, file.text);
}
