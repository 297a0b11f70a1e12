// Compiles this folder into a module that holds its WebAssembly, so that bundlers needn't know of it.
import { readFileSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

export const target = new URL("../scan-kernel.ts", import.meta.url);

export async function kernelModule() {
  const read = (name) => [name, readFileSync(new URL(name, import.meta.url), "utf8")];
  const source = Object.fromEntries(["scan.ts", "rows.ts"].map(read));
  const options = { optimizeLevel: 3, runtime: "stub", enable: ["simd"], noAssert: true };
  const { error, stderr, binary } = await asc.compileString(source, options);
  if (error) throw new Error(stderr.toString());
  return `// Generated from kernel/ by \`npm run build:kernel\`. Do not edit.
export const SCAN_KERNEL: string =
  "${Buffer.from(binary).toString("base64")}";
`;
}

if (argv[1] === fileURLToPath(import.meta.url)) writeFileSync(target, await kernelModule());
