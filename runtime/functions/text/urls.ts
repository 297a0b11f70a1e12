// Piggybank's functions on the URLs in web logs.
import { fail, quote } from "../../errors.js";
import { text as textOf } from "../../values/byte-writer.js";
import type { Text } from "../../values/text.js";
import { trim } from "./edit.js";
import { engineName, hasSearchTerms } from "./search-engines.js";

interface Url {
  /** In lower case. */
  readonly host: string;
  readonly path: string;
  readonly query: string | undefined;
}

/** As `java.net.URL` reads one, which takes much that JavaScript's `URL` refuses or rewrites. */
function parseUrl(text: Text): Url | null {
  const url = /^(?:url:)?(?:https?|ftp|file|mailto):(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?/i;
  const [whole, authority = "", path, query] = url.exec(trim(text).toString()) ?? [];
  const host = /^(?:[^@]*@)?(\[[^\]]*\]|[^:]*)(?::\d*)?$/.exec(authority)?.[1];
  return whole && host !== undefined ? { host: host.toLowerCase(), path, query } : null;
}

/** Java's `URLDecoder`. */
function decoded(value: string): string {
  if (!value.includes("%")) return value.replaceAll("+", " ");
  if (/%(?![\da-f]{2})/i.test(value)) fail("bad-url", `${quote(value)} has an incomplete % escape`);
  const bytesOf = (escapes: string) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString();
  return value.replaceAll("+", " ").replace(/(?:%..)+/g, bytesOf);
}

export function urlHost(text: Text): Text | null {
  const url = parseUrl(text);
  return url && textOf(url.host);
}

export function searchEngine(text: Text): Text | null {
  const url = parseUrl(text);
  const name = url && engineName(url.host.replace(/^www\./, ""));
  return name ? textOf(name) : null;
}

export function searchTerms(text: Text): Text | null {
  const url = parseUrl(text);
  if (!url) return null;
  if (hasSearchTerms(url.host.replace(/^www\./, ""))) {
    const { query = "" } = url;
    const terms =
      /\b(?:q|buscar|key|qry|qs|query|s|searchfor|su|w)=([^&]+)/.exec(query) ??
      /\bp=([^&]+)/.exec(query);
    if (terms) return textOf(decoded(terms[1]));
  }
  const inPath = /(?:feedster|technorati)\.com$/.test(url.host);
  return inPath ? textOf(decoded(url.path.replace(/^\/search\//, ""))) : null;
}

export function searchQuery(text: Text): Text | null {
  if (text.byteLength === 0) return text;
  const query = /[&?](?:as_)?[pq]=([^&"]*)/.exec(trim(text).toString().toLowerCase());
  if (!query) return null;
  const words = decoded(query[1]).replace(/[!-/:-@[-`{-~]+/g, "");
  return textOf(
    trim(textOf(words))
      .toString()
      .replace(/[ \t-\r]+/g, " ")
      .slice(0, 80),
  );
}
