// Parameter substitution, which is textual and comes before everything else.
import { withoutQuotes } from "../../runtime/index.js";
import { type Diagnostics, reject } from "../diagnostics/diagnostic.js";
import type { SourceFile, Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import { checkLimit } from "../limits.js";
import { type AliasScope, MappedText } from "./mapped-text.js";
import type { Parameters } from "./parameters.js";
import {
  COMMENT,
  endOfBraces,
  MACRO_HEAD,
  matchAt,
  NAME,
  QUOTED,
  withoutPrompts,
} from "./scanning.js";

const REFERENCE = `\\\\\\$|\\$\\{(${NAME})\\}|\\$(${NAME})`;
const REFERENCES = new RegExp(REFERENCE, "g");
const VALUE = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`/.source;
const DIRECTIVE = new RegExp(
  `%(declare|default)\\s+(${NAME})(?:\\s*=\\s*|\\s+)(${VALUE}|\\S+)`,
  "iy",
);

/** In a command, `--` starts an option and `/*` a glob, unless a space follows. */
const COMMAND_LINE =
  /^[ \t]*(?:sh|fs|rmf?|cat|cp|mv|ls|register)[ \t]+(?![=(]|--\s)(?:(?![ \t]--\s)[^\r\n;])*/.source;
const ITEMS = new RegExp(
  `(?<comment>${COMMENT})|(?<directive>%(?:declare|default)\\b)|(?<macro>${MACRO_HEAD})|${COMMAND_LINE}|${QUOTED}|${REFERENCE}`,
  "gim",
);

/** A macro's argument, whose aliases are those of the place where it was written. */
export interface Binding {
  readonly text: string;
  readonly scope: AliasScope;
}

interface Substitution {
  readonly parameters: Parameters;
  readonly bindings?: ReadonlyMap<string, Binding>;
  readonly diagnostics: Diagnostics;
}

function valueOf(name: string, span: Span | null, { parameters, bindings }: Substitution): string {
  const value = bindings?.get(name)?.text ?? parameters.valueOf(name);
  return value ?? reject("undefined-parameter", span, name, nearest(name, parameters.names()));
}

/** Gives a parameter a value as it was written: quoted, bare or a command in backticks. */
export function define(
  name: string,
  written: string,
  isDefault: boolean,
  span: Span | null,
  context: Substitution,
): void {
  const { parameters } = context;
  if (isDefault && parameters.has(name)) return;
  const isCommand = /^`[^]*`$/.test(written);
  let length = 0;
  const value = (isCommand ? written.slice(1, -1) : withoutQuotes(written)).replace(
    REFERENCES,
    (_, braced?: string, bare?: string) => {
      const name = braced ?? bare;
      const part = name ? valueOf(name, span, context) : "$";
      checkLimit("characters", (length += part.length), span);
      return part;
    },
  );
  if (isCommand) parameters.setToOutput(name, value, isDefault, span);
  else parameters.set(name, value, isDefault);
}

/** Reads lines of `name = value`. */
export function readParameterFile(file: SourceFile, context: Substitution): void {
  const lines = new RegExp(`#.*|(${NAME})[ \\t]*=[ \\t]*(${VALUE}|(?:(?![ \\t]+#).)*)|\\S.*`, "g");
  for (const { 0: line, 1: name, 2: value, index } of file.text.matchAll(lines)) {
    const span = { file, start: index, end: index + line.length };
    if (name) define(name, value.trimEnd(), false, span, context);
    else if (!line.startsWith("#")) reject("bad-directive", span, "name = value");
  }
}

/** At a statement's end, a semicolon in a parameter's value does no harm. */
function isUsedMidStatement(name: string, text: string, from: number): boolean {
  const use = new RegExp(`\\$(${name}\\b|\\{${name}\\})(?![ \\t]*(;|$))`, "gm");
  return matchAt(use, text, from) !== null;
}

/** Substitutes in a file or a macro's body. Comments and the bodies of macros are left as they are. */
export function substitute(whole: Span, scope: AliasScope, context: Substitution): MappedText {
  const text = withoutPrompts(whole.file.text.slice(whole.start, whole.end));
  const spanOf = (start: number, end: number) => ({
    ...whole,
    start: whole.start + start,
    end: whole.start + end,
  });
  const result = new MappedText();
  let copied = 0;
  const replace = (start: number, end: number, value: string, from = scope) => {
    result.append(text.slice(copied, start), {
      span: spanOf(copied, start),
      scope,
      verbatim: true,
    });
    result.append(value, { span: spanOf(start, end), scope: from, verbatim: false });
    copied = end;
  };
  let at = 0;
  for (let item; (item = matchAt(ITEMS, text, at));) {
    const { index, groups = {} } = item;
    at = index + item[0].length;
    if (groups.macro) at = Math.max(at, endOfBraces(text, at));
    if (groups.macro || groups.comment) continue;
    if (groups.directive) {
      const directive = matchAt(DIRECTIVE, text, index);
      if (!directive) reject("bad-directive", spanOf(index, at), `${item[0]} name 'value'`);
      at = index + directive[0].length;
      const [, kind, name, value] = directive;
      if (/^[^'"`]+;$/.test(value) && isUsedMidStatement(name, text, at))
        context.diagnostics.warn("semicolon-in-parameter", spanOf(at - 1, at), name, value);
      define(name, value, kind.toLowerCase() === "default", spanOf(index, at), context);
      replace(index, at, " ");
      continue;
    }
    for (const reference of item[0].matchAll(REFERENCES)) {
      const start = index + reference.index;
      const end = start + reference[0].length;
      const name = reference.at(1) ?? reference.at(2);
      try {
        const value = name ? valueOf(name, spanOf(start, end), context) : "$";
        replace(start, end, value, context.bindings?.get(name ?? "")?.scope);
      } catch (error) {
        context.diagnostics.record(error);
      }
      checkLimit("characters", result.text.length, spanOf(start, end));
    }
  }
  replace(text.length, text.length, "");
  return result;
}
