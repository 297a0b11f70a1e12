// Piggybank's XPath functions.
import type { Document, DOMParserOptions, Node } from "@xmldom/xmldom";
import { fail, messageOf, quote } from "../../errors.js";
import { loading, warn } from "../../running.js";
import { text as textOf } from "../../values/byte-writer.js";
import { chararray } from "../../values/scalar-types.js";
import { sameText, type Text } from "../../values/text.js";
import { type LooseTuple, Typed } from "../../values/value.js";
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

/** A node's own texts, and the first in each of its elements, with commas between them. */
function summary(node: Node): Typed | null {
  const texts = (node.hasChildNodes() ? Array.from(node.childNodes) : [node]).flatMap((child) => {
    if (child.nodeType === child.COMMENT_NODE) return [];
    return child.nodeValue ?? (child.firstChild ? (child.firstChild.nodeValue ?? "") : []);
  });
  return texts.length === 0 ? null : new Typed(chararray, textOf(texts.join(", ")));
}

export class XmlReader {
  private loaded: Awaited<ReturnType<typeof loadLibraries>> | undefined;
  /** A script often asks one document several questions. */
  private latest: { readonly xml: Text; readonly document: Document } | undefined;
  private readonly path = remembering((source) => this.libraries.xpath.parse(source));
  /** XPathAll looks for each name of a plain path at any depth. */
  private readonly pathAtAnyDepth = remembering((source) => {
    const isPlain = /^[\p{L}_][\p{L}\d_./-]*$/u.test(source) && !source.includes("//");
    return this.libraries.xpath.parse(isPlain ? `//${source.replaceAll("/", "//")}` : source);
  });

  constructor() {
    loading.push(loadLibraries().then((libraries) => (this.loaded = libraries)));
  }

  text(xml: Text, path: Text, anyNamespace: boolean): Text | null {
    return this.evaluate(xml, anyNamespace, (context) =>
      textOf(this.path(path).evaluateString(context)),
    );
  }

  texts(xml: Text, path: Text, anyNamespace: boolean): LooseTuple | null {
    const parsed = anyNamespace ? this.pathAtAnyDepth : this.path;
    return this.evaluate(xml, anyNamespace, (context) => parsed(path).select(context).map(summary));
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

  /** Null if the document or the path is malformed. */
  private evaluate<T>(xml: Text, anyNamespace: boolean, query: (context: Context) => T): T | null {
    try {
      if (!this.latest || !sameText(this.latest.xml, xml)) {
        this.latest = { xml: xml.copy(), document: this.parse(xml.toString()) };
      }
      return query({ node: this.latest.document, allowAnyNamespaceForNoPrefix: anyNamespace });
    } catch (error) {
      return warn("bad-xml", () => ({
        message: `XPath gave null for ${quote(xml.toString())}: ${messageOf(error)}`,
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
