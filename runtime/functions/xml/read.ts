// XML 1.0, with no mistake forgiven, as in Java. A DTD is skipped, so nothing is fetched or expanded.
import { malformed, type NodeKind, XmlNode } from "./nodes.js";

const BANG = 0x21;
const SLASH = 0x2f;
const COLON = 0x3a;
const EQUALS = 0x3d;
const CLOSE = 0x3e;
const QUESTION = 0x3f;

/** Most documents have none of these, and so their texts need no closer look. */
// eslint-disable-next-line no-control-regex -- XML forbids or changes them
const UNUSUAL = /[\0-\x08\x0b-\x1f&\]\ufffe\uffff]/;
const FORBIDDEN = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const NAME = /^[\p{ID_Start}_:][\p{ID_Continue}.:-]*$/u;
const DECLARATION =
  /<\?xml\s+version\s*=\s*(["'])1\.[01]\1(\s+encoding\s*=\s*("[^"]*"|'[^']*'))?(\s+standalone\s*=\s*(["'])(yes|no)\5)?\s*\?>/y;
/** What in a DOCTYPE can hold or be its end. */
const DOCTYPE_PART = /"[^"]*"?|'[^']*'?|<!--[^]*?(?:-->|$)|[[\]>]/g;
const ENTITIES = /* @__PURE__ */ new Map([
  ["&amp;", "&"],
  ["&lt;", "<"],
  ["&gt;", ">"],
  ["&quot;", '"'],
  ["&apos;", "'"],
]);

type Attribute = Readonly<Record<"prefix" | "name" | "whole" | "value", string>>;

function referent(reference: string): string {
  const named = ENTITIES.get(reference);
  if (named) return named;
  const point = /^&#(\d+|x[\da-fA-F]+);$/.test(reference)
    ? Number(`0${reference.slice(2, -1)}`)
    : 0;
  const character = String.fromCodePoint(point <= 0x10ffff ? point : 0);
  if (!FORBIDDEN.test(character)) return character;
  return malformed(`${reference} is neither a character nor one of XML's own five entities`);
}

function isLetter(unit: number): boolean {
  return ((unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x7a) || unit === 0x5f;
}

/** Digits, `-`, `.` and `:`. */
function isWithinName(unit: number): boolean {
  return unit >= 0x2d && unit <= COLON && unit !== SLASH;
}

class XmlReader {
  private readonly nodes: XmlNode[] = [];
  private readonly root = new XmlNode(this.nodes, 0, null, "root", "", "", "");
  private open = this.root;
  private hasElement = false;
  private at = 0;
  /** Of the latest name. */
  private prefix = "";
  /** Texts and CDATA sections in a row are one node. */
  private text = "";

  constructor(
    private readonly source: string,
    private readonly isUnusual: boolean,
  ) {}

  read(): XmlNode {
    const { source, root } = this;
    this.nodes.push(root);
    DECLARATION.lastIndex = 0;
    if (source.charCodeAt(1) === QUESTION && DECLARATION.test(source))
      this.at = DECLARATION.lastIndex;
    for (this.readText(); this.at < source.length; this.readText()) this.readMarkup();
    if (this.open !== root) malformed(`<${this.open.name}> is never closed`);
    if (!this.hasElement) malformed("there is no element");
    root.end = this.nodes.length;
    return root;
  }

  private expected(what: string): never {
    return malformed(`expected ${what} at character ${this.at + 1}`);
  }

  private add(kind: NodeKind, prefix: string, name: string, value: string): XmlNode {
    const { nodes } = this;
    const node = new XmlNode(nodes, nodes.length, this.open, kind, prefix, name, value);
    nodes.push(node);
    return node;
  }

  private takes(unit: number): boolean {
    const isNext = this.at < this.source.length && this.source.charCodeAt(this.at) === unit;
    if (isNext) this.at++;
    return isNext;
  }

  private skipSpaces(): boolean {
    const { source, at } = this;
    while (this.at < source.length && source.charCodeAt(this.at) <= 0x20) this.at++;
    return this.at > at;
  }

  /** Moves past a closer, and gives what came before it. */
  private upTo(closer: string): string {
    const { source, at } = this;
    const end = source.indexOf(closer, at);
    if (end < 0) malformed(`${closer} is missing after character ${at}`);
    this.at = end + closer.length;
    return source.slice(at, end);
  }

  private readName(): string {
    const { source, at: start } = this;
    let end = start;
    let colon = -1;
    let isPlain = true;
    for (; end < source.length; end++) {
      const unit = source.charCodeAt(end);
      if (isLetter(unit)) continue;
      if (unit < 0x80 && !isWithinName(unit)) break;
      if (unit === COLON && colon < 0) colon = end;
      isPlain &&= unit < 0x80 && end > start;
    }
    if ((!isPlain || end === start) && !NAME.test(source.slice(start, end)))
      this.expected("a name");
    this.at = end;
    this.prefix = colon > start ? source.slice(start, colon) : "";
    return source.slice(colon > start ? colon + 1 : start, end);
  }

  private unescaped(written: string): string {
    return this.isUnusual ? written.replace(/&[^&;\s]*;?/g, referent) : written;
  }

  private readText(): void {
    const { source } = this;
    if (this.open === this.root) this.skipSpaces();
    if (this.at === source.length || source[this.at] === "<") return;
    if (this.open === this.root) this.expected("no text outside the root element");
    const written = this.upTo("<");
    this.at--;
    if (this.isUnusual && written.includes("]]>")) malformed("]]> closes no CDATA section");
    this.text += this.unescaped(written);
  }

  private readMarkup(): void {
    this.at++;
    const isSpecial = this.takes(BANG);
    if (isSpecial && this.open !== this.root && this.takesWord("[CDATA[")) {
      this.text += this.upTo("]]>");
      return;
    }
    if (this.text !== "") this.add("text", "", "", this.text);
    this.text = "";
    if (isSpecial) return this.takesWord("--") ? this.readComment() : this.skipDoctype();
    if (this.takes(SLASH)) return this.readEndTag();
    return this.takes(QUESTION) ? this.readInstruction() : this.readElement();
  }

  private takesWord(word: string): boolean {
    if (!this.source.startsWith(word, this.at)) return false;
    this.at += word.length;
    return true;
  }

  private readComment(): void {
    this.add("comment", "", "", this.upTo("--"));
    if (!this.takes(CLOSE)) this.expected("the comment's end");
  }

  private readInstruction(): void {
    const target = this.readName();
    if (/^xml$/i.test(target)) malformed("the <?xml declaration is wrong, or not at the start");
    const isSpaced = this.skipSpaces();
    if (this.add("processing-instruction", this.prefix, target, this.upTo("?>")).value && !isSpaced)
      this.expected("a space after the instruction's name");
  }

  private skipDoctype(): void {
    if (this.hasElement || !this.takesWord("DOCTYPE") || !this.skipSpaces())
      this.expected("a comment");
    this.readName();
    DOCTYPE_PART.lastIndex = this.at;
    for (let isInside = false; ;) {
      const [part] = DOCTYPE_PART.exec(this.source) ?? malformed("the DOCTYPE is never closed");
      if (part === ">" && !isInside) break;
      if (part === "[" || part === "]") isInside = part === "[";
    }
    this.at = DOCTYPE_PART.lastIndex;
  }

  private readElement(): void {
    if (this.hasElement && this.open === this.root) malformed("there are two root elements");
    this.hasElement = true;
    const name = this.readName();
    this.open = this.add("element", this.prefix, name, "");
    if (this.takes(CLOSE)) return;
    this.readAttributes();
    if (this.takes(SLASH)) this.close();
    else if (!this.takes(CLOSE)) this.expected("an attribute or >");
  }

  private readAttributes(): void {
    const { source, open } = this;
    const attributes: Attribute[] = [];
    while (this.skipSpaces() && source[this.at] !== ">" && source[this.at] !== "/") {
      const name = this.readName();
      const { prefix } = this;
      const value = this.readValue();
      attributes.push({ prefix, name, whole: prefix ? `${prefix}:${name}` : name, value });
      if ((prefix || name) === "xmlns")
        open.bindings = { prefix: prefix && name, uri: value, outer: open.bindings };
    }
    // Java lists them by name.
    if (attributes.length > 1) attributes.sort((a, b) => (a.whole < b.whole ? -1 : 1));
    let previous = "";
    for (const { prefix, name, whole, value } of attributes) {
      if (whole === previous) malformed(`the attribute ${whole} is given twice`);
      if ((prefix || name) !== "xmlns") this.add("attribute", prefix, name, value);
      previous = whole;
    }
  }

  private readValue(): string {
    this.skipSpaces();
    if (!this.takes(EQUALS)) this.expected("=");
    this.skipSpaces();
    const mark = this.source[this.at];
    if (mark !== '"' && mark !== "'") this.expected("a value in quotes");
    this.at++;
    const written = this.upTo(mark);
    if (!/[<\t\n]/.test(written)) return this.unescaped(written);
    if (written.includes("<")) malformed("an attribute's value holds <");
    return this.unescaped(written.replace(/[\t\n]/g, " "));
  }

  private readEndTag(): void {
    const { prefix, name, kind } = this.open;
    if (kind === "root") malformed("an end tag closes nothing");
    const hasPrefix = prefix === "" || (this.takesWord(prefix) && this.takes(COLON));
    if (!hasPrefix || !this.takesWord(name)) this.expected(`the end of <${name}>`);
    this.skipSpaces();
    this.close();
  }

  private close(): void {
    const { open } = this;
    if (!this.takes(CLOSE)) this.expected(`the end of <${open.name}>`);
    open.end = this.nodes.length;
    this.open = open.parent ?? open;
  }
}

/** Gives the root. */
export function readXml(source: string): XmlNode {
  if (!UNUSUAL.test(source)) return new XmlReader(source, false).read();
  const forbidden = source.search(FORBIDDEN);
  if (forbidden >= 0) malformed(`character ${forbidden + 1} isn't allowed in XML`);
  return new XmlReader(source.replace(/\r\n?/g, "\n"), true).read();
}
