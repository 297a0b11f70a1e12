// Resolves names, works out schemas and types, and makes a script's steps and their plans.
import { reject } from "../diagnostics/diagnostic.js";
import { call, constant, isNull, logic, not, shared } from "../plan/build.js";
import type { Output, Step } from "../plan/nodes.js";
import * as t from "../plan/types.js";
import type { RawStatement } from "../preprocess/index.js";
import { aliasesIn, parseStatement } from "../syntax/parse.js";
import type * as Tree from "../syntax/tree.js";
import { type Analysis, schemaOf } from "./analysis.js";
import { analyzeCommand } from "./commands.js";
import { conditionOf, stringExpression } from "./expressions.js";
import { NodeBuilder } from "./node-builder.js";
import { analyzeRelation, filtered } from "./relations.js";
import { scopeOf } from "./scopes.js";
import { store } from "./storage.js";

/** Goes on after a statement with a mistake, so that one run reports all that don't follow from it. */
export async function analyze(
  statements: readonly RawStatement[],
  analysis: Analysis,
): Promise<Step[]> {
  for (const raw of statements) {
    try {
      await analyzeStatement(parseStatement(raw, analysis.open), analysis);
    } catch (error) {
      analysis.diagnostics.record(error);
      for (const name of raw.kind === "latin" && !analysis.options.keepsAliases
        ? aliasesIn(raw)
        : [])
        analysis.aliases.define(name, null);
    }
  }
  return analysis.steps.finish();
}

/** The alias that emitted code takes its names from. */
function aliasOf(statement: Tree.Statement): string {
  if (statement.kind === "assignment") return statement.name?.text ?? "rows";
  return "input" in statement && statement.input.kind === "name" ? statement.input.text : "rows";
}

async function analyzeStatement(statement: Tree.Statement, analysis: Analysis): Promise<void> {
  analysis.enter(statement.span, aliasOf(statement));
  const { aliases, outline, steps, origin } = analysis;
  if (analysis.options.findsMissing) analysis.userCode.missing.search(statement);
  if (statement.kind === "command") return analyzeCommand(statement, analysis);
  if (statement.kind === "define")
    return void analysis.definitions.set(statement.name.text, statement.value);
  if (statement.kind === "describe") return describe(statement.input, analysis);
  if (statement.kind === "assignment") {
    const relation = await analyzeRelation(statement.relation, analysis);
    return aliases.define(statement.name, outline.add(statement.relation.kind, origin, relation));
  }
  const input = await analyzeRelation(statement.input, analysis);
  const write = (node: Output) => {
    outline.add(node.kind, origin, { node, row: node.row });
    steps.addOutput(node);
  };
  switch (statement.kind) {
    case "store":
      return write(await store(statement, input, analysis));
    case "dump":
      return write({ kind: "dump", origin, inputs: [input.node], row: input.row });
    case "split":
      return split(statement, input, analysis);
    case "assert": {
      const { condition, message, input: name } = statement;
      const text = message ? stringExpression(message.value) : constant(origin.text, t.chararray);
      const check = call(
        "assert",
        [conditionOf(condition, scopeOf(input, analysis)), text],
        t.boolean,
        { acceptsNull: [0], fails: true },
      );
      const checked = outline.add("assert", origin, filtered(input, check, analysis));
      return name.kind === "name"
        ? aliases.redefine(name, checked)
        : aliases.define(undefined, checked);
    }
  }
}

async function describe(tree: Tree.Relation, analysis: Analysis): Promise<void> {
  const nested = tree.kind === "name" ? analysis.nestedSchemas.get(tree.text) : undefined;
  const relation = nested === undefined ? await analyzeRelation(tree, analysis) : undefined;
  const alias =
    tree.kind === "name"
      ? tree.text.slice(tree.text.lastIndexOf(":") + 1)
      : (relation?.alias ?? "@");
  const schema = relation ? schemaOf(relation) : nested;
  const line = schema ? `${alias}: {${t.describeFields(schema)}}` : `Schema for ${alias} unknown.`;
  analysis.steps.addAhead({ kind: "print", origin: analysis.origin, line });
}

function split(
  { branches }: Tree.Split,
  input: Parameters<typeof filtered>[0],
  analysis: Analysis,
): void {
  const scope = scopeOf(input, analysis);
  const otherwise = branches.findIndex(({ condition }) => typeof condition === "string");
  if (otherwise === 0 || (otherwise > 0 && otherwise < branches.length - 1)) {
    reject(
      "misplaced",
      branches[otherwise].name.span,
      "OTHERWISE",
      "it must be the last branch, after one with IF",
    );
  }
  const builder = new NodeBuilder(input.node, analysis.origin);
  // OTHERWISE needs every condition again, so then each is computed once, before the branches.
  const conditions = analysis.diagnostics
    .each(branches, ({ name, condition }) => {
      if (typeof condition === "string") return [];
      const value = conditionOf(condition, scope);
      return [otherwise > 0 ? builder.define(`in_${name.text}`, value) : value];
    })
    .flat();
  const any = logic("or", conditions);
  const last =
    branches.at(-1)?.condition === "otherwise"
      ? not(any)
      : shared(any, (known) => logic("or", [isNull(known), not(known)]));
  const { node } = builder;
  for (const [i, { name }] of branches.entries()) {
    const origin = { ...analysis.origin, alias: name.text };
    const branch = new NodeBuilder(node, origin).filter(conditions.at(i) ?? last);
    const relation = analysis.outline.add("split", origin, { ...input, node: branch.node });
    analysis.aliases.define(name, relation);
  }
}
