// The lines of earlier sessions, for the arrow keys. A history that can't be kept is no reason to stop.
import { withoutCredentials } from "../diagnostics/credentials.js";

const fs = process.getBuiltinModule("node:fs");

export const HISTORY_LINES = 1000;

function historyFile(): string {
  const { homedir } = process.getBuiltinModule("node:os");
  return process.getBuiltinModule("node:path").join(homedir(), ".pigc_history");
}

/** The latest first. */
export function readHistory(): string[] {
  try {
    return fs
      .readFileSync(historyFile(), "utf8")
      .split("\n")
      .filter(Boolean)
      .slice(-HISTORY_LINES)
      .reverse();
  } catch {
    return [];
  }
}

export function addToHistory(line: string): void {
  try {
    if (line.trim() !== "")
      fs.appendFileSync(historyFile(), `${withoutCredentials(line)}\n`, { mode: 0o600 });
  } catch {
    // The arrow keys still have it until this session ends.
  }
}
