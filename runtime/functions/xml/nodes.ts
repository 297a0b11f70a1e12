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
/** Gives true to end the walk. */
type Visit = (node: XmlNode) => boolean;
/** Visits nodes, the nearest first. */
type Axis = (from: XmlNode, visit: Visit) => unknown;

/** The node at an index, and its later siblings. */
function visitSiblings({ document, end }: XmlNode, at: number, visit: Visit): void {
  for (; at < end; at = document[at].end) if (document[at].isChild && visit(document[at])) return;
}

function visitBetween({ document }: XmlNode, at: number, end: number, visit: Visit): void {
  for (; at < end; at++) if (document[at].isChild && visit(document[at])) return;
}

function visitUpwards(node: XmlNode | null, visit: Visit): void {
  while (node && !visit(node)) node = node.parent;
}

const descendant: Axis = (from, visit) => visitBetween(from, from.index + 1, from.end, visit);

export const AXES = {
  self: (from, visit) => visit(from),
  child: (from, visit) => visitSiblings(from, from.index + 1, visit),
  descendant,
  "descendant-or-self": (from, visit) => visit(from) || descendant(from, visit),
  parent: ({ parent }, visit) => parent && visit(parent),
  ancestor: ({ parent }, visit) => visitUpwards(parent, visit),
  "ancestor-or-self": visitUpwards,
  following: (from, visit) => visitBetween(from, from.end, from.document.length, visit),
  "following-sibling": ({ parent, isChild, end }, visit) =>
    parent && isChild && visitSiblings(parent, end, visit),
  preceding: ({ document, index }, visit) => {
    for (let i = Math.ceil(index) - 1; i > 0; i--)
      if (document[i].isChild && document[i].end <= index && visit(document[i])) return;
  },
  "preceding-sibling": ({ document, index, parent, isChild }, visit) => {
    for (let i = index - 1; parent && isChild && i > parent.index; i--)
      if (document[i].isChild && document[i].parent === parent && visit(document[i])) return;
  },
  attribute: ({ document, index, end }, visit) => {
    for (let i = index + 1; i < end && document[i].kind === "attribute"; i++)
      if (visit(document[i])) return;
  },
  namespace: (from, visit) => {
    if (from.kind !== "element") return;
    const uris = new Map<string, string>();
    for (let binding: Binding | null = from.bindings; binding; binding = binding.outer)
      uris.getOrInsert(binding.prefix, binding.uri);
    // These nodes are made on demand, and are ordered between their element and its attributes.
    let index = from.index;
    for (const [prefix, uri] of uris) {
      index += 1 / (uris.size + 1);
      if (uri && visit(new XmlNode(from.document, index, from, "namespace", "", prefix, uri)))
        return;
    }
  },
} satisfies Record<string, Axis>;

export type AxisName = keyof typeof AXES;

/** The nodes on an axis that pass a test, up to a number of them. */
export function nodesOn(axis: Axis, from: XmlNode, test: NodeTest, most = Infinity): XmlNode[] {
  const found: XmlNode[] = [];
  axis(from, (node) => test(node) && found.push(node) >= most);
  return found;
}
