// Piggybank's XPath functions.
import type { Document, DOMParserOptions, Node } from "@xmldom/xmldom";
import { fail, messageOf, quote } from "../../errors.js";
import { loading, warn } from "../../running.js";
import { text as textOf } from "../../values/byte-writer.js";
import { chararray } from "../../values/scalar-types.js";
import type { Text } from "../../values/text.js";
import { type LooseTuple, Typed } from "../../values/value.js";
import { type PlainDocument, plainDocument, type PlainNode } from "./plain-xml.js";
import { type PlainPath, plainPath, selectPlain, textIn } from "./plain-xml.js";
import { remembering } from "./remembering.js";

interface Context {
  readonly node: Document;
  readonly allowAnyNamespaceForNoPrefix: boolean;
}

/** What we use of `xpath`, whose own types would declare the browser's globals everywhere. */
interface XPathLibrary {
  parse(path: string): {
    evaluateString(context: Context): string;
    select(context: Context): Node[];
  };
}

/** XML 1.0, with no mistake forgiven. */
const AS_IN_JAVA: DOMParserOptions = {
  locator: false,
  normalizeLineEndings: (source) => source.replace(/\r\n?/g, "\n"),
  onError(_, message) {
    if (!message.startsWith("Unicode replacement character")) throw new Error(message);
  },
};

async function loadLibraries() {
  const dom = await import("@xmldom/xmldom");
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-assertion -- hides its types
  const xpath = (await import("xpath" as string)) as { default: XPathLibrary };
  return { dom, xpath: xpath.default };
}

const COMMENT_NODE = 8;

interface AnyNode {
  readonly nodeType?: number;
  readonly nodeValue: string | null;
  readonly childNodes?: ArrayLike<AnyNode> | null;
}

/** A node's own texts, and the first in each of its elements, with commas between them. */
function summary(node: AnyNode): Typed | null {
  const children = node.childNodes?.length ? node.childNodes : [node];
  let texts: string | undefined;
  for (let i = 0; i < children.length; i++) {
    const { nodeType, nodeValue, childNodes } = children[i];
    const text = nodeValue ?? (childNodes?.length ? (childNodes[0].nodeValue ?? "") : null);
    if (text !== null && nodeType !== COMMENT_NODE)
      texts = texts === undefined ? text : `${texts}, ${text}`;
  }
  return texts === undefined ? null : new Typed(chararray, textOf(texts));
}

/** A document or a path. The libraries parse it only once the plain form won't do. */
interface Parsed<Plain, Full> {
  readonly source: string;
  readonly plain: Plain | null;
  full?: Full;
}

type Path = Parsed<PlainPath, ReturnType<XPathLibrary["parse"]>>;

function pathOf(source: string): Path {
  return { source, plain: plainPath(source) };
}

export class XmlReader {
  private loaded: Awaited<ReturnType<typeof loadLibraries>> | undefined;
  /** A script often asks one document several questions. */
  private latest: Parsed<PlainDocument, Document> = { source: "", plain: null };
  private readonly path = remembering(pathOf);
  /** XPathAll looks for each name of a plain path at any depth. */
  private readonly pathAtAnyDepth = remembering((source) => {
    const isPlain = /^[\p{L}_][\p{L}\d_./-]*$/u.test(source) && !source.includes("//");
    return pathOf(isPlain ? `//${source.replaceAll("/", "//")}` : source);
  });

  constructor() {
    loading.push(loadLibraries().then((libraries) => (this.loaded = libraries)));
  }

  text(xml: Text, source: Text, anyNamespace: boolean): Text | null {
    const path = this.path(source);
    const found = this.findPlainly(xml, path);
    if (found) return textOf(found.length > 0 ? textIn(found[0]) : "");
    return this.evaluate(path, anyNamespace, (full, context) =>
      textOf(full.evaluateString(context)),
    );
  }

  texts(xml: Text, source: Text, anyNamespace: boolean): LooseTuple | null {
    const path = anyNamespace ? this.pathAtAnyDepth(source) : this.path(source);
    const found: AnyNode[] | null =
      this.findPlainly(xml, path) ??
      this.evaluate(path, anyNamespace, (full, context) => full.select(context));
    return found && found.map(summary);
  }

  /** Makes a document the latest. Null if it or the path needs the libraries. */
  private findPlainly(xml: Text, { plain }: Path): PlainNode[] | null {
    const source = xml.toString();
    if (source !== this.latest.source) this.latest = { source, plain: plainDocument(source) };
    return plain && this.latest.plain && selectPlain(this.latest.plain, plain);
  }

  private get libraries() {
    return this.loaded ?? fail("not-loaded", "the XML libraries haven't been loaded");
  }

  private parse(source: string): Document {
    // A fragment of a larger file may use prefixes that it doesn't declare.
    const prefixes = source.match(/(?<=[<\s])(?!xml)[\w.-]+(?=:\w)/g) ?? [];
    const xmlns = Object.fromEntries(prefixes.map((prefix) => [prefix, prefix]));
    const parser = new this.libraries.dom.DOMParser({ ...AS_IN_JAVA, xmlns });
    const document = parser.parseFromString(source, "text/xml");
    // `xpath` ignores a node's namespace only if the node has no prefix.
    for (const element of prefixes.length > 0 ? document.getElementsByTagName("*") : []) {
      for (const node of [element, ...element.attributes]) {
        if (node.prefix !== "xmlns")
          Object.assign(node, { prefix: null, nodeName: node.localName });
      }
    }
    return document;
  }

  /** Null if the latest document or the path is malformed. */
  private evaluate<T>(
    path: Path,
    anyNamespace: boolean,
    query: (path: NonNullable<Path["full"]>, context: Context) => T,
  ): T | null {
    const { latest } = this;
    try {
      latest.full ??= this.parse(latest.source);
      path.full ??= this.libraries.xpath.parse(path.source);
      return query(path.full, { node: latest.full, allowAnyNamespaceForNoPrefix: anyNamespace });
    } catch (error) {
      return warn("bad-xml", () => ({
        message: `XPath gave null for ${quote(latest.source)}: ${messageOf(error)}`,
      }));
    }
  }
}

let reader: XmlReader | undefined;

export function xmlReader(): XmlReader {
  return (reader ??= new XmlReader());
}

export function xpathText(reader: XmlReader, xml: Text, path: Text, anyNamespace: boolean) {
  return reader.text(xml, path, anyNamespace);
}

export function xpathTexts(reader: XmlReader, xml: Text, path: Text, anyNamespace: boolean) {
  return reader.texts(xml, path, anyNamespace);
}
