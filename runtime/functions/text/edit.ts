import { buildText } from "../../values/byte-writer.js";
import { find, type Text } from "../../values/text.js";

/** REPLACE where neither `part`, which isn't empty, nor its replacement has a special character. */
export function replaceLiteral(text: Text, part: Text, replacement: Text): Text {
  let found = find(text, part, text.start);
  if (found < 0) return text;
  const out = buildText();
  let copied = text.start;
  for (; found >= 0; found = find(text, part, copied)) {
    out.appendPart(text, copied, found);
    out.append(replacement);
    copied = found + part.byteLength;
  }
  out.appendPart(text, copied, text.end);
  return out.take();
}
