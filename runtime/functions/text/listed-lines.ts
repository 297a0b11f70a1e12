import { toText } from "../../values/cast-text.js";
import type { Text } from "../../values/text.js";
import type { Bag, Type, Untyped, Value } from "../../values/value.js";

type Files = Bag<readonly [Untyped | null]>;

/** A task has one bag for all its rows. */
const linesByFiles = /* @__PURE__ */ new WeakMap<Files, Set<string>>();

function linesOf(files: Files): Set<string> {
  const all = new Set<string>();
  for (const [bytes] of files) {
    const lines = (bytes as Text).toString().split(/\r\n?|\n/);
    if (lines.at(-1) === "") lines.pop();
    for (const line of lines) all.add(line);
  }
  linesByFiles.set(files, all);
  return all;
}

/** Piggybank's LookupInFiles: 1 if a value prints as one of the files' lines, and otherwise 0. */
export function lookUpInFiles(value: NonNullable<Value>, type: Type, files: Files | null): number {
  if (files === null) return 0;
  return +(linesByFiles.get(files) ?? linesOf(files)).has(toText(value, type).toString());
}
