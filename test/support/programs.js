// Some features run other programs. Their tests are skipped, with the reason, where one is missing.
import { spawnSync } from "node:child_process";

/** Call it with a test's context. `.ci/run` lets no test be skipped in this way. */
export function needs(program, { skip }) {
  if (!spawnSync(program, ["--version"]).error) return;
  if (process.env.PIGC_SKIP_NONE) throw new Error(`${program} isn't installed`);
  skip(`${program} isn't installed`);
}
