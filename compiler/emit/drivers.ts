// Which file systems and codecs a module links. They are large, so a bundle should have only those
// that its paths may need.
import type { Template } from "../plan/expressions.js";
import type { Step } from "../plan/nodes.js";
import { textOf } from "../preprocess/parameters.js";

/** A path that ends like this is taken to be a file, and not a folder of compressed ones. */
const PLAIN_FILE = /^[^,]*\.(txt|csv|tsv|psv|tab|dat|log|jsonl?|ndjson|xml|gz)$|^\/dev\//i;

export class Drivers {
  private needsCodecs: boolean;
  needsRemoteFiles: boolean;

  constructor(all = false) {
    this.needsCodecs = this.needsRemoteFiles = all;
  }

  notePath(path: Template, use: "load" | "store" | "command"): void {
    const text = textOf(path);
    this.needsRemoteFiles ||= text === null || /\b(?!file:)\w{2,}:\//.test(text);
    if (use === "command") return;
    this.needsCodecs ||=
      text === null || (use === "load" ? !PLAIN_FILE.test(text) : /\.(bz2?|zst)\/*$/.test(text));
  }

  noteCommand({ callee, arguments: [first] }: Step & { kind: "command" }): void {
    if ("list" in first) {
      for (const word of first.list) this.notePath(word, "command");
      this.needsCodecs ||= first.list.some((word) => textOf(word) === "-text");
    } else {
      this.needsCodecs ||= callee === "set" && textOf(first) === "output.compression.codec";
    }
  }

  code(): string {
    const names = [this.needsCodecs && "pig.codecs", this.needsRemoteFiles && "pig.remoteFiles"];
    return names.some(Boolean) ? `pig.link(${names.filter(Boolean).join(", ")});` : "";
  }
}
