import { quote } from "../errors.js";
import { pattern } from "../functions/regex/pattern.js";
import { text, wellFormed } from "../values/byte-writer.js";
import type { Text } from "../values/text.js";
import { type Cutter, NO_FIELD } from "./cutter.js";
import { readFields } from "./field-source.js";
import type { Loader } from "./format.js";
import type { Lines } from "./lines.js";

function loaderOf(source: string, expected: string, meansNull?: (field: Text) => boolean): Loader {
  const matcher = pattern(text(source));
  const cutterFor = (lines: Lines): Cutter => ({
    meansNull,
    cut(row) {
      const line = lines.validUtf8 ? lines.text() : wellFormed(lines.text());
      if (!matcher.findFirst(line)) {
        if (lines.checkBlank("dropped")) return false;
        lines.explain("unmatched-line", () => ({
          message: `${quote(line.toString())} doesn't match ${expected}, and was dropped`,
          hint:
            line.bytes[line.end - 1] <= 0x20
              ? "remove the spaces at the line's end"
              : "to keep every line, load them USING TextLoader() and call REGEX_EXTRACT_ALL",
        }));
        return false;
      }
      row.use(line);
      for (let group = 1; group <= matcher.groupCount; group++) {
        const start = matcher.start(group);
        row.add(start < 0 ? NO_FIELD : start, matcher.end(group));
      }
      return true;
    },
  });
  return { splittable: true, read: (input, reading) => readFields(input, reading, {}, cutterFor) };
}

/** Piggybank halves doubled backslashes once more, after the script's own escapes. */
export function myRegExLoader(source: string): Loader {
  return loaderOf(source.replaceAll("\\\\", "\\"), "the loader's pattern");
}

const WORD = "(\\S+)";

/** A log line with these parts after its address, log name, user and bracketed time. */
function logLoader(format: string, ...parts: string[]): Loader {
  const source = `^${[WORD, WORD, WORD, ".(\\S+\\s+\\S+).", ...parts].join("\\s+")}$`;
  const isDash = (field: Text) => field.byteLength === 1 && field.bytes[field.start] === 0x2d;
  return loaderOf(source, `the ${format} log format`, isDash);
}

export function commonLogLoader(): Loader {
  return logLoader("common", `.${WORD}`, WORD, "(\\S{3,}|\\S+\\s\\S+).", WORD, WORD);
}

export function combinedLogLoader(): Loader {
  return logLoader(
    "combined",
    `"${WORD}`,
    "(.+?)",
    '(HTTP[^"]+)"',
    WORD,
    WORD,
    '"([^"]*)"',
    '"(.*)"',
  );
}
