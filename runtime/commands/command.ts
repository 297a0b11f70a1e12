import type { Run } from "../execute/run.js";
import { byName, type FileEntry } from "../files/file-system.js";
import { findMatches, type Match } from "../files/glob.js";
import { failAsMissing } from "../files/missing.js";

/** One use of a file command. */
export class Invocation {
  constructor(
    readonly run: Run,
    /** Without their dashes. */
    readonly flags: ReadonlySet<string>,
    readonly paths: readonly string[],
    /** The `fs` commands expand globs. In Pig the short commands don't. */
    private readonly expandsGlobs: boolean,
  ) {}

  filesAt(path: string) {
    return this.run.locations.filesAt(path);
  }

  /** What a path stands for, which may be nothing. */
  async look(written: string): Promise<Match[]> {
    if (this.expandsGlobs) return findMatches(written, this.run.locations);
    const entry = await this.run.locations.stat(written);
    return entry ? [{ written, entry }] : [];
  }

  /** What the paths stand for. Each must stand for something. */
  async find(paths = this.paths): Promise<Match[]> {
    const found = [];
    for (const path of paths) {
      const matches = await this.look(path);
      found.push(matches.length > 0 ? matches : await failAsMissing(path, this.run.locations));
    }
    return found.flat();
  }

  async childrenOf({ written, entry }: Match): Promise<Match[]> {
    const folder = written === "." ? "" : written.replace(/\/?$/, "/");
    const children: FileEntry[] = await this.filesAt(entry.path).list(entry.path);
    return children.sort(byName).map((child) => ({ written: folder + child.name, entry: child }));
  }

  /** A folder's entries, or a file itself. */
  async contentsOf(match: Match): Promise<Match[]> {
    return match.entry.kind === "folder" ? this.childrenOf(match) : [match];
  }

  /** A file, or a folder and then everything below it. */
  async *tree(match: Match): AsyncGenerator<Match> {
    yield match;
    if (match.entry.kind !== "folder") return;
    for (const child of await this.childrenOf(match)) yield* this.tree(child);
  }

  printLine(line: string): Promise<void> {
    return this.run.print(Buffer.from(`${line}\n`));
  }
}

export interface Command {
  /** As Hadoop's help writes it: `[-f]` is a flag, `[PATH]` is optional and `PATH...` repeats. */
  readonly usage: string;
  /** Flags that are always on. */
  readonly implies?: readonly string[];
  perform(invocation: Invocation): Promise<void>;
}
