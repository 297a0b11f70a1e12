import { PigError, quote } from "../../errors.js";
import { warn } from "../../running.js";
import { buildText, type ByteWriter } from "../../values/byte-writer.js";
import type { PigMap } from "../../values/pig-map.js";
import type { Text } from "../../values/text.js";
import { trim } from "../text/edit.js";
import { type Pattern, patternOrProblem, warnOf } from "./pattern.js";

const DOLLAR = 0x24;
const BACKSLASH = 0x5c;

export function replace(
  text: Text,
  pattern: Pattern | PigError,
  replacement: Text | null,
): Text | null {
  if (pattern instanceof PigError) return warnOf(pattern);
  if (!pattern.findFirst(text)) return text;
  if (replacement === null) return null;
  const out = buildText();
  let copied = text.start;
  do {
    out.appendPart(text, copied, pattern.start());
    if (!appendReplacement(out, replacement, pattern, text)) return badReplacement(replacement);
    copied = pattern.end();
  } while (pattern.findNext(text));
  out.appendPart(text, copied, text.end);
  return out.take();
}

/** Applies a map's entries in its order, each to the result of the one before. */
export function replaceEach(text: Text, replacements: PigMap<Text | null> | null): Text | null {
  if (replacements === null || trim(text).byteLength === 0) return text;
  let result: Text | null = text;
  for (const [source, replacement] of replacements) {
    result &&= replace(result, patternOrProblem(source), replacement);
  }
  return result;
}

function badReplacement(replacement: Text): null {
  return warn("bad-replacement", () => ({
    message: `the replacement ${quote(replacement.toString())} has a $ that names no group or ends in a backslash, so the result is null`,
    hint: "put a backslash before a $ or a backslash that stands for itself",
  }));
}

/** Writes a replacement with its `$1` and `${name}` filled in. False if it is malformed. */
function appendReplacement(out: ByteWriter, replacement: Text, match: Pattern, text: Text) {
  const { bytes, end } = replacement;
  for (let at = replacement.start; at < end;) {
    const byte = bytes[at++];
    if (byte !== DOLLAR && byte !== BACKSLASH) {
      out.byte(byte);
    } else if (at === end) {
      return false;
    } else if (byte === BACKSLASH) {
      out.byte(bytes[at++]);
    } else {
      let group = digitAt(replacement, at);
      if (group < Infinity) {
        // Further digits belong to the number only while there is such a group.
        while (group * 10 + digitAt(replacement, ++at) <= match.groupCount) {
          group = group * 10 + digitAt(replacement, at);
        }
      } else {
        const name = /^\{(\w+)\}/.exec(replacement.slice(at, end).toString())?.[1] ?? "";
        group = match.groupNames.get(name) ?? Infinity;
        at += name.length + 2;
      }
      if (group > match.groupCount) return false;
      if (match.start(group) >= 0) out.appendPart(text, match.start(group), match.end(group));
    }
  }
  return true;
}

/** Infinity, which is no group's number, where there is no digit. */
function digitAt({ bytes, end }: Text, at: number): number {
  return at < end && bytes[at] >= 0x30 && bytes[at] <= 0x39 ? bytes[at] - 0x30 : Infinity;
}
