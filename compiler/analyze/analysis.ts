import type { Diagnostics } from "../diagnostics/diagnostic.js";
import { lineAndColumn, type Span } from "../diagnostics/span.js";
import type { Expression } from "../plan/expressions.js";
import type { Origin, PlanNode } from "../plan/nodes.js";
import type { Schema } from "../plan/types.js";
import type { OpenParameters } from "../preprocess/parameters.js";
import type * as Tree from "../syntax/tree.js";
import { UserCode } from "../udf/user-code.js";
import { Aliases } from "./aliases.js";
import { type Entry, Outline } from "./outline.js";
import { Properties } from "./properties.js";
import { Steps } from "./steps.js";
import { StoredData } from "./stored-data.js";

const paths = process.getBuiltinModule("node:path");

/** What an alias stands for. */
export interface Relation {
  readonly node: PlanNode;
  /** A `TupleOf` whose items cost nothing, with the fields' names. Without a schema, any tuple. */
  readonly row: Expression;
  /** The name that prefixes its fields and names its bag. */
  readonly alias: string | null;
  /** The alias as it was defined, if this use wrote it in another case. */
  readonly alsoNamed?: string;
  /** The statement that gave it its name. */
  readonly entry?: Entry;
}

export function schemaOf({ row }: Pick<Relation, "row">): Schema | null {
  return row.type.kind === "tuple" ? row.type.fields : null;
}

/** How a message names a relation. */
export function describeRelation({ alias }: Relation): string {
  return alias === null ? "this relation" : `\`${alias}\``;
}

export interface AnalyzeOptions {
  /** Where the paths of data start, for the schemas that are stored beside it. */
  readonly cwd?: string;
  readonly mounts?: Readonly<Record<string, string>>;
  readonly settings?: Readonly<Record<string, string>>;
  /** By the alias of a LOAD, the schema that its data will hold, for data that isn't there yet. */
  readonly schemas?: Readonly<Record<string, string>>;
  /** By Java class, the `FILE#EXPORT` in TypeScript that stands for it. Paths start at `cwd`. */
  readonly bindings?: Readonly<Record<string, string>>;
  /** Goes on past missing classes, to list them all. The plan is then of no use. */
  readonly findsMissing?: boolean;
  /** Makes the module convert every declared column, so that a strict run finds all bad values. */
  readonly strict?: boolean;
  /** Whether the module is run at once and never written, so that it may hold the script's secrets. */
  readonly resolveParams?: boolean;
  /** For the shell: a statement with a mistake leaves its alias as it was. */
  readonly keepsAliases?: boolean;
  /** Whether another script's EXPLAIN is reading this one, whose own are then left out. */
  readonly isExplained?: boolean;
}

/** What is known at one point of a script. */
export class Analysis {
  readonly aliases: Aliases;
  readonly steps = new Steps();
  readonly outline = new Outline();
  readonly properties: Properties;
  readonly storedData: StoredData;
  /** The keys of `options.schemas` that no LOAD has asked for yet. */
  readonly unusedSchemas: Set<string>;
  /** What DEFINE has named. */
  readonly definitions = new Map<string, Tree.FunctionSpec | Tree.StreamCommand>();
  /** The functions that the script brings with it. They hide the catalog's. */
  readonly userCode: UserCode;
  /** The schemas of nested aliases, by `outer::inner`, for DESCRIBE. */
  readonly nestedSchemas = new Map<string, Schema | null>();
  /** Of the statement being analyzed. */
  origin: Origin = { serial: 0, alias: "", text: "", file: "", line: 0, column: 0 };

  constructor(
    readonly options: AnalyzeOptions,
    /** The script's path, against which those in emitted code are made relative. */
    private readonly scriptPath: string,
    readonly open: OpenParameters,
    readonly diagnostics: Diagnostics,
    /** Answers EXPLAIN and its kin, which need the later steps of the compiler. */
    readonly inspect: (command: Tree.Command, analysis: Analysis) => Promise<void>,
  ) {
    this.aliases = new Aliases(diagnostics);
    const settings = new Map(Object.entries(options.settings ?? {}));
    this.storedData = new StoredData(options.cwd ?? ".", options.mounts ?? {}, settings, open);
    this.properties = new Properties(options.settings ?? {}, open);
    this.userCode = new UserCode(this);
    this.unusedSchemas = new Set(Object.keys(options.schemas ?? {}));
  }

  enter(span: Span, alias: string): void {
    this.outline.startStatement();
    this.origin = {
      ...this.originAt(span),
      serial: this.origin.serial + 1,
      alias,
      parallel: undefined,
      text: span.file.text.slice(span.start, span.end),
    };
  }

  /** The same statement, at one of its lines. */
  originAt({ file, start }: Span): Origin {
    const relative = paths.relative(paths.dirname(this.scriptPath), file.path);
    return {
      ...this.origin,
      file: relative.replaceAll(paths.sep, "/"),
      ...lineAndColumn(file, start),
    };
  }

  /** The text of a string that the compiler itself must read. */
  known({ value, span }: Tree.Quoted): string {
    return this.open.known(value, span);
  }
}
