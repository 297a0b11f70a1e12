// Parameters that get their values when a module runs. Here a value is data, and never becomes part
// of a statement or of a command's text.
import { fail, messageOf, quote } from "../errors.js";
import type { Long } from "../values/long.js";
import { exactLong } from "../values/parse-numbers.js";
import type { Connection, Port } from "./contracts.js";

export interface ParameterDeclaration {
  readonly name: string;
  /** Set if the script uses it as a number. */
  readonly type?: "int" | "long" | "float" | "double";
  /** From its `%default` or `%declare`. */
  readonly value?: (params: Params) => string;
  /** Whether it comes from a `%declare`, and so can't be given. */
  readonly declared?: boolean;
}

export type GivenParams = Readonly<Record<string, string | number | bigint | undefined>>;

const ESCAPES: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r", b: "\b", f: "\f" };

/** Reads the escapes of a Pig string. A backslash that starts none stays as it is. */
export function unescaped(text: string): string {
  return text.replace(/\\(u[\da-fA-F]{4}|[tnrbf\\'"])/g, (_, escape: string) =>
    escape.length > 1
      ? String.fromCharCode(parseInt(escape.slice(1), 16))
      : (ESCAPES[escape] ?? escape),
  );
}

/** Quotes around a parameter's value are not part of it. */
export function withoutQuotes(value: string): string {
  const [, mark, inner] = /^(['"])([^]*)\1$/.exec(value) ?? [];
  return mark ? inner.replace(/\\[^]/g, (escape) => (escape[1] === mark ? mark : escape)) : value;
}

/** A value that wasn't given stands as its name between two of these, in whatever is built from it. */
const MISSING = "\0";

/** Fails if any of the texts was built from parameters that have no value. */
export function requireValuesIn(...texts: string[]): void {
  const names = new Set(texts.flatMap((text) => text.split(MISSING).filter((_, i) => i % 2 === 1)));
  if (names.size > 0) fail("missing-parameter", `no value was given for ${[...names].join(", ")}`);
}

let backtickFolder: string | undefined;

/** Does synchronous work whose commands in backticks run in the folder. */
export function withBackticksIn<Result>(folder: string | undefined, work: () => Result): Result {
  backtickFolder = folder;
  try {
    return work();
  } finally {
    backtickFolder = undefined;
  }
}

/** What a command in backticks prints. It gets the values as $1, $2 and so on. */
export function commandOutput(command: string, ...values: string[]): string {
  if (values.some((value) => value.includes(MISSING))) return values.join("");
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const result = spawnSync("bash", ["-c", command, "pigc", ...values], {
    cwd: backtickFolder,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (result.status === 0) return result.stdout.trim();
  const how = result.error
    ? messageOf(result.error)
    : `it ended with ${result.signal ?? `status ${result.status}`}`;
  return fail("command-failed", `the command \`${command}\` failed: ${how}`);
}

function numberFrom(value: string, { name, type }: ParameterDeclaration): Long {
  const whole = /^-?\d+l?$/i.test(value) ? exactLong(value.replace(/l$/i, "")) : null;
  if (whole !== null && (type === "long" || (type === "int" && whole === (Number(whole) | 0))))
    return whole;
  const decimal = /^-?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?f?$/i.test(value) ? parseFloat(value) : null;
  if (decimal !== null && type === "double") return decimal;
  if (decimal !== null && type === "float") return Math.fround(decimal);
  return fail(
    "bad-parameter",
    `the parameter ${name} was compiled as ${type === "int" ? "an" : "a"} ${type}, and ${quote(value)} isn't one`,
    `for another type, compile with --declare ${name}=TYPE`,
  );
}

function givenEntries(names: readonly string[], given: GivenParams) {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined);
  const unknown = entries.map(([name]) => name).filter((name) => !names.includes(name));
  if (unknown.length === 0) return entries;
  const hint = `its parameters are ${names.join(", ") || "none"}. Any others were fixed when it was compiled`;
  return fail("unknown-parameter", `this job has no parameter ${unknown.join(", ")}`, hint);
}

/** The values as texts, with a mark for each that must be given and wasn't. */
function givenValues(declarations: readonly ParameterDeclaration[], given: GivenParams) {
  const open = declarations.filter(({ declared }) => !declared);
  const values = new Map(
    open.filter(({ value }) => !value).map(({ name }) => [name, MISSING + name + MISSING]),
  );
  const entries = givenEntries(
    open.map(({ name }) => name),
    given,
  );
  for (const [name, value] of entries) {
    if (typeof value === "object" || String(value).includes(MISSING))
      fail("bad-parameter", `the parameter ${name} must be a number, or text without a zero byte`);
    values.set(name, withoutQuotes(String(value)));
  }
  return values;
}

/** The values of one run. As a port, it hands itself to stage functions. */
export class Params implements Port<Params, null, null> {
  /** A port that needs something is read and not written. No stage has to run for this one. */
  readonly needs = {};

  constructor(
    private readonly declarations: readonly ParameterDeclaration[],
    private readonly values: ReadonlyMap<string, string>,
  ) {}

  /** The value as a command gets it. */
  raw(name: string): string {
    return this.values.get(name) ?? "";
  }

  /** The value in a path, which a run that doesn't use the path can do without. */
  path(name: string): string {
    const value = this.raw(name);
    // On Windows, the backslashes of `C:\temp\new` are neither escapes nor part of a glob.
    return process.platform === "win32" ? value.replaceAll("\\", "/") : unescaped(value);
  }

  /** The value as a quoted string holds it, with escapes such as `\t` read. */
  text(name: string): string {
    requireValuesIn(this.raw(name));
    return unescaped(this.raw(name));
  }

  long(name: string): Long {
    const declaration = this.declarations.find((known) => known.name === name);
    return numberFrom(this.text(name), declaration ?? { name });
  }

  number(name: string): number {
    return Number(this.long(name));
  }

  setUp(): null {
    return null;
  }

  connect(): Connection<Params, null> {
    return { handle: this, close: () => null };
  }

  accept(): void {}
}

/** A script's parameters. */
export interface Parameters {
  readonly declarations: readonly ParameterDeclaration[];
  /** Checks what a caller gave, and fills in the rest. If `partial`, a missing value fails only where it is used. */
  resolve(given?: GivenParams, partial?: boolean): Map<string, string>;
  withValues(values: ReadonlyMap<string, string>): Params;
}

export function parameters(declarations: readonly ParameterDeclaration[]): Parameters {
  return {
    declarations,
    resolve(given = {}, partial = false) {
      const values = givenValues(declarations, given);
      if (!partial) requireValuesIn(...values.values());
      const params = new Params(declarations, values);
      for (const { name, type, value } of declarations) {
        if (value && !values.has(name)) values.set(name, value(params));
        if (type && !params.raw(name).includes(MISSING)) params.long(name);
      }
      return values;
    },
    withValues: (values) => new Params(declarations, values),
  };
}

/** A script without parameters takes no argument, and its bundle needs nothing else of this file. */
export const NO_PARAMETERS: Parameters = {
  declarations: [],
  resolve: (given = {}) => (givenEntries([], given), new Map()),
  withValues: () => undefined as never,
};
