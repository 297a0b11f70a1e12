// Which of the runtime's optional parts for files a module links. A bundle should have only those
// that its paths may need.
import type { Template } from "../plan/expressions.js";
import type { Load, Step, Store } from "../plan/nodes.js";
import { textOf } from "../preprocess/parameters.js";

const ALL = ["globs", "codecs", "remoteFiles"] as const;

const REMOTE = /\b(?!file:)\w{2,}:\//;
/** A path that ends like this is taken to be a file, and not a folder of compressed ones. */
const PLAIN_FILE = /^[^,]*\.(txt|csv|tsv|psv|tab|dat|log|jsonl?|ndjson|xml|gz)$|^\/dev\//i;
/** A folder's name, or a storer's argument as MultiStorage has one. */
const NAMES_CODEC = /(^|\.)(bz2?|zst)\/*$/i;

export class Drivers {
  private readonly needed: Set<(typeof ALL)[number]>;

  constructor(linkAll = false) {
    this.needed = new Set(linkAll ? ALL : []);
  }

  /** A parameter may turn out to be anything. */
  private needIf(driver: (typeof ALL)[number], word: Template, pattern: RegExp, matches = true) {
    const text = textOf(word);
    if (text === null || pattern.test(text) === matches) this.needed.add(driver);
  }

  noteStorage({ kind, path, format }: Load | Store): void {
    this.needIf("remoteFiles", path, REMOTE);
    if (kind === "store") {
      for (const word of [path, ...format.arguments]) this.needIf("codecs", word, NAMES_CODEC);
    } else {
      this.needIf("codecs", path, PLAIN_FILE, false);
      this.needIf("globs", path, /[*?[{,]/);
    }
  }

  noteCommand({ callee, arguments: [first] }: Step & { kind: "command" }): void {
    if ("list" in first) {
      for (const word of first.list) this.needIf("remoteFiles", word, REMOTE);
      if (first.list.some((word) => textOf(word) === "-text")) this.needed.add("codecs");
    } else if (callee === "set") {
      this.needIf("codecs", first, /^output\.compression\.codec$/);
    }
  }

  get needsRemoteFiles(): boolean {
    return this.needed.has("remoteFiles");
  }

  code(): string {
    const names = ALL.filter((name) => this.needed.has(name)).map((name) => `pig.${name}`);
    return names.length > 0 ? `pig.link(${names.join(", ")});` : "";
  }
}
