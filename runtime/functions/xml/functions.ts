// The functions of XPath 1.0. As in Java, positions in a string count UTF-16 units.
import { AXES, malformed, namespaceOf, nodesOn, textIn, type XmlNode } from "./nodes.js";
import { asBoolean, asNodes, asNumber, asString, type Path, type PathValue } from "./values.js";

type Compute = (args: PathValue[], node: XmlNode, position: number, size: number) => PathValue;
/** With the least and the most arguments. */
type PathFunction = readonly [number, number, Compute];

/** A function whose one argument is the current node if it is left out. */
function ofCurrent(compute: (value: PathValue) => PathValue): PathFunction {
  return [0, 1, (args, node) => compute(args.length > 0 ? args[0] : [node])];
}

function ofFirstNode(compute: (node: XmlNode) => string): PathFunction {
  return ofCurrent((value) => (asNodes(value).length > 0 ? compute(asNodes(value)[0]) : ""));
}

function ofTwoStrings(compute: (text: string, part: string) => PathValue): PathFunction {
  return [2, 2, (args) => compute(asString(args[0]), asString(args[1]))];
}

function ofNumber(compute: (value: number) => number): PathFunction {
  return [1, 1, (args) => compute(asNumber(args[0]))];
}

function substring([text, from, count]: PathValue[]): string {
  const start = Math.round(asNumber(from)) - 1;
  const end = count === undefined ? Infinity : start + Math.round(asNumber(count));
  return start < end ? asString(text).substring(start, end) : "";
}

function translate(args: PathValue[]): string {
  const [text, from, to] = args.map(asString);
  let result = "";
  for (const unit of text.split("")) {
    const at = from.indexOf(unit);
    result += at < 0 ? unit : to.charAt(at);
  }
  return result;
}

function hasLanguage([wanted]: PathValue[], node: XmlNode): boolean {
  let found: XmlNode[] = [];
  for (let at: XmlNode | null = node; at && found.length === 0; at = at.parent)
    found = nodesOn(AXES.attribute, at, ({ prefix, name }) => prefix === "xml" && name === "lang");
  const start = `${asString(wanted).toLowerCase()}-`;
  return found.length > 0 && `${found[0].value.toLowerCase()}-`.startsWith(start);
}

function functions(anyNamespace: boolean): Record<string, PathFunction> {
  return {
    last: [0, 0, (_args, _node, _position, size) => size],
    position: [0, 0, (_args, _node, position) => position],
    count: [1, 1, (args) => asNodes(args[0]).length],
    // Only a DTD can make an attribute an ID.
    id: [1, 1, () => []],
    "local-name": ofFirstNode(({ name }) => name),
    "namespace-uri": ofFirstNode((node) => (anyNamespace ? "" : namespaceOf(node))),
    name: ofFirstNode(({ prefix, name }) => (prefix ? `${prefix}:${name}` : name)),
    string: ofCurrent(asString),
    concat: [2, Infinity, (args) => args.reduce<string>((all, next) => all + asString(next), "")],
    "starts-with": ofTwoStrings((text, part) => text.startsWith(part)),
    contains: ofTwoStrings((text, part) => text.includes(part)),
    "substring-before": ofTwoStrings((text, part) => text.substring(0, text.indexOf(part))),
    "substring-after": ofTwoStrings((text, part) =>
      text.includes(part) ? text.slice(text.indexOf(part) + part.length) : "",
    ),
    substring: [2, 3, substring],
    "string-length": ofCurrent((value) => asString(value).length),
    "normalize-space": ofCurrent(
      (value) =>
        asString(value)
          .match(/[^ \t\n\r]+/g)
          ?.join(" ") ?? "",
    ),
    translate: [3, 3, translate],
    boolean: [1, 1, (args) => asBoolean(args[0])],
    not: [1, 1, (args) => !asBoolean(args[0])],
    true: [0, 0, () => true],
    false: [0, 0, () => false],
    lang: [1, 1, hasLanguage],
    number: ofCurrent(asNumber),
    sum: [1, 1, (args) => asNodes(args[0]).reduce((sum, node) => sum + asNumber(textIn(node)), 0)],
    floor: ofNumber(Math.floor),
    ceiling: ofNumber(Math.ceil),
    round: ofNumber(Math.round),
  };
}

export function callOf(name: string, args: readonly Path[], anyNamespace: boolean): Path {
  const known = functions(anyNamespace);
  if (!Object.hasOwn(known, name)) malformed(`XPath 1.0 has no function ${name}()`);
  const [least, most, compute] = known[name];
  if (args.length < least || args.length > most)
    malformed(`${name}() can't take ${args.length} arguments`);
  return (node, position, size) => {
    const values = args.map((argument) => argument(node, position, size));
    return compute(values, node, position, size);
  };
}
