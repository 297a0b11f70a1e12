// What the files at a path will be when a LOAD runs: those that the script itself has stored, moved
// or copied by then, or else those that are there now. The module checks the answer when it runs.
import { fail, locate, PigError } from "../../runtime/errors.js";
import { expandBraces, findRoots, splitList, stepsBelow } from "../../runtime/files/glob.js";
import { findInputFiles, type InputFiles } from "../../runtime/files/input-files.js";
import { Locations } from "../../runtime/files/locations.js";
import { nameOf } from "../../runtime/files/paths.js";
import type { FormatUse, SchemaCarrier } from "../catalog/declaration.js";
import { fromRuntime } from "../catalog/formats/runtime-schemas.js";
import type { Template } from "../plan/expressions.js";
import type { Schema } from "../plan/types.js";
import type { OpenParameters } from "../preprocess/parameters.js";

/** Paths are resolved, and may be globs. */
type Change =
  | { readonly kind: "store"; readonly path: string; readonly left: FormatUse }
  | { readonly kind: "copy"; readonly path: string; readonly source: string }
  | { readonly kind: "remove"; readonly path: string };

/** Surrounds the name of a parameter that has no value yet. */
const OPEN = "\u2063";

export class StoredData {
  private readonly changes: Change[] = [];
  private readonly locations: Locations;
  /** For resolved paths, to which no mount applies. */
  private readonly disk: Locations;

  constructor(
    cwd: string,
    mounts: Readonly<Record<string, string>>,
    /** They say where servers are. */
    private readonly settings: Map<string, string>,
    private readonly open: OpenParameters,
  ) {
    this.locations = new Locations(cwd, mounts, settings);
    this.disk = new Locations(".", {}, settings);
  }

  /** A path with each open parameter's default, as the likeliest place of the data. */
  private spell(path: Template): string {
    const spellParameter = (name: string) => {
      const fallback = this.open.byName.get(name)?.fallback;
      return fallback && !fallback.isCommand ? this.spell(fallback.value) : OPEN + name + OPEN;
    };
    return path
      .map((part) => (typeof part === "string" ? part : spellParameter(part.parameter)))
      .join("");
  }

  /** A path that can't be resolved has no files, and fails when the script runs. */
  private resolve(path: Template): string[] {
    try {
      return splitList(this.spell(path))
        .flatMap(expandBraces)
        .map((one) => this.locations.resolve(one));
    } catch (error) {
      if (error instanceof PigError) return [];
      throw error;
    }
  }

  noteSetting(key: string, value: Template): void {
    this.settings.set(key, this.spell(value));
  }

  noteStore(target: Template, left: FormatUse): void {
    for (const path of this.resolve(target)) this.changes.push({ kind: "store", path, left });
  }

  /** Takes a file command, such as `rmf out` or `fs -mv a b`. */
  noteCommand(words: readonly Template[]): void {
    const [name, ...operands] = words.slice(this.spell(words[0]).toLowerCase() === "fs" ? 1 : 0);
    const command = this.spell(name ?? [])
      .replace("-", "")
      .toLowerCase();
    const paths = operands.filter((word) => !this.spell(word).startsWith("-"));
    const moves = /^(mv|move)/.test(command);
    if (command === "cd")
      this.locations.changeFolder(paths[0] ? this.spell(paths[0]) : this.locations.startFolder);
    if (moves || /^(cp|copy|put|get)/.test(command)) {
      const [path] = this.resolve(paths.pop() ?? []);
      for (const source of path ? paths.flatMap((one) => this.resolve(one)) : [])
        this.changes.push({ kind: "copy", path, source });
    }
    if (moves || command.startsWith("rm")) {
      for (const path of paths.flatMap((one) => this.resolve(one)))
        this.changes.push({ kind: "remove", path });
    }
  }

  inspect(path: string): Promise<InputFiles> {
    return findInputFiles(path, this.locations, findRoots);
  }

  /** Null if the files hold no schema. It throws a `PigError` if they can't be looked at. */
  async schemaAt(location: Template, carrier: SchemaCarrier): Promise<Schema | null> {
    let failure: PigError | undefined;
    for (const path of this.resolve(location)) {
      try {
        const schema = await this.schemaBefore(this.changes.length, path, carrier, false);
        if (schema) return schema;
      } catch (error) {
        failure ??= locate(error);
      }
    }
    if (failure) throw failure;
    return null;
  }

  /** Goes back through the changes. A part file that was copied alone has left its side files behind. */
  private async schemaBefore(
    time: number,
    path: string,
    carrier: SchemaCarrier,
    wasCopied: boolean,
  ): Promise<Schema | null> {
    const isLeftBehind = (isPart: boolean) => carrier.isSideFile && wasCopied && isPart;
    while (time-- > 0) {
      const change = this.changes[time];
      const below = stepsBelow(path, change.path);
      const left =
        change.kind === "store" && change.left.carrier === carrier
          ? (change.left.schema ?? null)
          : null;
      // A LOAD reads the folders inside its own too, but not their side files.
      if (left && !carrier.isSideFile && stepsBelow(change.path, path)) return left;
      if (!below) continue;
      if (change.kind === "remove")
        return fail("missing-input", "the script has removed it by then");
      if (change.kind === "store") return isLeftBehind(below.length > 0) ? null : left;
      // What is copied into an existing folder keeps its name there, and the folder its other files.
      const isInside = below.length > 0 && stepsBelow(below[0], nameOf(change.source));
      const source = [change.source, ...below.slice(isInside ? 1 : 0)].join("/");
      const copied = await this.schemaBefore(
        time,
        source,
        carrier,
        below.length <= (isInside ? 1 : 0),
      ).catch(() => null);
      if (copied || below.length === 0) return copied;
    }
    if (path.includes(OPEN))
      fail("missing-input", "its path has a parameter whose value isn't known yet");
    const input = await findInputFiles(path, this.disk, findRoots);
    const schema = isLeftBehind(
      input.files.some((file) => stepsBelow(file.path, path)?.length === 0),
    )
      ? null
      : await carrier.read(input);
    return schema && fromRuntime(schema);
  }
}
