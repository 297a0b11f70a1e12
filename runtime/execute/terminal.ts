// What a command shows of a run on standard error: a progress bar, and statistics.
import type { Progress, Stats } from "./monitor.js";
import type { Printer, Report, RunOptions } from "./options.js";

/** Lines with their columns aligned. Numbers go to the right. */
export function aligned(rows: readonly (readonly string[])[], firstNumber = Infinity): string {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row.at(i)?.length ?? 0)));
  const pad = (cell: string, i: number) => cell[i < firstNumber ? "padEnd" : "padStart"](widths[i]);
  return rows.map((row) => `${row.map(pad).join("  ").trimEnd()}\n`).join("");
}

function printStats({ statements, stages }: Stats): void {
  const count = (rows: number) => rows.toLocaleString("en-US");
  const rows = [["statement", "", "rows in", "rows out"]];
  for (const { statement, title, rowsIn, rowsOut } of statements)
    rows.push([statement, title, rowsIn.map(count).join(" + "), count(rowsOut)]);
  rows.push([rows[1] ? "" : "(compile with --stats)"], ["stage", "", "seconds", "bytes spilled"]);
  for (const { stage, seconds, spilledBytes } of stages)
    rows.push([stage, "", seconds.toFixed(2), count(spilledBytes)]);
  process.stderr.write(aligned(rows, 2));
}

/** Runs a job with a progress bar, which appears after a second without output, and its statistics. */
export async function runOnTerminal(
  run: (options: RunOptions) => Promise<Report>,
  options: RunOptions,
): Promise<Report> {
  let [quietSince, shown] = [Date.now(), ""];
  const show = (line: string) => {
    if (line !== shown) process.stderr.write(`\r${(shown = line)}\x1b[K`);
  };
  const onProgress = ({ stage, number, stages, fraction }: Progress) => {
    // Between stages the line is left clear, for commands, warnings and errors.
    if (fraction % 1 === 0 || Date.now() - quietSince < 1000 || !process.stderr.isTTY)
      return show("");
    const line = `${"█".repeat(fraction * 24).padEnd(24, "░")} ${Math.floor(fraction * 100)}%  stage ${number}/${stages}  ${stage}`;
    show(line.slice(0, process.stderr.columns - 1));
  };
  const write: Printer["write"] = (bytes, done) => {
    show("");
    quietSince = Date.now();
    process.stdout.write(bytes, done);
  };
  const report = await run({ ...options, onProgress, stdout: { write } });
  if (report.stats) printStats(report.stats);
  return report;
}
