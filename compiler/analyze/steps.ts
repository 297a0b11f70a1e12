import type { Template } from "../plan/expressions.js";
import type { Output, Step } from "../plan/nodes.js";

/** Stands for a parameter, or a glob's wildcard, while paths are compared. */
const UNKNOWN = "*";

/** The start of a path that is certain, as a list of names. */
function certainStart(path: string): { names: string[]; isAbsolute: boolean } | null {
  const names = path.split("/").filter((name) => name !== "" && name !== ".");
  const uncertain = names.findIndex((name) => /[*?[{\\]/.test(name));
  if (names.includes("..")) return null;
  return {
    names: uncertain < 0 ? names : names.slice(0, uncertain),
    isAbsolute: /^(\/|\w+:)/.test(path),
  };
}

/** False only if it is certain that no file is under both. */
function mayOverlap(loaded: Template, stored: Template): boolean {
  const spell = (path: Template) =>
    path.map((part) => (typeof part === "string" ? part : UNKNOWN)).join("");
  const output = certainStart(spell(stored));
  return spell(loaded)
    .split(/,(?![^{]*\})/)
    .some((path) => {
      const input = certainStart(path);
      if (!input || !output || input.isAbsolute !== output.isAbsolute) return true;
      return input.names.every((name, i) => i >= output.names.length || name === output.names[i]);
    });
}

/** Collects a script's steps. STOREs wait, so that they share a batch, until something needs them. */
export class Steps {
  private readonly steps: Step[] = [];
  private waiting: Output[] = [];
  /** The number of `cd` commands so far. */
  folderChanges = 0;

  addOutput(output: Output): void {
    if (output.kind === "dump") this.endBatch();
    this.waiting.push(output);
    if (output.kind === "dump") this.endBatch();
  }

  /** For a step that doesn't depend on files, and so needn't wait for the STOREs before it. */
  addAhead(step: Step): void {
    this.steps.push(step);
  }

  add(step: Step): void {
    this.endBatch();
    this.steps.push(step);
  }

  beforeReading(path: Template): void {
    if (this.waiting.some((output) => output.kind === "store" && mayOverlap(path, output.path)))
      this.endBatch();
  }

  batchOf(outputs: readonly Output[]): Step {
    return { kind: "batch", outputs, folderChanges: this.folderChanges };
  }

  endBatch(): void {
    if (this.waiting.length > 0) this.steps.push(this.batchOf(this.waiting));
    this.waiting = [];
  }

  finish(): Step[] {
    this.endBatch();
    return this.steps.splice(0);
  }
}
