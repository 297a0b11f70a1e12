// Code with its tokens coloured, a line at a time.
import { COMMENT, QUOTED } from "../../preprocess/scanning.js";
import { COMMAND_NAMES } from "../../preprocess/split.js";
import { K } from "../../syntax/tokens.js";
import { classOf, type Content, type Html, markup } from "./html.js";

/** Each named group is the class of what it matches. */
function language(
  comment: string,
  string: string,
  keywords: readonly string[],
  flags: string,
): RegExp {
  const groups = {
    comment,
    string,
    keyword: `(?<![\\w.$])(?:${keywords.join("|")})\\b`,
    call: /\b[A-Za-z_]\w*(?=\()/.source,
    number: /(?<![\w$])\d[\w.]*|\$\w+/.source,
  };
  return new RegExp(
    Object.entries(groups)
      .map(([name, source]) => `(?<${name}>${source})`)
      .join("|"),
    flags,
  );
}

export const PIG = language(
  COMMENT,
  QUOTED,
  [...Object.keys(K), ...COMMAND_NAMES, "import", "returns"],
  "gi",
);

export const TYPESCRIPT = language(
  /\/\/.*|\/\*[^]*?\*\//.source,
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/.source,
  "as const continue else export false for from function if import interface let new null of readonly return true type typeof void while".split(
    " ",
  ),
  "g",
);

/** `serials` gives, for a line's index, the statements that it belongs to. */
export function listing(
  text: string,
  tokens: RegExp,
  serials: (line: number) => readonly number[],
): Html {
  const lines: Content[][] = [[]];
  const add = (part: string, kind?: string) => {
    for (const [i, piece] of part.split(/\r\n?|\n/).entries()) {
      if (i > 0) lines.push([]);
      lines[lines.length - 1].push(kind ? markup`<span class="${kind}">${piece}</span>` : piece);
    }
  };
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(tokens)) {
    add(text.slice(end, index));
    add(
      token,
      Object.keys(groups).find((name) => groups[name]),
    );
    end = index + token.length;
  }
  add(text.slice(end).trimEnd());
  return markup`<ol class="code">${lines.map((line, i) => markup`<li class="${serials(i).map(classOf).join(" ")}">${line}</li>\n`)}</ol>`;
}
