// XPath's four types, with their conversions and comparisons.
import { malformed, textIn, type XmlNode } from "./nodes.js";

/** Nodes are in the document's order, each once. */
export type PathValue = string | number | boolean | XmlNode[];
type Simple = string | number | boolean;

/** An expression's value at one of `size` nodes, which are counted from 1. */
export type Path = (node: XmlNode, position: number, size: number) => PathValue;

export function asNodes(value: PathValue): XmlNode[] {
  return typeof value === "object" ? value : malformed(`expected nodes, not a ${typeof value}`);
}

export function asBoolean(value: PathValue): boolean {
  return typeof value === "object" ? value.length > 0 : Boolean(value);
}

export function asNumber(value: PathValue): number {
  if (typeof value === "number" || typeof value === "boolean") return +value;
  const text = asString(value);
  return /^[ \t\n\r]*-?(\d+(\.\d*)?|\.\d+)[ \t\n\r]*$/.test(text) ? Number(text) : NaN;
}

export function asString(value: PathValue): string {
  if (typeof value === "string") return value;
  if (typeof value === "object") return value.length > 0 ? textIn(value[0]) : "";
  const printed = String(value);
  return typeof value === "number" && printed.includes("e") ? withoutExponent(printed) : printed;
}

function withoutExponent(printed: string): string {
  const [digits, exponent] = printed.replace(/^-|\./g, "").split("e");
  const zeros = "0".repeat(Math.max(0, -Number(exponent) - 1));
  const whole = +exponent < 0 ? `0.${zeros}${digits}` : digits.padEnd(+exponent + 1, "0");
  return printed.startsWith("-") ? `-${whole}` : whole;
}

function areEqual(a: Simple, b: Simple): boolean {
  if (typeof a === "boolean" || typeof b === "boolean") return Boolean(a) === Boolean(b);
  return typeof a === typeof b ? a === b : asNumber(a) === asNumber(b);
}

/** Of nodes, it is enough that the test holds for any one. */
function comparison(holds: (a: Simple, b: Simple) => boolean) {
  return function compare(a: PathValue, b: PathValue): boolean {
    if (typeof a === "object")
      return typeof b === "boolean"
        ? holds(a.length > 0, b)
        : a.some((node) => compare(textIn(node), b));
    if (typeof b !== "object") return holds(a, b);
    return typeof a === "boolean"
      ? holds(a, b.length > 0)
      : b.some((node) => holds(a, textIn(node)));
  };
}

export function inOrder(nodes: Iterable<XmlNode>): XmlNode[] {
  const sorted = Array.from(nodes).sort((a, b) => a.index - b.index);
  return sorted.filter((node, i) => i === 0 || node.index !== sorted[i - 1].index);
}

export function operatorFor(symbol: string): (a: PathValue, b: PathValue) => PathValue {
  switch (symbol) {
    case "=":
      return comparison(areEqual);
    case "!=":
      return comparison((a, b) => !areEqual(a, b));
    case "<":
      return comparison((a, b) => asNumber(a) < asNumber(b));
    case "<=":
      return comparison((a, b) => asNumber(a) <= asNumber(b));
    case ">":
      return comparison((a, b) => asNumber(a) > asNumber(b));
    case ">=":
      return comparison((a, b) => asNumber(a) >= asNumber(b));
    case "+":
      return (a, b) => asNumber(a) + asNumber(b);
    case "-":
      return (a, b) => asNumber(a) - asNumber(b);
    case "*":
      return (a, b) => asNumber(a) * asNumber(b);
    case "div":
      return (a, b) => asNumber(a) / asNumber(b);
    case "mod":
      return (a, b) => asNumber(a) % asNumber(b);
    default:
      return (a, b) => inOrder(asNodes(a).concat(asNodes(b)));
  }
}
