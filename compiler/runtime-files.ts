const { createRequire } = process.getBuiltinModule("node:module");
const paths = process.getBuiltinModule("node:path");

/** A file of the built runtime, in the form with one file for each source, which bundlers prune best. */
export function runtimeFile(name: string): string {
  return paths.join(
    createRequire(import.meta.url).resolve("pigc/package.json"),
    "../dist/runtime",
    name,
  );
}
