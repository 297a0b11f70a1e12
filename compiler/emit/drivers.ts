// Which of the runtime's optional parts for files a module links. A bundle should have only those
// that its paths may need.
import type { Template } from "../plan/expressions.js";
import type { Load, Step, Store } from "../plan/nodes.js";
import { type OpenParameter, textOf } from "../preprocess/parameters.js";

/** What asks for each: a folder's name, an argument as MultiStorage has one, or a codec's setting. */
const ENCODERS = [
  ["bzip2Encoder", /(^|\.)bz2?\/*$|BZip2Codec$|^bzip2$/i],
  ["snappyEncoder", /SnappyCodec$/],
] as const;
const CODECS = ["decoders", ...ENCODERS.map(([name]) => name)] as const;
const ALL = ["globs", ...CODECS, "remoteFiles"] as const;
type Driver = (typeof ALL)[number];

const CODEC_SETTINGS = ["output.compression.codec", "avro.output.codec"];
const REMOTE = /\b(?!file:)\w{2,}:\//;
/** A path that ends like this is taken to be a file, and not a folder of compressed ones. */
const PLAIN_FILE = /^[^,]*\.(txt|csv|tsv|psv|tab|dat|log|jsonl?|ndjson|xml|gz|zst)$|^\/dev\//i;

export interface LinkOptions {
  /** Links every file system and codec, and not only those that the script's paths suggest. */
  readonly linkAll?: boolean;
  /** The same, for codecs alone. */
  readonly allCodecs?: boolean;
  /** Makes the module a command, which exports nothing. */
  readonly isCommand?: boolean;
}

export class Drivers {
  private readonly needed: Set<Driver>;

  constructor(
    private readonly options: LinkOptions,
    private readonly parameters: readonly OpenParameter[],
  ) {
    this.needed = new Set(options.linkAll ? ALL : options.allCodecs ? CODECS : []);
  }

  /** A parameter may turn out to be anything. */
  private needIf(driver: Driver, word: Template, pattern: RegExp, matches = true) {
    const text = textOf(word);
    if (text === null || pattern.test(text) === matches) this.needed.add(driver);
  }

  private needEncodersFor(word: Template): void {
    for (const [driver, pattern] of ENCODERS) this.needIf(driver, word, pattern);
  }

  /** The word with its parameters' defaults. One that has none is left out. */
  private byDefault(word: Template): Template {
    return word.flatMap((part) => {
      if (typeof part === "string") return part;
      const fallback = this.parameters.find(({ name }) => name === part.parameter)?.fallback;
      return fallback && !fallback.isCommand ? this.byDefault(fallback.value) : [];
    });
  }

  noteStorage({ kind, path, format }: Load | Store): void {
    this.needIf("remoteFiles", path, REMOTE);
    if (kind === "store") {
      // The encoders would make a bundle twice as large for what few parameters ask for, and a
      // run that lacks one says so before it starts.
      for (const word of [path, ...format.arguments])
        this.needEncodersFor(this.options.isCommand ? this.byDefault(word) : word);
    } else {
      this.needIf("decoders", path, PLAIN_FILE, false);
      this.needIf("globs", path, /[*?[{,]/);
    }
  }

  noteCommand({ callee, arguments: [first, value] }: Step & { kind: "command" }): void {
    if ("list" in first) {
      for (const word of first.list) this.needIf("remoteFiles", word, REMOTE);
      if (first.list.some((word) => textOf(word) === "-text")) this.needed.add("decoders");
    } else if (callee === "set" && !("list" in value)) {
      const key = textOf(first);
      if (key === null || CODEC_SETTINGS.includes(key)) this.needEncodersFor(value);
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
