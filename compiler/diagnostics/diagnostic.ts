import { withoutCredentials } from "./credentials.js";
import { type Code, type Message, MESSAGES } from "./messages.js";
import { lineAndColumn, lineText, type Span } from "./span.js";

export interface Place {
  readonly file: string;
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
  /** How many characters of the line are meant. */
  readonly length: number;
  readonly sourceLine: string;
}

/** Something to tell the script's author, as plain data. */
export interface Diagnostic extends Message {
  readonly severity: "error" | "warning";
  readonly code: Code;
  readonly place: Place | null;
  /** The macro calls that led to the place, innermost first. */
  readonly calls: readonly (Place & { readonly macro: string })[];
}

function placeOf({ file, start, end }: Span): Place {
  const { line, column } = lineAndColumn(file, start);
  const sourceLine = withoutCredentials(lineText(file, line));
  const length = Math.max(1, Math.min(end - start, sourceLine.length - column + 1));
  return { file: file.path, line, column, length, sourceLine };
}

function covers(outer: Place | null, inner: Place | null): boolean {
  if (!outer || outer.file !== inner?.file || outer.line !== inner.line) return false;
  return inner.column > outer.column && inner.column < outer.column + outer.length;
}

type Facts<C extends Code> = Parameters<(typeof MESSAGES)[C]>;

function diagnose<C extends Code>(
  severity: Diagnostic["severity"],
  code: C,
  span: Span | null,
  facts: Facts<C>,
): Diagnostic {
  const calls = [];
  for (let call = span?.call; call; call = call.span.call) {
    calls.push({ macro: call.macro, ...placeOf(call.span) });
  }
  const message = (MESSAGES[code] as (...facts: unknown[]) => Message)(...facts);
  return { severity, code, ...message, place: span && placeOf(span), calls };
}

/** Ends work on a statement. Without a diagnostic, it follows from a mistake already reported. */
export class Mistake extends Error {
  constructor(readonly diagnostic?: Diagnostic) {
    super(diagnostic?.message);
  }
}

export function reject<C extends Code>(code: C, span: Span | null, ...facts: Facts<C>): never {
  throw new Mistake(diagnose("error", code, span, facts));
}

/** Beyond this, further errors are more likely noise than news. */
const MOST_DIAGNOSTICS = 100;

/** Collects what there is to say about a script. */
export class Diagnostics {
  readonly all: Diagnostic[] = [];
  hasErrors = false;
  private readonly seen = new Set<string>();

  private add(diagnostic: Diagnostic): void {
    const key = JSON.stringify([
      diagnostic.message,
      diagnostic.place?.file,
      diagnostic.place?.line,
    ]);
    const isFirstError = diagnostic.severity === "error" && !this.hasErrors;
    if (isFirstError) this.hasErrors = true;
    if (this.seen.has(key) || (this.all.length >= MOST_DIAGNOSTICS && !isFirstError)) return;
    this.seen.add(key);
    // An error about the whole of something says more than a warning about a part of it.
    const last = this.all.at(-1);
    if (
      diagnostic.severity === "error" &&
      last?.severity === "warning" &&
      covers(diagnostic.place, last.place)
    )
      this.all.pop();
    this.all.push(diagnostic);
  }

  warn<C extends Code>(code: C, span: Span | null, ...facts: Facts<C>): void {
    this.add(diagnose("warning", code, span, facts));
  }

  error<C extends Code>(code: C, span: Span | null, ...facts: Facts<C>): void {
    this.add(diagnose("error", code, span, facts));
  }

  /** Gives what has been collected, and starts again. */
  take(): Diagnostic[] {
    this.hasErrors = false;
    this.seen.clear();
    return this.all.splice(0);
  }

  /** Takes a caught `Mistake`. Anything else is thrown on. */
  record(error: unknown): void {
    if (!(error instanceof Mistake)) throw error;
    if (error.diagnostic) this.add(error.diagnostic);
  }

  /** Maps every item, so that each one's mistake is reported before the statement is given up. */
  each<T, R>(items: readonly T[], work: (item: T, index: number) => R): R[] {
    const results: R[] = [];
    for (const [index, item] of items.entries()) {
      try {
        results.push(work(item, index));
      } catch (error) {
        this.record(error);
      }
    }
    if (results.length < items.length) throw new Mistake();
    return results;
  }
}
