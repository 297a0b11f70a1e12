// Runs of the command that a test watches and interrupts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { COMMAND } from "./scripts.js";

/** Starts a script. One that loads /dev/stdin runs for as long as the test keeps `stdin` open. */
export function startScript(source, cwd, { args = [], env = {} } = {}) {
  const options = { cwd, env: { ...process.env, ...env } };
  const child = spawn(process.execPath, [COMMAND, "run", ...args, "-e", source], options);
  onTestFinished(() => child.kill("SIGKILL"));
  // A run that fails stops reading.
  child.stdin.on("error", () => undefined);
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(
    ([[status, signal], stderr]) => ({ status, signal, stderr }),
  );
  return { child, ended };
}

/** Resolves once the run has taken nearly all of the text, which must be more than a pipe holds. */
export function feed({ child }, input) {
  return new Promise((resolve) => child.stdin.write(input, resolve));
}

export const numberedLines = (count, prefix = "") =>
  Array.from({ length: count }, (_, i) => `${prefix}${i}\n`).join("");
