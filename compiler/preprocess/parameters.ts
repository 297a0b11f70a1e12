import { commandOutput, PigError } from "../../runtime/index.js";
import { Mistake, reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import type { Template } from "../plan/expressions.js";

/** A parameter that is still open stands in the text as its name between two of these. */
export const MARK = "\0";

export type NumberKind = "int" | "long" | "float" | "double";

/** A parameter that gets its value when the module runs. */
export interface OpenParameter {
  readonly name: string;
  /** From a `%default`, or from a `%declare`, which the caller can't override. */
  readonly fallback?: {
    readonly value: Template;
    readonly isCommand: boolean;
    readonly declared: boolean;
  };
  /** Set once it is used as a number. */
  type?: NumberKind;
}

export function templateOf(text: string): Template {
  const parts = text.split(MARK).map((part, i) => (i % 2 === 0 ? part : { parameter: part }));
  return parts.filter((part) => part !== "");
}

export function textOf(template: Template): string | null {
  return template.every((part) => typeof part === "string") ? template.join("") : null;
}

function kindOfNumber(spelling: string): NumberKind | undefined {
  if (/^-?\d+$/.test(spelling)) return Math.abs(Number(spelling)) < 2 ** 31 ? "int" : "long";
  if (/^-?\d+l$/i.test(spelling)) return "long";
  if (!/^-?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?f?$/i.test(spelling)) return undefined;
  return /f$/i.test(spelling) ? "float" : "double";
}

/** What the passes over one script share about the parameters that are left to run time. */
export class OpenParameters {
  readonly byName = new Map<string, OpenParameter>();

  constructor(
    /** Those that stand for syntax, and so take their `%default`. Adding one voids the pass. */
    readonly fixed: Set<string>,
    private readonly declaredTypes: Readonly<Record<string, NumberKind>>,
  ) {}

  /** Gives the text that stands for the parameter. */
  add(name: string, fallback?: OpenParameter["fallback"]): string {
    let unique = name;
    for (let n = 2; fallback && this.byName.has(unique); n++) unique = `${name}.${n}`;
    if (!this.byName.has(unique)) this.byName.set(unique, { name: unique, fallback });
    return MARK + unique + MARK;
  }

  private get(name: string): OpenParameter {
    return this.byName.get(name) ?? { name };
  }

  /** The type of a parameter that stands for a number. */
  useAsNumber(name: string, span: Span): NumberKind {
    const parameter = this.get(name);
    const { fallback } = parameter;
    const spelling = fallback && !fallback.isCommand ? textOf(fallback.value) : null;
    const declared = Object.hasOwn(this.declaredTypes, name) ? this.declaredTypes[name] : undefined;
    return (parameter.type =
      declared ?? kindOfNumber(spelling ?? "") ?? this.useAsSyntax(name, span));
  }

  useAsSyntax(name: string, span: Span): never {
    const { fallback } = this.get(name);
    const written = name.split(".")[0];
    if (!fallback) reject("parameter-needed-now", span, written);
    if (fallback.isCommand) reject("command-needed-now", span, written);
    this.fixed.add(written);
    throw new Mistake();
  }

  /** The text of something that the compiler itself must read. */
  known(template: Template, span: Span): string {
    return template
      .map((part) => (typeof part === "string" ? part : this.useAsSyntax(part.parameter, span)))
      .join("");
  }
}

/** The parameters in force in one script. */
export class Parameters {
  constructor(
    /** Null if every value is known now, and commands may run. */
    private readonly open: OpenParameters | null,
    private readonly values = new Map<string, string>(),
    /** The names that have been asked for, here and in the copies. */
    readonly used = new Set<string>(),
  ) {}

  copy(): Parameters {
    return new Parameters(this.open, new Map(this.values), this.used);
  }

  names(): Iterable<string> {
    return this.values.keys();
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  valueOf(name: string): string | undefined {
    this.used.add(name);
    return this.values.get(name) ?? this.open?.add(name);
  }

  /** Sets a value whose quotes are gone. A `%default` stays open unless it stands for syntax. */
  set(name: string, value: string, isDefault = false): void {
    const staysOpen = isDefault && !this.open?.fixed.has(name) && !/(?<!\\)'/.test(value);
    const fallback = { value: templateOf(value), isCommand: false, declared: false };
    this.values.set(name, staysOpen && this.open ? this.open.add(name, fallback) : value);
  }

  setToOutput(name: string, command: string, isDefault: boolean, span: Span | null): void {
    const fallback = { value: templateOf(command), isCommand: true, declared: !isDefault };
    try {
      this.values.set(name, this.open?.add(name, fallback) ?? commandOutput(command));
    } catch (error) {
      if (!(error instanceof PigError)) throw error;
      reject("command-failed", span, error.message);
    }
  }
}
