import { fail, quote } from "../errors.js";
import type { AnyOptions } from "./types.js";

const KNOWN: Record<keyof AnyOptions, true> = {
  params: true,
  inputs: true,
  mounts: true,
  threads: true,
  memory: true,
  strict: true,
  cwd: true,
  stdout: true,
  settings: true,
  seed: true,
  onProgress: true,
  stats: true,
  signal: true,
  onWarning: true,
  engine: true,
};

/** A misspelled `inputs` or `mounts` would send the run to the script's real files. */
export function refuseUnknownOptions(options: AnyOptions): void {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(KNOWN, name));
  if (unknown === undefined) return;
  const hint = `the options are ${Object.keys(KNOWN).join(", ")}`;
  fail("bad-option", `there is no option named ${quote(unknown)}`, hint);
}
