// The grunt> shell: reads statements from a terminal or a pipe, and runs each as soon as it is whole.
import { PigError } from "../../runtime/errors.js";
import { EXIT, reportFailure, runInterruptibly } from "../../runtime/execute/main.js";
import type { RunOptions } from "../../runtime/index.js";
import type { PlanOptions } from "../compile.js";
import { printDiagnostics } from "../diagnostics/print.js";
import { complete } from "./completion.js";
import { addToHistory, HISTORY_LINES, readHistory } from "./history.js";
import { isComplete, lastStatement } from "./input.js";
import { Session } from "./session.js";

const readline = process.getBuiltinModule("node:readline");

class Shell {
  private readonly session: Session;
  private readonly reader;
  /** The lines of a statement that isn't whole yet. */
  private pending: string[] = [];
  private linesRead = 0;
  /** More than have been read, after a paste or while a job runs. */
  private linesEntered = 0;
  private linesDropped = 0;
  private job?: AbortController;
  private isClosed = false;

  constructor(
    options: PlanOptions,
    private readonly runOptions: RunOptions,
    private readonly isInteractive: boolean,
  ) {
    // Whoever sees an error can try again. From a pipe, what follows must not get the alias's old rows.
    this.session = new Session({ ...options, keepsAliases: isInteractive });
    this.reader = readline.createInterface({
      input: process.stdin,
      crlfDelay: Infinity,
      ...(isInteractive && {
        output: process.stdout.isTTY ? process.stdout : process.stderr,
        history: readHistory(),
        historySize: HISTORY_LINES,
        completer: (line: string) => complete(this.pending.join("") + line, this.session.outline),
      }),
    });
    this.reader
      .on("SIGINT", () => this.interrupt())
      .on("line", () => this.linesEntered++)
      .on("close", () => (this.isClosed = true));
  }

  async run(signal: AbortSignal): Promise<void> {
    signal.addEventListener("abort", () => (this.job?.abort(), this.reader.close()));
    this.prompt();
    for await (const line of this.reader) {
      if (signal.aborted) return;
      if (this.isInteractive) addToHistory(line);
      if (++this.linesRead > this.linesDropped) this.pending.push(`${line}\n`);
      if (isComplete(this.pending) && (await this.enter()) === "quit") return this.reader.close();
      this.prompt();
    }
    if (this.isInteractive) process.stderr.write("\n");
    else if (!signal.aborted) await this.enter();
  }

  private prompt(): void {
    if (!this.isInteractive || this.isClosed || this.linesEntered > this.linesRead) return;
    this.reader.setPrompt(this.pending.length > 0 ? ">> " : "grunt> ");
    this.reader.prompt(true);
  }

  /** Stops the running job and drops the lines that wait for it, or else drops what has been typed. */
  private interrupt(): void {
    this.linesDropped = this.linesEntered;
    if (this.job) return this.job.abort();
    this.pending = [];
    for (const name of ["e", "u"]) this.reader.write(null, { ctrl: true, name });
    process.stderr.write("^C\n");
    this.prompt();
  }

  private async enter(): Promise<"quit" | undefined> {
    const lines = this.pending.splice(0);
    const text = lines.join("");
    const { signal } = (this.job = new AbortController());
    const { steps, diagnostics } = await this.session.check(text, this.linesRead - lines.length);
    printDiagnostics(diagnostics);
    try {
      await this.session.perform(steps, { ...this.runOptions, signal });
    } catch (error) {
      if (!(error instanceof PigError)) throw error;
      if (reportFailure(error) === 0) return "quit";
      process.exitCode = EXIT.failedRun;
    } finally {
      this.job = undefined;
    }
    const last = lastStatement(text);
    if (last === "clear" && this.isInteractive) console.clear();
    return last === "quit" || last === "\\q" ? "quit" : undefined;
  }
}

/** From a pipe, the exit code tells whether a statement failed. */
export async function openShell(options: PlanOptions, runOptions: RunOptions): Promise<void> {
  const isInteractive = process.stdin.isTTY === true;
  await runInterruptibly((signal) => new Shell(options, runOptions, isInteractive).run(signal));
  if (isInteractive) process.exitCode = 0;
  // After `quit`, a pipe that is still open would keep the process alive.
  process.stdin.destroy();
}
