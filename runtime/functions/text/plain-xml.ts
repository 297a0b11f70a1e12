// XPath for the usual case, ten times as fast as the libraries: a path of names, in a document of
// elements, attributes and texts without namespaces. What is anything else, or malformed, gives null.

/** A node's `name` is its step in a path: `a`, `@a` or `text()`. The rest is as in the DOM. */
export interface PlainNode {
  readonly name: string;
  /** In the document's list, or -1 for the root. */
  readonly parent: number;
  readonly nodeValue: string | null;
  readonly childNodes: PlainNode[];
}

/** Every node, in the document's order. */
export type PlainDocument = readonly PlainNode[];

export interface PlainPath {
  readonly steps: readonly string[];
  /** A bit for each step that follows `//`. */
  readonly atAnyDepth: number;
}

const TEXT = "text()";
const DEEPEST = 100;
const NO_CHILDREN: PlainNode[] = [];
const ENTITIES: Readonly<Record<string, string>> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  apos: "'",
};

// eslint-disable-next-line no-control-regex -- XML forbids or changes them
const UNUSUAL = /[\0-\x08\x0b-\x1f\ufffe\uffff]|\]\]>|&(?!(?:amp|lt|gt|quot|apos);)/;
const DECLARATION = /^<\?xml version="1\.0"(?: encoding="[A-Za-z][\w-]*")?\?>/;
const TAG_START = /<[A-Za-z_][\w.-]*/y;
const ATTRIBUTE = /[ \t\n]+(?!xmlns)([A-Za-z_][\w.-]*)=(?:"([^"<\t\n]*)"|'([^'<\t\n]*)')/y;
const TAG_END = /[ \t\n]*\/?>/y;

/** Where a sticky pattern's match ends, or -1. */
function endOf(pattern: RegExp, source: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(source) ? pattern.lastIndex : -1;
}

function leaf(name: string, parent: number, written: string): PlainNode {
  const nodeValue = written.includes("&")
    ? written.replace(/&(\w+);/g, (_, entity: string) => ENTITIES[entity])
    : written;
  return { name, parent, nodeValue, childNodes: NO_CHILDREN };
}

/** Reads the attributes of the last node, and gives the end of its tag, or -1. */
function readAttributes(source: string, at: number, nodes: PlainNode[]): number {
  const element = nodes.length - 1;
  for (let end; ; at = ATTRIBUTE.lastIndex) {
    if ((end = source[at] === ">" ? at + 1 : endOf(TAG_END, source, at)) >= 0) return end;
    ATTRIBUTE.lastIndex = at;
    const found = ATTRIBUTE.exec(source);
    if (!found) return -1;
    const name = `@${found[1]}`;
    for (let i = element + 1; i < nodes.length; i++) if (nodes[i].name === name) return -1;
    nodes.push(leaf(name, element, found[2] ?? found[3]));
  }
}

export function plainDocument(source: string): PlainDocument | null {
  if (UNUSUAL.test(source)) return null;
  const nodes: PlainNode[] = [];
  let at = source[1] === "?" ? (DECLARATION.exec(source)?.[0].length ?? 0) : 0;
  let open = -1;
  let depth = 0;
  do {
    const parent = open < 0 ? undefined : nodes[open];
    if (parent && source[at] !== "<") {
      const end = source.indexOf("<", at);
      if (end < 0) return null;
      const text = leaf(TEXT, open, source.slice(at, end));
      nodes.push(text);
      parent.childNodes.push(text);
      at = end;
    } else if (parent && source[at + 1] === "/") {
      if (!source.startsWith(parent.name, at + 2)) return null;
      at += parent.name.length + 3;
      if (source[at - 1] !== ">") return null;
      open = parent.parent;
      depth--;
    } else {
      const end = endOf(TAG_START, source, at);
      if (end < 0 || depth === DEEPEST) return null;
      const name = source.slice(at + 1, end);
      const element = { name, parent: open, nodeValue: null, childNodes: [] };
      const index = nodes.push(element) - 1;
      parent?.childNodes.push(element);
      if ((at = readAttributes(source, end, nodes)) < 0) return null;
      if (source[at - 2] === "/") continue;
      open = index;
      depth++;
    }
  } while (open >= 0);
  return at === source.length ? nodes : null;
}

export function plainPath(source: string): PlainPath | null {
  const path = source.startsWith("/") ? source : `/${source}`;
  if (!/^(?:\/\/?(?:@?[A-Za-z_][\w.-]*|text\(\))){1,30}$/.test(path)) return null;
  const parts = Array.from(path.matchAll(/\/(\/?)([^/]+)/g));
  return {
    steps: parts.map((part) => part[2]),
    atAnyDepth: parts.reduce((bits, part, i) => bits | (part[1].length << i), 0),
  };
}

export function selectPlain(nodes: PlainDocument, { steps, atAnyDepth }: PlainPath): PlainNode[] {
  const selected = [];
  /** For each node, a bit for each step that what is in it may take. */
  const awaited: number[] = [];
  for (const node of nodes) {
    const open = node.parent < 0 ? 1 : awaited[node.parent];
    let next = open & atAnyDepth;
    for (let i = 0; i < steps.length; i++)
      if (open & (1 << i) && steps[i] === node.name) next |= 2 << i;
    awaited.push(next);
    if (next >> steps.length) selected.push(node);
  }
  return selected;
}

/** All the text in a node. */
export function textIn({ nodeValue, childNodes }: PlainNode): string {
  return nodeValue ?? childNodes.reduce((text, child) => text + textIn(child), "");
}
