import { quote } from "../../errors.js";
import { warn } from "../../running.js";
import { text as textOf } from "../../values/byte-writer.js";
import { doubleToString } from "../../values/print-numbers.js";
import type { Text } from "../../values/text.js";
import type { PigMap } from "../../values/value.js";

type Json = string | number | boolean | object | null;

function parseObject(source: string): Record<string, Json> | null {
  try {
    const value: unknown = JSON.parse(source);
    return typeof value === "object" && !Array.isArray(value) ? (value as never) : null;
  } catch {
    return null;
  }
}

/** Each member as it is written, without spaces. Parsing rounds large numbers and loses `.0`. */
function spellings(object: string): Map<string, string> {
  const tokens = object.match(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[\w.+-]+/g) ?? [];
  const members = new Map<string, string>();
  for (let at = 1; at + 2 < tokens.length; at++) {
    const key = tokens[at].includes("\\")
      ? (JSON.parse(tokens[at]) as string)
      : tokens[at].slice(1, -1);
    let value = "";
    let depth = 0;
    at += 2;
    do {
      const token = tokens[at++];
      if (token === "{" || token === "[") depth++;
      if (token === "}" || token === "]") depth--;
      value += token;
    } while (depth > 0);
    members.set(key, value);
  }
  return members;
}

/** The members of a JSON object as text. Nested objects and arrays stay JSON. */
export function jsonToMap(json: Text): PigMap<Text | null> | null {
  const source = json.toString();
  const object = parseObject(source);
  if (object === null) {
    return warn("bad-json", () => ({
      message: `${quote(source)} is not a JSON object, so it became null`,
    }));
  }
  const map = new Map<string, Text | null>();
  let spelled: Map<string, string> | undefined;
  const spellingOf = (key: string) => (spelled ??= spellings(source)).get(key) ?? "";
  // Whether a number that parses to a whole one could have been written as a fraction.
  const mayHideFraction = /\d[eE]|\.0+\b|[\d.]{17}/.test(source);
  for (const key of Object.keys(object)) {
    const value = object[key];
    let printed: string;
    if (typeof value !== "object" && typeof value !== "number") printed = String(value);
    else if (typeof value !== "number") printed = value ? spellingOf(key) : "";
    else if (Number.isSafeInteger(value) && !mayHideFraction) printed = String(value);
    else if (Number.isInteger(value) && !/[.eE]/.test(spellingOf(key))) printed = spellingOf(key);
    else printed = doubleToString(value);
    map.set(key, value === null ? null : textOf(printed));
  }
  return map;
}
