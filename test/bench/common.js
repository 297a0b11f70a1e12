// What the benchmarks share.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { writeInputs } from "./inputs.js";

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));
export const COMMAND = here("../../dist/bundled/pigc.js");
export const home = path.join(os.tmpdir(), "pigc-benchmark");

export const textOption = (value) => ({ type: "string", default: value });

/** Runs Node, after removing what an earlier run wrote. */
export function timed(args, { cwd, output } = {}) {
  if (output) fs.rmSync(output, { recursive: true, force: true });
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr.trim().split("\n", 2).join(" "));
  return { seconds: (performance.now() - start) / 1000, stdout };
}

/** The folder of the inputs, which are written on first use. */
export function inputFolder({ scale, seed }) {
  const data = path.join(home, `data-${seed}-${scale}`);
  if (!fs.existsSync(data)) {
    writeInputs(`${data}.partial`, { scale: Number(scale), seed: Number(seed) });
    fs.renameSync(`${data}.partial`, data);
  }
  return data;
}

/** The count and a hash of a folder's rows, with decimals cut to 9 digits. */
export function digest(folder, ordered) {
  // The nudge moves exact ties off the rounding boundary, where the order of a sum would decide them.
  const rounded = (decimal) => Number((decimal * (1 + 3.3e-11)).toPrecision(9));
  const parts = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => path.basename(name).startsWith("part-"));
  let [count, total] = [0, 0];
  for (const part of parts.sort()) {
    const bytes = fs.readFileSync(path.join(folder, part));
    for (let at = 0, end; at < bytes.length; at = end, count++) {
      end = bytes.indexOf(10, at) + 1;
      const row = bytes.toString("latin1", at, end).replace(/\d+\.\d+(E-?\d+)?/g, rounded);
      let hash = ordered ? count : 0;
      for (let i = 0; i < row.length; i++) hash = Math.imul(hash ^ row.charCodeAt(i), 0x01000193);
      total = (total + hash) | 0;
    }
  }
  return `${count} rows, hash ${total}`;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
