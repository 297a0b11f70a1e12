export interface SourceFile {
  /** As the user named it. */
  readonly path: string;
  readonly text: string;
  /** Of a shell session, whose text comes in pieces. */
  readonly linesBefore?: number;
}

/** Text that the user wrote. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  /** If the text is in a macro, the call that is being expanded. */
  readonly call?: { readonly macro: string; readonly span: Span };
}

export function spanning(first: Span, last: Span): Span {
  const sameText = first.file === last.file && last.end >= first.start;
  return sameText ? { ...first, end: Math.max(first.end, last.end) } : first;
}

const lineStartsByFile = new WeakMap<SourceFile, number[]>();

function lineStarts(file: SourceFile): number[] {
  let starts = lineStartsByFile.get(file);
  if (!starts) {
    starts = [
      0,
      ...Array.from(file.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
    ];
    lineStartsByFile.set(file, starts);
  }
  return starts;
}

/** The index of the last of some ascending numbers that isn't above a value. */
export function lastAtOrBelow(ascending: readonly number[], value: number): number {
  let low = 0;
  for (let high = ascending.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if (ascending[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Both count from 1. */
export function lineAndColumn(file: SourceFile, offset: number): { line: number; column: number } {
  const starts = lineStarts(file);
  const index = lastAtOrBelow(starts, offset);
  return { line: index + 1 + (file.linesBefore ?? 0), column: offset - starts[index] + 1 };
}

export function lineText(file: SourceFile, line: number): string {
  const starts = lineStarts(file);
  const index = line - 1 - (file.linesBefore ?? 0);
  return file.text.slice(starts[index], starts[index + 1]).replace(/[\r\n]+$/, "");
}
