import type { ChildProcess } from "node:child_process";
import { fail, onBehalfOf, quote } from "../errors.js";
import type { Step } from "../execute/contracts.js";
import type { Run } from "../execute/run.js";
import { serverOf } from "../files/paths.js";

/** Where commands run: the script's current folder, unless that is on a server. */
export function commandFolder({ locations }: Run): string {
  const folder = locations.resolve("");
  return serverOf(folder) ? locations.startFolder : folder;
}

/** Resolves when a process has ended, with how it failed if it did. */
export function failureOf(child: ChildProcess): Promise<string | null> {
  return new Promise((resolve) => {
    child.on("error", (error) => {
      child.stdout?.destroy();
      resolve(`couldn't start: ${error.message}`);
    });
    child.on("close", (status, signal) => {
      if (signal) resolve(`was ended by ${signal}`);
      else resolve(status === 0 ? null : `failed with status ${status}`);
    });
  });
}

async function runShell(command: string, values: string[], run: Run): Promise<void> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn("sh", ["-c", command, "sh", ...values], {
    cwd: commandFolder(run),
    stdio: ["ignore", "pipe", "inherit"],
    signal: run.signal,
  });
  const ended = failureOf(child);
  for await (const bytes of child.stdout) await run.print(bytes as Buffer);
  const failure = await ended;
  if (failure) fail("command-failed", `the command ${quote(command)} ${failure}`);
}

/** The `sh` command. The values reach the shell as `$1`, `$2` and so on, and never as its code. */
export function shell(statement: string, command: string, ...values: string[]): Step {
  return {
    command: { statement, name: "sh", paths: [] },
    perform: (run) => onBehalfOf(statement, () => runShell(command, values, run)),
  };
}
