// How a module names the files that hold its script's own functions.
const paths = process.getBuiltinModule("node:path");

export interface ImportOptions {
  /** Where the module will be. The default is the script's folder. */
  readonly outputFolder?: string;
  /** Gives the specifier for a file of functions, from its absolute path, in place of a relative one. */
  readonly importPath?: (file: string) => string;
}

/** A relative path that is the same on every system. */
export function portablePath(folder: string, file: string): string {
  return paths.relative(folder, file).replaceAll(paths.sep, "/");
}

export function importPathOf(
  file: string,
  scriptFolder: string,
  isTyped: boolean,
  { outputFolder = scriptFolder, importPath }: ImportOptions,
): string {
  if (importPath) return importPath(file);
  const relative = portablePath(outputFolder, file);
  // TypeScript wants the name that the file will have once it is compiled.
  const name = isTyped ? relative.replace(/\.([cm]?)ts$/, ".$1js") : relative;
  return name.startsWith("../") ? name : `./${name}`;
}
