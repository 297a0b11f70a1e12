import type { Entry } from "../analyze/outline.js";
import { formatsByName, functionsByName } from "../catalog/index.js";
import type { PigType } from "../plan/types.js";
import { COMMAND_NAMES } from "../preprocess/split.js";
import { K } from "../syntax/tokens.js";

/** Also those within its tuples and bags, and also without their prefixes. */
function fieldNames(type: PigType): string[] {
  if (type.kind === "bag") return fieldNames(type.row);
  return ((type.kind === "tuple" && type.fields) || []).flatMap(({ name, type }) => [
    ...(name === null ? [] : [name, name.slice(name.lastIndexOf(":") + 1)]),
    ...fieldNames(type),
  ]);
}

/** The words that the last word of a statement may become, and that word, as readline wants them. */
export function complete(statement: string, outline: readonly Entry[]): [string[], string] {
  const [word = ""] = /(?:\w|::)*$/.exec(statement) ?? [];
  const relations = new Map(outline.map(({ origin, row }) => [origin.alias, row.type]));
  const mentioned = (statement.match(/\w+/g) ?? []).flatMap((name) => relations.get(name) ?? []);
  const starting = (words: readonly string[]) =>
    [...new Set(words)].filter((one) => one.startsWith(word)).sort();
  // The script's own names are what is most often meant.
  const own = starting([...mentioned.flatMap(fieldNames), ...relations.keys()]);
  if (own.length > 0 || word === "") return [own, word];
  const keywords = [...Object.keys(K), ...COMMAND_NAMES].flatMap((one) => [one, one.toUpperCase()]);
  const functions = [...functionsByName.keys(), ...formatsByName.keys()].filter(
    (name) => !name.includes("."),
  );
  return [starting([...keywords, ...functions]), word];
}
