// Compiles source/ into a module that holds its WebAssembly, so that bundlers needn't know of it.
import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";
import { format, resolveConfig } from "prettier";

export const target = new URL("binaries.ts", import.meta.url);

/** The files of each kernel. A bundle holds only the kernels that its script needs. */
const KERNELS = {
  Text: ["bytes", "numbers", "scan", "columns"],
  Search: ["search"],
  Rows: ["rows"],
  Table: ["keys", "table", "counts", "partitions", "sort"],
  Folds: ["folds", "texts"],
  Join: ["join"],
  Ranges: ["ranges"],
  Strings: ["strings"],
};
/** The kernels share one memory, and each has this much at its start for its own data. */
const DATA_BYTES = 16 * 1024;

/** A decorator stands in a comment, because Prettier and ESLint know none on functions. */
function sourceOf(name) {
  const source = readFileSync(new URL(`source/${name}.ts`, import.meta.url), "utf8");
  return source.replace(/(@inline|@external\(.*\))\s+\*\//g, "*/ $1");
}

/** An export is a function at the start of a line. Those marked `@inline` are for other files. */
function signaturesOf(name) {
  const exported = /(?<!@inline\n)^export function (\w+)\(([^)]*)\): (\w+)/gm;
  return Array.from(sourceOf(name).matchAll(exported), ([, name, parameters, result]) => ({
    name,
    type: `: (${parameters.replace(/: (\w+)/g, (_, type) => (type === "externref" ? ": string" : ": number"))}) => ${result === "void" ? result : "number"}`,
  }));
}

async function compiled(kernel, files, index) {
  const exports = files.map(
    (file) => `export { ${signaturesOf(file).map(({ name }) => name)} } from "./${file}";`,
  );
  let binary;
  const { error, stderr } = await asc.main(
    `entry.ts --outFile out --optimizeLevel 3 --shrinkLevel 2 --converge --noAssert --runtime stub
     --enable simd,threads,reference-types --importMemory --noExportMemory --sharedMemory --zeroFilledMemory
     --disableWarning 201 --maximumMemory 32768 --memoryBase ${(index + 1) * DATA_BYTES}`.split(
      /\s+/,
    ),
    {
      readFile: (file) =>
        file === "entry.ts"
          ? exports.join("\n")
          : /^\w+\.ts$/.test(file)
            ? sourceOf(file.slice(0, -3))
            : null,
      writeFile: (_, bytes) => void (binary = bytes),
    },
  );
  if (error) throw new Error(stderr.toString());
  const methods = files.flatMap(signaturesOf).map(({ name, type }) => `readonly ${name}${type};`);
  return `
export interface ${kernel}Kernel {\n${methods.join("\n")}}

export const ${kernel.toUpperCase()}_KERNEL: Binary<${kernel}Kernel> = "${Buffer.from(binary).toString("base64")}";
`;
}

export async function kernelModule() {
  let code = `// Generated from source/ by \`npm run build:kernel\`. Do not edit.

/** WebAssembly in base 64, and the type of its exports. */
export type Binary<Exports> = string & { readonly exports?: Exports };
`;
  for (const [index, [kernel, files]] of Object.entries(KERNELS).entries())
    code += await compiled(kernel, files, index);
  return format(code, { ...(await resolveConfig(target)), parser: "typescript" });
}

if (argv[1] === fileURLToPath(import.meta.url)) writeFileSync(target, await kernelModule());
