// Conditions on a place in the text, which match no characters.
import { characterLength, type Text } from "../../values/text.js";
import { codePointAt, previousCharacter } from "../text/code-points.js";
import { endsLine, javaScriptSet, namedSet } from "./characters.js";

/** `searchStart` is where the previous match ended. */
export type Anchor = (text: Text, at: number, searchStart: number) => boolean;

export const atStart: Anchor = (text, at) => at === text.start;
export const atEnd: Anchor = (text, at) => at === text.end;
export const atSearchStart: Anchor = (_, at, searchStart) => at === searchStart;

function insideCrLf({ bytes, start, end }: Text, at: number): boolean {
  return at > start && at < end && bytes[at - 1] === 0x0d && bytes[at] === 0x0a;
}

export function atLineStart(onlyLineFeed: boolean): Anchor {
  return (text, at) =>
    at < text.end &&
    (at === text.start ||
      (endsLine(codePointAt(text.bytes, previousCharacter(text.bytes, at)), onlyLineFeed) &&
        !insideCrLf(text, at)));
}

export function atLineEnd(onlyLineFeed: boolean, onlyLastLine: boolean): Anchor {
  return (text, at) => {
    if (at === text.end) return true;
    if (!endsLine(codePointAt(text.bytes, at), onlyLineFeed)) return false;
    if (!onlyLineFeed && insideCrLf(text, at)) return false;
    const length = insideCrLf(text, at + 1) ? 2 : characterLength(text.bytes[at]);
    return !onlyLastLine || at + length === text.end;
  };
}

/** Unlike `\w`, this knows every letter, and an accent counts with the letter before it. */
export function atWordBoundary(wanted: boolean, unicode: boolean): Anchor {
  const isLetter = javaScriptSet("\\p{L}\\p{Nd}");
  const isAccent = javaScriptSet("\\p{Mn}");
  const unicodeWord = unicode ? namedSet("Word", true) : undefined;
  const inWord = ({ bytes, start }: Text, at: number) => {
    const code = codePointAt(bytes, at);
    if (unicodeWord) return unicodeWord(code);
    if (code < 0x80) return code === 0x5f || isLetter(code);
    while (at > start && isAccent(codePointAt(bytes, at))) at = previousCharacter(bytes, at);
    return isLetter(codePointAt(bytes, at));
  };
  return (text, at) => {
    const before = at > text.start && inWord(text, previousCharacter(text.bytes, at));
    return (before !== (at < text.end && inWord(text, at))) === wanted;
  };
}
