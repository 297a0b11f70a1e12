import { lastAtOrBelow, type Span, spanning } from "../diagnostics/span.js";

/** Where aliases live: a script, or one call of a macro, whose own aliases are hidden from others. */
export interface AliasScope {
  /** Where to look next. */
  readonly parent?: AliasScope;
  /** The name that an alias has in schemas. */
  fullName(alias: string): string;
}

export function scriptScope(): AliasScope {
  return { fullName: (alias) => alias };
}

interface Piece {
  readonly span: Span;
  readonly scope: AliasScope;
  /** Otherwise it is a parameter's value, and all of it comes from the whole span. */
  readonly verbatim: boolean;
}

/** Text after substitution, which knows where each of its characters came from. */
export class MappedText {
  text = "";
  private readonly starts: number[] = [];
  private readonly pieces: Piece[] = [];

  append(text: string, piece: Piece): void {
    this.starts.push(this.text.length);
    this.pieces.push(piece);
    this.text += text;
  }

  private spanOfCharacter(offset: number): Span {
    const index = lastAtOrBelow(this.starts, offset);
    const { span, verbatim } = this.pieces[index];
    const start = Math.min(span.end, span.start + offset - this.starts[index]);
    return verbatim ? { ...span, start, end: Math.min(span.end, start + 1) } : span;
  }

  spanOf(start: number, end: number): Span {
    return spanning(this.spanOfCharacter(start), this.spanOfCharacter(Math.max(start, end - 1)));
  }

  scopeAt(offset: number): AliasScope {
    return this.pieces[lastAtOrBelow(this.starts, offset)].scope;
  }
}
