// STREAM, and the clauses of the DEFINE that names its command.
import { reject } from "../diagnostics/diagnostic.js";
import { nearest } from "../diagnostics/suggest.js";
import type { Stream, StreamChannel } from "../plan/nodes.js";
import { textOf } from "../preprocess/parameters.js";
import { shellArguments } from "../preprocess/shell-arguments.js";
import type * as Tree from "../syntax/tree.js";
import type { Analysis, Relation } from "./analysis.js";
import { tryInRuntime } from "./constants.js";
import { columnsOf } from "./storage.js";

const CLAUSES = ["input", "output", "ship", "cache", "stderr"];
const DELIMITED = /^(org\.apache\.pig\.builtin\.)?Pig(Streaming|Storage)$/;

function commandOf(command: Tree.Stream["command"], { definitions }: Analysis): Tree.StreamCommand {
  const { span } = command;
  if (command.kind === "string") return { kind: "streamCommand", command, clauses: [], span };
  const defined = definitions.get(command.text);
  if (defined?.kind === "streamCommand") return defined;
  const names = [...definitions].flatMap(([name, { kind }]) => (kind === "function" ? [] : name));
  return reject("unknown-command", span, command.text, nearest(command.text, names));
}

function channelOf(name: string, clauses: readonly Tree.StreamClause[]): StreamChannel {
  const clause = clauses.find((one) => one.name === name);
  if (!clause?.items.length) return {};
  const [{ path, using }, ...others] = clause.items;
  if (others.length > 0) reject("unsupported", clause.span, `a command with more than one ${name}`);
  if (using && !DELIMITED.test(using.name.text))
    reject("unsupported", using.span, `${using.name.text} in a STREAM`, "use PigStreaming");
  const delimiter = using?.arguments.at(0);
  const spelling = delimiter ? textOf(delimiter.value) : null;
  if (delimiter && spelling !== null) tryInRuntime("pigStorage", [spelling], delimiter.span);
  return { file: path?.value, delimiter: delimiter?.value };
}

export function stream(tree: Tree.Stream, input: Relation, analysis: Analysis): Relation {
  const { command, clauses } = commandOf(tree.command, analysis);
  const unknown = clauses.find(({ name }) => !CLAUSES.includes(name));
  if (unknown)
    reject("syntax", unknown.span, `one of ${CLAUSES.join(", ")}`, `\`${unknown.name}\``);
  const schema = tree.as?.fields.length ? tree.as.fields : null;
  const { fields, ...columns } = columnsOf(schema);
  const node: Stream = {
    kind: "stream",
    origin: analysis.origin,
    inputs: [input.node],
    written: input.row,
    command: shellArguments(command.value),
    input: channelOf("input", clauses),
    output: channelOf("output", clauses),
    shipped: clauses
      .filter(({ name }) => name === "ship" || name === "cache")
      .flatMap(({ items }) => items.flatMap(({ path }) => (path ? [path.value] : []))),
    schema,
    ...columns,
  };
  return { node, row: fields, alias: null };
}
