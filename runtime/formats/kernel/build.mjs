// Compiles this folder into a module that holds its WebAssembly, so that bundlers needn't know of it.
import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

export const target = new URL("../scan-kernel.ts", import.meta.url);

async function constant(name, file) {
  const source = readFileSync(new URL(file, import.meta.url), "utf8");
  const options = { optimizeLevel: 3, runtime: "stub", enable: ["simd"], noAssert: true };
  const { error, stderr, binary } = await asc.compileString(source, {
    ...options,
    importMemory: true,
  });
  if (error) throw new Error(stderr.toString());
  return `export const ${name}: string =\n  "${Buffer.from(binary).toString("base64")}";\n`;
}

export async function kernelModule() {
  return [
    "// Generated from kernel/ by `npm run build:kernel`. Do not edit.\n",
    await constant("SCAN_KERNEL", "scan.ts"),
    await constant("ROWS_KERNEL", "rows.ts"),
  ].join("");
}

if (argv[1] === fileURLToPath(import.meta.url)) writeFileSync(target, await kernelModule());
