// Calls of functions and aggregates that are written in TypeScript.
import type { Analysis } from "../analyze/analysis.js";
import type { CallSite, FunctionDeclaration } from "../catalog/declaration.js";
import type { Span } from "../diagnostics/span.js";
import { aggregate, call, cast, descriptor, literal, member, prepared } from "../plan/build.js";
import type { CallTraits, Expression, Imported, Prepared } from "../plan/expressions.js";
import * as t from "../plan/types.js";
import type { ExportedType } from "./exported-type.js";
import { fitted, fittedRow } from "./fitting.js";
import { Implementation } from "./implementation.js";
import { type PlainType, rowFor } from "./plain-types.js";

/** Nothing is known of what a user's function does, so it is called once, where the script says. */
export const UNKNOWN_EFFECTS: CallTraits = { nullable: true, fails: true, random: true };

function preparedFunction(
  implementation: Implementation,
  method: string | undefined,
  takes: readonly (readonly [t.PigType, PlainType])[],
  gives: t.PigType,
): Prepared {
  const { name, exported, hasOptions } = implementation;
  const usage = implementation.usage(
    method,
    takes.map(([, plain]) => plain),
  );
  const types = [t.tupleType(takes.map(([type]) => t.field(null, type))), gives].map(descriptor);
  const wish = `${name.split(".").slice(-2).join(" ")} ${method ?? ""}`;
  return {
    ...prepared("userFunction", exported, usage, ...types),
    name: wish,
    hasState: hasOptions,
  };
}

function callOf(
  implementation: Implementation,
  method: string | undefined,
  args: readonly (readonly [Expression, PlainType])[],
  gives: t.PigType,
  traits: CallTraits,
): Expression {
  const callee = preparedFunction(
    implementation,
    method,
    args.map(([value, plain]) => [value.type, plain]),
    gives,
  );
  const acceptsNull = args.flatMap(([, { ifNull }], i) => (ifNull ? i + 1 : []));
  return call("callFunction", [callee, ...args.map(([value]) => value)], gives, {
    ...traits,
    acceptsNull,
    intoSlot: gives.kind === "chararray" ? "callForText" : undefined,
  });
}

function refusal(
  { name }: Implementation,
  what: string,
  wanted: t.PigType,
  given: t.PigType,
  site: CallSite,
) {
  const hint =
    t.isScalar(wanted) && t.isScalar(given) ? `cast it with (${wanted.kind})` : undefined;
  return () =>
    site.reject(
      `${what} of ${name} must be ${t.describeType(wanted)}, not ${t.describeType(given)}`,
      hint,
    );
}

function functionCall(
  implementation: Implementation,
  signature: ExportedType,
  site: CallSite,
): Expression {
  const args = implementation
    .parametersFor(signature, site.arguments.length)
    .map(({ name, plain }, i) => {
      const value = site.arguments[i];
      const refuse = refusal(
        implementation,
        `the argument \`${name}\``,
        plain.type,
        value.type,
        site,
      );
      return [fitted(value, plain, refuse), plain] as const;
    });
  const { type } = implementation.resultType(signature.result);
  return callOf(implementation, undefined, args, type, UNKNOWN_EFFECTS);
}

function aggregateCall(
  implementation: Implementation,
  site: CallSite,
  statement: string,
): Expression {
  const [start, combine, finish] = ["start", "combine", "finish"].map(
    (method) =>
      implementation.signatureOf(method) ??
      implementation.refuse(
        "it is neither a function nor an aggregate with start, combine and finish",
      ),
  );
  const [{ plain: element }] = implementation.parametersFor(start, 1);
  const [{ plain: state }] = implementation.parametersFor(combine, 2);
  const row = rowFor(element);
  const given = site.arguments.map((value) =>
    value.type.kind === "bytearray" ? cast(value, t.looseBag) : value,
  );
  const givenType =
    given.length === 1 ? given[0].type : t.tupleType(given.map(({ type }) => t.field(null, type)));
  const refuse = refusal(
    implementation,
    "the argument",
    t.bagType(row.type.kind === "tuple" ? row.type.fields : null),
    givenType,
    site,
  );
  if (givenType.kind !== "bag") refuse();
  const stateOf = (each: Expression) => {
    const fields = fittedRow(each, row, refuse);
    const value = row.form === "field" ? member(fields, 0) : fields;
    // It may be moved ahead of the GROUP, which is what an aggregate is for.
    return callOf(implementation, "start", [[value, element]], state.type, {
      nullable: true,
      warns: true,
    });
  };
  const both = [state, state].map((plain) => [plain.type, plain] as const);
  const combiner = prepared(
    "userCombiner",
    preparedFunction(implementation, "combine", both, state.type),
    literal(statement),
  );
  const total = aggregate(given[0], stateOf, { combine: combiner });
  const { type } = implementation.resultType(finish.result);
  return callOf(implementation, "finish", [[total, state]], type, UNKNOWN_EFFECTS);
}

/** The export's types are read at each call, so that a file may also export what Pig can't use. */
export function typeScriptFunction(
  name: string,
  exported: Imported,
  span: Span,
  analysis: Analysis,
): FunctionDeclaration {
  function build(site: CallSite, row?: Expression): Expression {
    const implementation = new Implementation(name, exported, ["combine"], site, span, analysis);
    const signature = implementation.signatureOf();
    const { file, line } = analysis.origin;
    if (!signature) return aggregateCall(implementation, site, `${file}:${line}`);
    const spread = row && implementation.parametersOf(signature).map((_, i) => member(row, i));
    if (spread && implementation.parametersFor(signature, spread.length).at(-1)?.isRest)
      implementation.refuse(
        "`*` without a schema can't fill a rest parameter",
        "pass TOTUPLE(*), as a `Plain[]`",
      );
    return functionCall(implementation, signature, spread ? { ...site, arguments: spread } : site);
  }
  return {
    name,
    summary: "",
    overloads: [{ parameters: [], rest: "any", returns: "any", build }],
    buildFromRow: (row, site) => build(site, row),
  };
}
