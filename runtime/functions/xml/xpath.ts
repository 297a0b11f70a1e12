// Piggybank's XPath functions.
import { messageOf, quote } from "../../errors.js";
import { warn } from "../../running.js";
import { text as textOf } from "../../values/byte-writer.js";
import { chararray } from "../../values/scalar-types.js";
import type { Text } from "../../values/text.js";
import { type LooseTuple, Typed } from "../../values/value.js";
import { remembering } from "../text/remembering.js";
import { AXES, nodesOn, type XmlNode } from "./nodes.js";
import { readXml } from "./read.js";
import { ANY_NODE } from "./steps.js";
import { parsePath } from "./syntax.js";
import { asNodes, asString, type Path, type PathValue } from "./values.js";

const exactPath = /* @__PURE__ */ remembering((source) => parsePath(source, false));
const loosePath = /* @__PURE__ */ remembering((source) => parsePath(source, true));
/** XPathAll looks for each name of a plain path at any depth. */
const pathAtAnyDepth = /* @__PURE__ */ remembering((source) => {
  const isPlain = /^[\p{L}_][\p{L}\d_./-]*$/u.test(source) && !source.includes("//");
  return parsePath(isPlain ? `//${source.replaceAll("/", "//")}` : source, true);
});

/** A script often asks one document several questions. */
let latest: { readonly source: string; readonly root: XmlNode } | undefined;

/** Null if the document or the path is malformed. */
function answer<T>(
  xml: Text,
  path: Text,
  parse: (path: Text) => Path,
  convert: (value: PathValue) => T,
): T | null {
  const source = xml.toString();
  try {
    if (source !== latest?.source) latest = { source, root: readXml(source) };
    return convert(parse(path)(latest.root, 1, 1));
  } catch (error) {
    return warn("bad-xml", () => ({
      message: `XPath gave null for ${quote(path.toString())} in ${quote(source)}: ${messageOf(error)}`,
    }));
  }
}

const childrenOf = (node: XmlNode) => nodesOn(AXES.child, node, ANY_NODE);

/** A node's own texts, and the first in each of its elements, with commas between them. */
function summary(node: XmlNode): Typed | null {
  let texts: string | undefined;
  for (const part of node.isContainer ? childrenOf(node) : [node]) {
    if (part.kind === "comment" || part.kind === "processing-instruction") continue;
    const text = part.isContainer ? childrenOf(part).at(0)?.value : part.value;
    if (text !== undefined) texts = texts === undefined ? text : `${texts}, ${text}`;
  }
  return texts === undefined ? null : new Typed(chararray, textOf(texts));
}

const firstText = (value: PathValue) => textOf(asString(value));
const summaries = (value: PathValue) => asNodes(value).map(summary);

export function xpathText(xml: Text, path: Text, anyNamespace: boolean): Text | null {
  return answer(xml, path, anyNamespace ? loosePath : exactPath, firstText);
}

export function xpathTexts(xml: Text, path: Text, anyNamespace: boolean): LooseTuple | null {
  return answer(xml, path, anyNamespace ? pathAtAnyDepth : exactPath, summaries);
}
