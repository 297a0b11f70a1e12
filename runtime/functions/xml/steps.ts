// The steps of a location path.
import { AXES, type AxisName, declaredUri, malformed, namespaceOf, nodesOn } from "./nodes.js";
import type { NodeTest, XmlNode } from "./nodes.js";
import { asBoolean, asNodes, inOrder, type Path } from "./values.js";

export interface Step {
  readonly axis: AxisName;
  readonly test: NodeTest;
  readonly predicates: readonly Path[];
  /** If the first predicate is a position, no node beyond it matters. */
  readonly most?: number;
}

/** A path's prefixes are those of the document's outermost element. */
function uriInPath({ document }: XmlNode, prefix: string, anyNamespace: boolean): string {
  const outermost = document.find(({ kind }) => kind === "element") ?? document[0];
  return (
    declaredUri(outermost, prefix) ??
    (anyNamespace ? prefix : malformed(`the outermost element doesn't declare ${prefix}:`))
  );
}

/** For `*`, `name`, `prefix:*` or `prefix:name`. */
export function nameTest(written: string, axis: AxisName, anyNamespace: boolean): NodeTest {
  const kind = axis === "attribute" || axis === "namespace" ? axis : "element";
  const [name, prefix] = written.split(":").reverse();
  const isNamed: NodeTest =
    name === "*"
      ? (node) => node.kind === kind
      : (node) => node.kind === kind && node.name === name;
  if (prefix)
    return (node) => isNamed(node) && namespaceOf(node) === uriInPath(node, prefix, anyNamespace);
  return anyNamespace || name === "*" ? isNamed : (node) => isNamed(node) && !namespaceOf(node);
}

export function filtered(nodes: XmlNode[], predicates: readonly Path[]): XmlNode[] {
  for (const predicate of predicates) {
    const { length } = nodes;
    if (length === 0) break;
    nodes = nodes.filter((node, i) => {
      const value = predicate(node, i + 1, length);
      return typeof value === "number" ? value === i + 1 : asBoolean(value);
    });
  }
  return nodes;
}

function stepFunction({ axis, test, predicates, most }: Step): (from: XmlNode[]) => XmlNode[] {
  const walk = AXES[axis];
  const isBackwards = /^(ancestor|preceding)/.test(axis);
  const skipsNested = axis.startsWith("descendant") && predicates.length === 0;
  const select = (node: XmlNode) => {
    const found = filtered(nodesOn(walk, node, test, most), predicates);
    return isBackwards ? found.reverse() : found;
  };
  return (from) => {
    if (from.length === 1) return select(from[0]);
    const found: XmlNode[] = [];
    // Most steps find each node once and in order, and never need this.
    let mixed: Set<XmlNode> | undefined;
    let searched = 0;
    for (const context of from) {
      if (skipsNested && context.isChild && context.index < searched) continue;
      searched = Math.max(searched, context.end);
      for (const node of select(context)) {
        if (found.length > 0 && node.index <= found[found.length - 1].index)
          mixed ??= new Set(found);
        if (mixed) mixed.add(node);
        else found.push(node);
      }
    }
    return mixed ? inOrder(mixed) : found;
  };
}

export const ANY_NODE: NodeTest = () => true;

/** The steps for `//` and the one after it. */
export function atAnyDepth(step: Step): Step[] {
  if (step.axis === "child" && step.predicates.length === 0)
    return [{ ...step, axis: "descendant" }];
  const test: NodeTest = step.axis === "child" ? (node) => node.isContainer : ANY_NODE;
  return [{ axis: "descendant-or-self", test, predicates: [] }, step];
}

export function locationPath(start: Path, steps: readonly Step[]): Path {
  const functions = steps.map(stepFunction);
  return (node, position, size) => {
    let nodes = asNodes(start(node, position, size));
    for (const step of functions) nodes = step(nodes);
    return nodes;
  };
}
