// Turns a script into its statements, with parameters substituted and macros, IMPORT, run and exec
// expanded.
import { withBackticksIn, withoutQuotes } from "../../runtime/index.js";
import { functionsByName } from "../catalog/index.js";
import { type Diagnostics, Mistake, reject } from "../diagnostics/diagnostic.js";
import type { SourceFile, Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import { checkLimit } from "../limits.js";
import { type AliasScope, type MappedText, scriptScope } from "./mapped-text.js";
import { type OpenParameters, Parameters, templateOf } from "./parameters.js";
import { findSource, readSource } from "./read-source.js";
import { COMMENT, NAME, QUOTED, withoutComments } from "./scanning.js";
import { commandWords, type Cut, cutStatements, type MacroHead, macroHeadAt } from "./split.js";
import { type Binding, define, readParameterFile, substitute } from "./substitute.js";

const paths = process.getBuiltinModule("node:path");

/** A statement that hasn't been parsed. An `exec` without a script ends a batch. */
export interface RawStatement {
  readonly kind: "latin" | "command";
  readonly source: MappedText;
  readonly start: number;
  readonly end: number;
}

export interface PreprocessOptions {
  /** Values as `-p` gives them. */
  readonly params?: Readonly<Record<string, string>>;
  readonly paramFiles?: readonly string[];
  /** Where imports and other scripts are looked for first. */
  readonly cwd?: string;
  readonly settings?: Readonly<Record<string, string>>;
}

interface Macro extends MacroHead {
  readonly body: Span;
  calls: number;
}

/** What a script, and the macros and files that it brings in, have in common. */
interface Environment {
  readonly scope: AliasScope;
  readonly parameters: Parameters;
  readonly macros: Map<string, Macro>;
  readonly imported: Set<string>;
}

const IMPORT_PATH = "pig.import.search.path";
const IMPORT = /^import\s*'([^']*)'\s*;$/i;
const CALL = new RegExp(
  `^(?:(${NAME}(?:\\s*,\\s*${NAME})*)\\s*=\\s*)?(${NAME})\\s*\\(([^]*)\\)\\s*;$`,
  "d",
);
const ARGUMENT = new RegExp(`(?:${QUOTED}|[^\\s,])+`, "g");
/** These may be followed by a relation in brackets, and then look like a call. */
const NOT_MACROS =
  /^(distinct|dump|describe|store|filter|foreach|group|cogroup|order|limit|sample|rank|cube|join|cross|union|split|stream|assert)$/i;

export class Preprocessor {
  /** Every file that has been read, as an absolute path. */
  readonly filesRead: string[] = [];
  private readonly statements: RawStatement[] = [];
  /** The macros and files that are being expanded. */
  private readonly active: string[] = [];
  private statementsSeen = 0;
  private characters = 0;
  private environment?: Environment;
  /** The folders that the script has SET for IMPORT, with commas between them. */
  private importPath?: string;

  constructor(
    private readonly options: PreprocessOptions,
    private readonly open: OpenParameters,
    private readonly diagnostics: Diagnostics,
  ) {}

  /**
   * With `leaveOpen`, parameters without a value stay open and commands aren't run. A further call
   * goes on with the parameters and macros of those before it.
   */
  run(script: SourceFile, leaveOpen: boolean): RawStatement[] {
    this.statements.length = this.active.length = this.statementsSeen = this.characters = 0;
    withBackticksIn(this.options.cwd, () => {
      if (!this.environment) {
        const parameters = new Parameters(leaveOpen ? this.open : null);
        const { params = {}, paramFiles = [] } = this.options;
        this.giveParameters(parameters, Object.entries(params), paramFiles, null);
        this.environment = newEnvironment(parameters);
      }
      this.expandFile(script, this.environment);
    });
    return this.statements;
  }

  /** A misspelled `-p` would leave a `%default` in force without a word. */
  warnOfMisspelledParameters(): void {
    const { params = {} } = this.options;
    const used = [...(this.environment?.parameters.used ?? [])];
    const notGiven = used.filter((name) => !Object.hasOwn(params, name));
    for (const name of Object.keys(params)) {
      const near = !used.includes(name) && nearest(name, notGiven);
      if (near) this.diagnostics.warn("unused-parameter", null, name, near);
    }
  }

  private giveParameters(
    parameters: Parameters,
    values: [string, string][],
    files: readonly string[],
    span: Span | null,
  ) {
    const context = { parameters, diagnostics: this.diagnostics };
    const giveValues = () => {
      for (const [name, value] of values) {
        if (span) define(name, value, false, span, context);
        else parameters.set(name, withoutQuotes(value));
      }
    };
    // A file may use the values from the command line, which also win over its own.
    if (files.length > 0) giveValues();
    for (const path of files) readParameterFile(this.read(path, span), context);
    giveValues();
  }

  private read(path: string, span: Span | null, folders?: string[]): SourceFile {
    const found = findSource(path, span, this.options.cwd, folders);
    const location = paths.resolve(this.options.cwd ?? "", found);
    this.filesRead.push(location);
    return readSource(found, location, span);
  }

  private expandFile(file: SourceFile, environment: Environment): void {
    this.expand({ file, start: 0, end: file.text.length }, environment);
  }

  private expand(
    text: Span,
    environment: Environment,
    scope = environment.scope,
    bindings?: Map<string, Binding>,
  ) {
    const { diagnostics } = this;
    const source = substitute(text, scope, {
      parameters: environment.parameters,
      bindings,
      diagnostics,
    });
    if (diagnostics.hasErrors) throw new Mistake();
    checkLimit("characters", (this.characters += source.text.length), text.call?.span ?? null);
    for (const cut of cutStatements(source.text)) {
      const span = source.spanOf(cut.start, cut.end);
      checkLimit("statements", ++this.statementsSeen, span);
      if (cut.kind === "macro") this.defineMacro(source, cut, environment);
      else if (cut.kind === "latin") this.statement(source, cut, environment);
      else if (!this.command(source, cut, environment)) return;
    }
  }

  private nested(name: string, span: Span, work: () => void): void {
    if (this.active.includes(name)) reject("recursion", span, name);
    checkLimit("calls", this.active.push(name), span);
    work();
    this.active.pop();
  }

  /** Gives false if the script ends here. */
  private command(source: MappedText, cut: Cut, environment: Environment): boolean {
    const [word, ...rest] = commandWords(source.text.slice(cut.start, cut.end));
    const name = word.toLowerCase();
    if (name === "quit" || name === "\\q") return false;
    if (name === "set" && rest[0] === IMPORT_PATH) this.importPath = rest[1];
    const statement = { ...cut, kind: "command", source } as const;
    if ((name !== "run" && name !== "exec") || rest.length === 0)
      return this.statements.push(statement) > 0;
    const span = source.spanOf(cut.start, cut.end);
    const parameters = environment.parameters.copy();
    const [values, files]: [[string, string][], string[]] = [[], []];
    while (rest.length > 2) {
      const [option, value] = rest.splice(0, 2);
      const [, key, given] = /^(\w+)=([^]*)$/.exec(value) ?? [];
      if (/^-(p|param)$/.test(option) && key) values.push([key, given]);
      else if (/^-(m|param_file)$/.test(option))
        files.push(this.open.known(templateOf(value), span));
      else rest.length = 0;
    }
    if (rest.length !== 1)
      reject("bad-directive", span, `${name} [-param name=value] [-param_file file] script`);
    this.giveParameters(parameters, values, files, span);
    const file = this.read(this.open.known(templateOf(rest[0]), span), span);
    // A bare `exec` on each side makes the script a batch of its own.
    const boundary = { ...statement, end: cut.start + word.length };
    if (name === "exec") this.statements.push(boundary);
    const inner = name === "run" ? { ...environment, parameters } : newEnvironment(parameters);
    this.nested(file.path, span, () => this.expandFile(file, inner));
    if (name === "exec") this.statements.push(boundary);
    return true;
  }

  private statement(source: MappedText, cut: Cut, environment: Environment): void {
    const blank = (found: string, quoted?: string) => quoted ?? " ".repeat(found.length);
    const text = source.text
      .slice(cut.start, cut.end)
      .replace(new RegExp(`(${QUOTED})|${COMMENT}`, "g"), blank);
    const span = source.spanOf(cut.start, cut.end);
    const imported = IMPORT.exec(text);
    const call = CALL.exec(text);
    if (imported) {
      const known = (text = "") => this.open.known(templateOf(text), span);
      const folders = known(this.importPath ?? this.options.settings?.[IMPORT_PATH]).split(",");
      const file = this.read(known(imported[1]), span, folders);
      if (environment.imported.has(file.text)) return;
      environment.imported.add(file.text);
      this.nested(file.path, span, () => this.expandFile(file, environment));
    } else if (call && (environment.macros.has(call[2]) || !NOT_MACROS.test(call[2]))) {
      const bindingsIn = (group: number, pattern: RegExp) =>
        Array.from((call[group] ?? "").matchAll(pattern), ({ 0: written, index }) => ({
          text: withoutQuotes(written),
          scope: source.scopeAt(cut.start + (call.indices?.[group]?.[0] ?? 0) + index),
        }));
      this.callMacro(call[2], bindingsIn(3, ARGUMENT), bindingsIn(1, /\w+/g), span, environment);
    } else {
      this.statements.push({ ...cut, kind: "latin", source });
    }
  }

  private defineMacro(source: MappedText, { start, end }: Cut, { macros }: Environment): void {
    const head = macroHeadAt(source.text, start);
    const span = source.spanOf(start, head.bodyStart);
    if (source.text[end - 1] !== "}") reject("unclosed", span, "macro", "`}`");
    if (macros.has(head.name)) reject("duplicate-macro", span, head.name);
    const braces = source.spanOf(head.bodyStart - 1, end);
    const body = { ...braces, start: braces.start + 1, end: braces.end - 1 };
    const text = withoutComments(source.text.slice(head.bodyStart, end));
    for (const result of head.results) {
      const mentioned = new RegExp(`\\$\\{?${result}\\b`).test(text);
      if (!mentioned) reject("macro-result-unset", span, head.name, result);
    }
    macros.set(head.name, { ...head, body, calls: 0 });
  }

  private callMacro(
    name: string,
    given: Binding[],
    targets: Binding[],
    span: Span,
    environment: Environment,
  ) {
    const { macros } = environment;
    const macro =
      macros.get(name) ??
      reject("unknown-macro", span, name, nearest(name, macros.keys()), functionsByName.has(name));
    const { parameters, results } = macro;
    if (given.length !== parameters.length) {
      reject("macro-mismatch", span, name, "parameter", parameters.length, given.length);
    }
    if (targets.length !== results.length) {
      reject("macro-mismatch", span, name, "result", results.length, targets.length);
    }
    const values = [...given, ...targets];
    const bindings = new Map([...parameters, ...results].map((key, i) => [key, values[i]]));
    const index = macro.calls++;
    const scope = {
      parent: environment.scope,
      fullName: (alias: string) => `macro_${name}_${alias}_${index}`,
    };
    const body = { ...macro.body, call: { macro: name, span } };
    this.nested(name, span, () => this.expand(body, environment, scope, bindings));
  }
}

function newEnvironment(parameters: Parameters): Environment {
  return { scope: scriptScope(), parameters, macros: new Map(), imported: new Set() };
}
