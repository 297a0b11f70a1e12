// Finds a function, and the overload that fits a call's arguments.
import type {
  Accepted,
  CallSite,
  FunctionDeclaration,
  Overload,
  ParameterDeclaration,
} from "../catalog/declaration.js";
import { functionsByName } from "../catalog/index.js";
import { describeParameters, details } from "../catalog/parameters.js";
import { Mistake, reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import { call, cast, prepared } from "../plan/build.js";
import type { Expression } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import type { Name, Quoted } from "../syntax/tree.js";
import type { Analysis } from "./analysis.js";
import { checkPrepared } from "./constants.js";
import { typeName } from "./conversions.js";
import { type Named, rowOf } from "./fields.js";
import { fromFiles } from "./function-files.js";
import { hintForSqlFunction } from "./function-habits.js";

/** Reading a bytearray as a double or a chararray loses least, so those come first. */
const FROM_BYTES = 100;
const FORGETS_TYPES = 50;
const TAKES_ANYTHING = 1000;

/** How far a conversion goes, or Infinity if it needs a written cast. */
function distance(from: t.PigType, to: Accepted): number {
  if (to === "any") return TAKES_ANYTHING;
  if (typeof to === "string")
    return from.kind === to ? 0 : from.kind === "bytearray" ? FROM_BYTES + 3 : Infinity;
  if (t.sameType(from, to)) return 0;
  if (from.kind === "bytearray")
    return FROM_BYTES + (to.kind === "double" ? 0 : to.kind === "chararray" ? 1 : 2);
  if (from.kind === "bag" && to.kind === "bag") return distance(from.row, to.row);
  if (from.kind === "map" && to.kind === "map")
    return to.value.kind === "bytearray" ? FORGETS_TYPES : distance(from.value, to.value);
  if (from.kind === "tuple" && to.kind === "tuple") {
    if (!to.fields) return FORGETS_TYPES;
    if (from.fields && from.fields.length !== to.fields.length) return Infinity;
    return to.fields.reduce((sum, { type }, i) => sum + distance(t.memberType(from, i), type), 0);
  }
  const widening = t.numberRank(to) - t.numberRank(from);
  const dropsFraction = to.kind === "biginteger" && widening <= 2;
  return t.isNumber(from) && widening > 0 && !dropsFraction ? widening : Infinity;
}

function parametersFor(
  { parameters, rest }: Overload,
  count: number,
): ParameterDeclaration[] | null {
  if (count === parameters.length) return [...parameters];
  return rest && count > parameters.length
    ? [...parameters, ...Array<typeof rest>(count - parameters.length).fill(rest)]
    : null;
}

function closestOverload({ overloads }: FunctionDeclaration, args: readonly Named[]) {
  let best: { overload: Overload; parameters: ParameterDeclaration[] } | undefined;
  let shortest = Infinity;
  for (const overload of overloads) {
    const parameters = parametersFor(overload, args.length);
    const total = parameters?.reduce(
      (sum, parameter, i) => sum + distance(args[i].value.type, details(parameter).accepts),
      0,
    );
    if (parameters && total !== undefined && total < shortest)
      [best, shortest] = [{ overload, parameters }, total];
  }
  return best;
}

function converted(value: Expression, accepts: Accepted): Expression {
  if (accepts === "any" || accepts === value.type.kind) return value;
  if (typeof accepts === "string") return cast(value, t.LOOSE_TYPES[accepts]);
  return t.sameType(value.type, accepts) ? value : cast(value, accepts);
}

function findFunction({ text, span }: Name, analysis: Analysis): FunctionDeclaration {
  const { userCode } = analysis;
  const found = userCode.functionNamed(text, span) ?? functionsByName.get(text);
  if (found) return found;
  const isRegistered = userCode.isNamespaceRead(text);
  // Its REGISTER has been reported.
  if (isRegistered === false) throw new Mistake();
  const instead = hintForSqlFunction(text);
  if (instead) reject("unknown-function", span, "function", text, undefined, false, instead);
  const names = [
    ...analysis.definitions.keys(),
    ...userCode.exports.keys(),
    ...userCode.functions.keys(),
    ...functionsByName.keys(),
  ];
  const near = nearest(
    text,
    names.filter((name) => name.includes(".") === text.includes(".")),
  );
  if (near?.toLowerCase() === text.toLowerCase()) reject("function-case", span, text, near);
  return reject("unknown-function", span, "function", text, near, isRegistered);
}

function rejectArguments(
  name: Name,
  declaration: FunctionDeclaration,
  args: readonly Named[],
  span: Span,
): never {
  const { overloads } = declaration;
  const takesBag = ({ parameters }: Overload) => {
    const accepts = parameters.length === 1 ? details(parameters[0]).accepts : undefined;
    return (typeof accepts === "object" ? accepts.kind : accepts) === "bag";
  };
  const given = args.map(({ value }) => typeName(value.type)).join(", ");
  if (args.length === 1 && t.isScalar(args[0].value.type) && overloads.every(takesBag)) {
    reject("aggregate-without-group", span, name.text, given, args[0].value.kind === "constant");
  }
  const bag = args.at(1);
  if (
    args.at(0)?.name === "group" &&
    bag?.name &&
    bag.value.type.kind === "bag" &&
    overloads.every(takesBag)
  )
    reject("star-in-aggregate", span, name.text, bag.name);
  return reject("no-overload", span, name.text, given, [
    ...new Set(overloads.map(describeParameters)),
  ]);
}

/** The first list of arguments that fits an overload is used. */
export function callFunction(
  name: Name,
  candidates: readonly (readonly Named[])[],
  span: Span,
  analysis: Analysis,
): Named {
  const defined = analysis.definitions.get(name.text);
  const spec = defined?.kind === "function" ? defined : undefined;
  const declaration = findFunction(spec ? { ...spec.name, span: name.span } : name, analysis);
  return applyFunction(declaration, name, candidates, spec?.arguments ?? [], span, analysis);
}

export function applyFunction(
  declaration: FunctionDeclaration,
  name: Name,
  candidates: readonly (readonly Named[])[],
  options: readonly Quoted[],
  span: Span,
  analysis: Analysis,
): Named {
  const args = candidates.find((list) => closestOverload(declaration, list)) ?? candidates[0];
  const siteWith = (values: Expression[]): CallSite => ({
    arguments: values,
    names: args.map((argument) => argument.name),
    get options() {
      return options.map((option) => analysis.known(option));
    },
    openOptions: options.map((option) => option.value),
    fromFiles: (path, compute) => fromFiles(path, compute, name, analysis),
    reject: (message, hint) => reject("bad-argument", span, message, hint),
  });
  if (args.some(({ spread }) => spread)) {
    const row = rowOf(args);
    const value = declaration.buildFromRow?.(row, siteWith([row]));
    if (value) return { value, name: null };
    const hint = "give each argument by position, as in `$0`, or name the fields with AS";
    return reject("schema-needed", span, `passing \`*\` to ${name.text}`, "this relation", hint);
  }
  const { overload, parameters } =
    closestOverload(declaration, args) ?? rejectArguments(name, declaration, args, span);
  const wanted = parameters.map(details);
  const site = siteWith(args.map(({ value }, i) => converted(value, wanted[i].accepts)));
  let value: Expression;
  if ("build" in overload) {
    value = overload.build(site);
  } else {
    const { runtime, returns, nullable, fails, warns, random, cursor } = overload;
    const passed = site.arguments.map((argument, i) =>
      wanted[i].prepare ? prepared(wanted[i].prepare, argument) : argument,
    );
    const acceptsNull = wanted.flatMap((parameter, i) => (parameter.nullable ? [i] : []));
    value = call(runtime, passed, returns, { acceptsNull, nullable, fails, warns, random, cursor });
  }
  checkPrepared(value, site.arguments, span);
  const { resultName = null } = overload;
  return {
    value,
    name: typeof resultName === "function" ? resultName(site) : resultName,
    borrowed: true,
  };
}
