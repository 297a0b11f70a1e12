/** A line of an input file. */
export interface InputPlace {
  readonly file: string;
  readonly line: number;
}

/**
 * A row's place as a task knows it. A task that starts mid-file can't know its line numbers, so it
 * counts from `offset`, and the lines before that are counted only if a message needs them.
 */
export interface RowPosition extends InputPlace {
  readonly offset: number;
}

/** What went wrong, as plain data that can cross between threads. */
export interface Problem {
  /** Stable, for programs to match on. */
  readonly code: string;
  readonly message: string;
  /** What to do about it. */
  readonly hint?: string;
  /** The statement, as `file.pig:line`. */
  readonly statement?: string;
  readonly input?: InputPlace;
}

/** The error that a run rejects with. */
export class PigError extends Error implements Problem {
  override readonly name = "PigError";
  readonly code: string;
  readonly hint?: string;
  readonly statement?: string;
  readonly input?: InputPlace;

  constructor(problem: Problem, options?: ErrorOptions) {
    super(problem.message, options);
    this.code = problem.code;
    this.hint = problem.hint;
    this.statement = problem.statement;
    this.input = problem.input;
  }
}

export function abortedBy(signal: AbortSignal): PigError {
  const problem = { code: "aborted", message: "the run was stopped" };
  return new PigError(problem, { cause: signal.reason });
}

export function fail(code: string, message: string, hint?: string): never {
  throw new PigError({ code, message, hint });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT` and the like of a failed system call. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error
    ? (error as NodeJS.ErrnoException).code
    : undefined;
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof PigError)) {
    return { code: systemCode(error) ? "file-error" : "run-failed", message: messageOf(error) };
  }
  const { code, message, hint, statement, input } = error;
  return { code, message, hint, statement, input };
}

/** Adds a place to an error, unless the error already knows better. */
export function locate(error: unknown, statement?: string, input?: InputPlace): PigError {
  const problem = problemOf(error);
  return new PigError(
    { ...problem, statement: problem.statement ?? statement, input: problem.input ?? input },
    { cause: error instanceof PigError ? error.cause : error },
  );
}

/** Runs work on behalf of a statement, so that its failure names the script's line. */
export async function onBehalfOf<T>(statement: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw locate(error, statement);
  }
}

/** A value as a message shows it: quoted, on one line and not too long. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 77)}...` : value);
}

export function renderProblem(severity: "error" | "warning", problem: Problem, count = 1): string {
  const lines = [`${severity}[${problem.code}]: ${problem.message}`];
  if (problem.statement) lines.push(` --> ${problem.statement}`);
  const place = problem.input && `${problem.input.file}:${problem.input.line}`;
  if (count > 1) lines.push(`  = ${count} times${place ? `, first at ${place}` : ""}`);
  else if (place) lines.push(`  = at ${place}`);
  if (problem.hint) lines.push(`  = hint: ${problem.hint}`);
  return `${lines.join("\n")}\n`;
}
