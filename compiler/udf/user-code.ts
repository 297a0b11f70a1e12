// The functions, loaders and storers that a script brings with it, or that stand for its Java classes.
import { fail, quote } from "../../runtime/errors.js";
import { PYTHON_SETTING } from "../../runtime/udf/python-process.js";
import type { Analysis } from "../analyze/analysis.js";
import type { FormatDeclaration, FunctionDeclaration } from "../catalog/declaration.js";
import { formatsByName, functionsByName } from "../catalog/index.js";
import type { Span } from "../diagnostics/span.js";
import type { Imported } from "../plan/expressions.js";
import { MissingClasses } from "./missing-classes.js";
import { TypeScriptFiles } from "./typescript-files.js";
import { typeScriptFormat } from "./typescript-formats.js";
import { typeScriptFunction } from "./typescript-functions.js";

const paths = process.getBuiltinModule("node:path");

function boundExport(className: string, target: string, cwd: string): Imported {
  const [, file, name] =
    /^(.+)#([\w$]+)$/.exec(target) ??
    fail(
      "bad-option",
      `${className} is bound to ${quote(target)}, which names no export`,
      "write FILE#EXPORT, as in ./udfs.ts#normalize",
    );
  return { kind: "import", file: paths.resolve(cwd, file), name };
}

export class UserCode {
  /** What is written in TypeScript, by the name that the script uses. */
  readonly exports = new Map<string, Imported>();
  /** The functions in JavaScript and Python. */
  readonly functions = new Map<string, FunctionDeclaration>();
  /** By each name that a REGISTER gave with AS, whether its file could be read. */
  readonly namespaces = new Map<string, boolean>();
  readonly typeScript = new TypeScriptFiles();
  readonly scriptsRead: string[] = [];
  readonly missing: MissingClasses;
  /** The interpreter, if a setting has named one so far. */
  python: string | undefined;

  constructor(private readonly analysis: Analysis) {
    const { bindings = {}, cwd = "", settings } = analysis.options;
    for (const [className, target] of Object.entries(bindings))
      this.exports.set(className, boundExport(className, target, cwd));
    this.python = settings?.[PYTHON_SETTING];
    this.missing = new MissingClasses(analysis);
  }

  /** As absolute paths. */
  get filesRead(): string[] {
    return [...this.scriptsRead, ...this.typeScript.filesRead];
  }

  /** Of a name such as `my.slug`. Undefined unless a REGISTER has named `my`. */
  isNamespaceRead(name: string): boolean | undefined {
    return this.namespaces.get(name.split(".")[0]);
  }

  /** A bound class also answers to the end of its name, which is what `udf.import.list` leaves. */
  exportNamed(name: string): Imported | undefined {
    const isTaken = [this.exports, this.functions, functionsByName, formatsByName].some((known) =>
      known.has(name),
    );
    const classes = Object.keys(this.analysis.options.bindings ?? {});
    const fitting = isTaken ? [] : classes.filter((bound) => bound.endsWith(`.${name}`));
    return this.exports.get(fitting.length === 1 ? fitting[0] : name);
  }

  functionNamed(name: string, span: Span): FunctionDeclaration | undefined {
    const exported = this.exportNamed(name);
    if (exported) return typeScriptFunction(name, exported, span, this.analysis);
    return this.functions.get(name) ?? this.missing.standInFunction(span);
  }

  formatNamed(name: string, span: Span): FormatDeclaration | undefined {
    const exported = this.exportNamed(name);
    return exported
      ? typeScriptFormat(name, exported, span, this.analysis)
      : this.missing.standInFormat(span);
  }
}
