// GROUP, COGROUP, CUBE and DISTINCT.
import { reject } from "../diagnostics/diagnostic.js";
import { checkLimit } from "../limits.js";
import * as build from "../plan/build.js";
import { constant, reference } from "../plan/build.js";
import type { Expression, Variable } from "../plan/expressions.js";
import type { Accumulation, Group, Origin } from "../plan/nodes.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";
import type { Analysis, Relation } from "./analysis.js";
import { analyzeList } from "./expressions.js";
import { allFields, type Named, rowOf } from "./fields.js";
import {
  checkHint,
  FIRST,
  inputIfNull,
  identity,
  type KeyedRelation,
  keyedRelations,
} from "./keys.js";
import { NodeBuilder, variable } from "./node-builder.js";
import { scopeOf } from "./scopes.js";

const ALL: Named = { value: constant("all", t.chararray), name: null };

function groupRelations(
  inputs: readonly KeyedRelation[],
  origin: Origin,
): Relation & { bags: Expression[] } {
  const keyNames = inputs[0].keys.map(({ name }) => name);
  const valuesOf = (k: number) => inputs.map(({ keys }) => keys[k].value);
  const isFixed = (values: Expression[]) =>
    values.every(
      (value) => value.kind === "constant" && value.value === (values[0] as typeof value).value,
    );
  const varying = keyNames.map((_, k) => k).filter((k) => !isFixed(valuesOf(k)));
  const keyValues = inputs.map(({ keys }, i) => {
    const values = varying.map((k) => keys[k].value);
    const side = inputIfNull(values, i);
    return [...values.map(identity), ...(inputs.length > 1 && values.length > 0 ? [side] : [])];
  });
  const keys = keyValues[0].map(({ type }, i) => variable(keyNames[varying[i]] ?? "key", type));
  const bagOf = (name: string | null, row: Expression) => ({
    variable: variable(name ?? "rows", { kind: "bag", row: row.type as t.TupleType }, true),
    row,
  });
  const bags = inputs.map(({ relation }) => bagOf(relation.alias, relation.row));
  const nodes = inputs.map(({ builder }) => builder.node);
  // A key that is compared by its identity is read from a further bag, of the keys as they were.
  const spelled = keyNames
    .map((_, k) => k)
    .filter((k) => varying.includes(k) && t.hasSpellings(valuesOf(k)[0].type));
  const witnesses = spelled.length
    ? inputs.map((input) => bagOf("keys", build.tupleOf(spelled.map((k) => input.keys[k].value))))
    : [];
  const node: Group = {
    kind: "group",
    origin,
    inputs: witnesses.length ? [...nodes, ...nodes] : nodes,
    keys,
    keyValues: witnesses.length ? [...keyValues, ...keyValues] : keyValues,
    bags: [...bags, ...witnesses],
    ordered: true,
  };
  const builder = new NodeBuilder(node, origin);
  const parts = keyNames.map((name, k) => {
    if (!varying.includes(k)) return valuesOf(k)[0];
    if (!spelled.includes(k)) return reference(keys[varying.indexOf(k)]);
    const first = ({ variable }: { variable: Variable }) =>
      build.aggregate(reference(variable), (row) => build.member(row, spelled.indexOf(k)), FIRST);
    return builder.define(name ?? "key", build.coalesce(witnesses.map(first)));
  });
  const items = [
    parts.length === 1 ? parts[0] : build.tupleOf(parts, keyNames),
    ...bags.map((bag) => reference(bag.variable)),
  ];
  const fields = inputs.map(({ relation }, i) => ({
    name: relation.alias,
    alsoNamed: relation.alsoNamed,
    type: items[i + 1].type,
  }));
  const row: Expression = {
    kind: "tuple",
    items,
    type: t.tupleType([t.field("group", items[0].type), ...fields]),
  };
  return { node: builder.node, row, alias: null, bags: items.slice(1) };
}

export function group(
  tree: Tree.Keyed<"group">,
  inputs: readonly Relation[],
  analysis: Analysis,
): Relation {
  checkHint(tree, ["regular", "hash", "collected", "merge"], analysis);
  const { node, row, bags } = groupRelations(
    keyedRelations(tree, inputs, [ALL], analysis),
    analysis.origin,
  );
  const builder = new NodeBuilder(node, analysis.origin);
  for (const [i, { mode, span }] of tree.inputs.entries()) {
    if (mode && mode !== "inner")
      reject("misplaced", span, mode.toUpperCase(), "the inputs of GROUP can be INNER or OUTER");
    if (mode && inputs.length > 1)
      builder.filter(build.compare(">", build.countRows(bags[i]), constant(0, t.long)));
  }
  return { node: builder.node, row, alias: null };
}

/** For each grouping of a clause, whether each of its dimensions is kept. */
function groupingsOf(rollup: boolean, dimensions: number): boolean[][] {
  const kept = (test: (dimension: number) => boolean) =>
    Array.from({ length: dimensions }, (_, d) => test(d));
  if (rollup)
    return Array.from({ length: dimensions + 1 }, (_, dropped) =>
      kept((d) => d < dimensions - dropped),
    );
  return Array.from({ length: 2 ** dimensions }, (_, dropped) =>
    kept((d) => !((dropped >> d) & 1)),
  );
}

export function cube(tree: Tree.Cube, input: Relation, analysis: Analysis): Relation {
  const lists = tree.clauses.map(({ dimensions }) =>
    analyzeList(dimensions, scopeOf(input, analysis)),
  );
  const dimensions = lists.flat();
  const names = dimensions.map(({ name }) => name);
  const twice = names.find((name, i) => name !== null && names.indexOf(name) < i);
  if (twice) reject("duplicate-field", tree.span, twice);
  if (dimensions.some(({ spread }) => spread))
    reject("schema-needed", tree.span, "`*` or an open range in CUBE", "its input");
  const count = (clause: number) =>
    tree.clauses[clause].rollup ? lists[clause].length + 1 : 2 ** lists[clause].length;
  checkLimit(
    "groupings",
    lists.reduce((product, _, i) => product * count(i), 1),
    tree.span,
  );
  const groupings = lists.reduce<boolean[][]>(
    (before, list, i) =>
      before.flatMap((start) =>
        groupingsOf(tree.clauses[i].rollup, list.length).map((end) => [...start, ...end]),
      ),
    [[]],
  );
  const builder = new NodeBuilder(input.node, analysis.origin);
  // The word keeps a null in the data apart from the null of a subtotal.
  const known = dimensions.map(({ value, name }) => {
    const isText = value.type.kind === "chararray" || value.type.kind === "bytearray";
    return builder.define(
      name,
      isText ? build.coalesce([value, constant("unknown", value.type)]) : value,
    );
  });
  const rows = groupings.map((kept) =>
    build.tupleOf(kept.map((keep) => constant(keep, t.boolean))),
  );
  const grouping = builder.expand("grouping", {
    kind: "bag",
    rows,
    type: { kind: "bag", row: rows[0].type },
  });
  const keys = known.map((value, d) => ({
    name: names[d],
    value: builder.define(
      names[d],
      build.choice(build.member(grouping, d), value, constant(null, value.type)),
    ),
  }));
  const isDimension = (field: Named) =>
    dimensions.some(({ value, name }) => value === field.value && name === field.name);
  // Without a schema, Pig knows of no other fields to put in the bag.
  const others = allFields(input.row).filter((field) => !field.spread && !isDimension(field));
  const relation = { node: input.node, row: rowOf([...keys, ...others]), alias: "cube" };
  return groupRelations([{ relation, builder, keys }], analysis.origin);
}

export function distinct(input: Relation, { origin }: Analysis): Relation {
  const fields = allFields(input.row);
  const [keys, keyValues, accumulations]: [Variable[], Expression[], Accumulation[]] = [[], [], []];
  const results = fields.map((field): Named => {
    const { value, name, spread } = field;
    const result = variable(name, value.type, spread);
    keyValues.push(identity(value));
    keys.push(t.hasSpellings(value.type) ? variable("key", identity(value).type) : result);
    if (t.hasSpellings(value.type))
      accumulations.push({ variable: result, input: 0, value, operation: FIRST });
    return { ...field, value: reference(result) };
  });
  const node = {
    kind: "aggregation",
    origin,
    inputs: [input.node],
    keys,
    keyValues: [keyValues],
    accumulations,
    ordered: true,
  } as const;
  return { node, row: rowOf(results), alias: null };
}
