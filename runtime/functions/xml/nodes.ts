// A document as XPath 1.0 sees it, and the axes that lead from node to node.
import { fail } from "../../errors.js";

export type NodeKind =
  "root" | "element" | "attribute" | "namespace" | "text" | "comment" | "processing-instruction";

/** A declaration of a namespace. The default one has an empty prefix. */
export interface Binding {
  readonly prefix: string;
  readonly uri: string;
  readonly outer: Binding | null;
}

const XML_BINDING = { prefix: "xml", uri: "http://www.w3.org/XML/1998/namespace", outer: null };

export class XmlNode {
  /** The index after its last attribute or descendant. */
  end: number;
  bindings: Binding;

  constructor(
    /** All its nodes in order, where an element's attributes come before its children. */
    readonly document: readonly XmlNode[],
    readonly index: number,
    readonly parent: XmlNode | null,
    readonly kind: NodeKind,
    readonly prefix: string,
    /** Without the prefix. */
    readonly name: string,
    /** Empty for an element or the root. */
    readonly value: string,
  ) {
    this.end = Math.floor(index) + 1;
    this.bindings = parent ? parent.bindings : XML_BINDING;
  }

  get isContainer(): boolean {
    return this.kind === "element" || this.kind === "root";
  }

  /** Attributes and namespaces have a parent, but aren't among its children. */
  get isChild(): boolean {
    return this.kind !== "attribute" && this.kind !== "namespace" && this.kind !== "root";
  }
}

export function malformed(reason: string): never {
  return fail("bad-xml", reason);
}

/** All the text in a node. */
export function textIn(node: XmlNode): string {
  if (!node.isContainer) return node.value;
  const { document, end } = node;
  let text = "";
  for (let i = node.index + 1; i < end; i++)
    if (document[i].kind === "text") text += document[i].value;
  return text;
}

export function declaredUri(node: XmlNode, prefix: string): string | undefined {
  for (let binding: Binding | null = node.bindings; binding; binding = binding.outer)
    if (binding.prefix === prefix) return binding.uri;
  return undefined;
}

/** A fragment of a larger file may use a prefix that it doesn't declare, which then stands for itself. */
export function namespaceOf(node: XmlNode): string {
  return node.prefix || node.kind === "element"
    ? (declaredUri(node, node.prefix) ?? node.prefix)
    : "";
}

export type NodeTest = (node: XmlNode) => boolean;
/** Adds the nodes that pass a test, the nearest first. */
export type Axis = (from: XmlNode, test: NodeTest, found: XmlNode[]) => void;

/** The node at an index, and its later siblings. */
function addSiblings(parent: XmlNode, at: number, test: NodeTest, found: XmlNode[]): void {
  const { document, end } = parent;
  for (; at < end; at = document[at].end)
    if (test(document[at]) && document[at].isChild) found.push(document[at]);
}

function addBetween(from: XmlNode, at: number, end: number, test: NodeTest, found: XmlNode[]) {
  const { document } = from;
  for (; at < end; at++) if (test(document[at]) && document[at].isChild) found.push(document[at]);
}

const self: Axis = (from, test, found) => {
  if (test(from)) found.push(from);
};

const descendant: Axis = (from, test, found) =>
  addBetween(from, from.index + 1, from.end, test, found);

const ancestorOrSelf: Axis = (from, test, found) => {
  for (let node: XmlNode | null = from; node; node = node.parent) self(node, test, found);
};

export const AXES = {
  self,
  descendant,
  child: (from, test, found) => addSiblings(from, from.index + 1, test, found),
  "descendant-or-self": (from, test, found) => {
    self(from, test, found);
    descendant(from, test, found);
  },
  parent: ({ parent }, test, found) => parent && self(parent, test, found),
  ancestor: ({ parent }, test, found) => parent && ancestorOrSelf(parent, test, found),
  "ancestor-or-self": ancestorOrSelf,
  following: (from, test, found) => addBetween(from, from.end, from.document.length, test, found),
  "following-sibling": ({ parent, isChild, end }, test, found) => {
    if (parent && isChild) addSiblings(parent, end, test, found);
  },
  preceding: ({ document, index }, test, found) => {
    for (let i = Math.ceil(index) - 1; i > 0; i--)
      if (document[i].isChild && document[i].end <= index) self(document[i], test, found);
  },
  "preceding-sibling": ({ document, index, parent, isChild }, test, found) => {
    for (let i = index - 1; parent && isChild && i > parent.index; i--)
      if (document[i].isChild && document[i].parent === parent) self(document[i], test, found);
  },
  attribute: ({ document, index, end }, test, found) => {
    for (let i = index + 1; i < end && document[i].kind === "attribute"; i++)
      self(document[i], test, found);
  },
  namespace: (from, test, found) => {
    if (from.kind !== "element") return;
    const uris = new Map<string, string>();
    for (let binding: Binding | null = from.bindings; binding; binding = binding.outer)
      uris.getOrInsert(binding.prefix, binding.uri);
    // These nodes are made on demand, and are ordered between their element and its attributes.
    let index = from.index;
    for (const [prefix, uri] of uris) {
      index += 1 / (uris.size + 1);
      if (uri)
        self(new XmlNode(from.document, index, from, "namespace", "", prefix, uri), test, found);
    }
  },
} satisfies Record<string, Axis>;

export type AxisName = keyof typeof AXES;
