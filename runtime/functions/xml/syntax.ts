// Turns an XPath 1.0 expression into a function, once for all the rows that use it.
import { callOf } from "./functions.js";
import { AXES, type AxisName, malformed, type NodeTest } from "./nodes.js";
import { ANY_NODE, atAnyDepth, filtered, locationPath, nameTest, type Step } from "./steps.js";
import { asBoolean, asNodes, asNumber, operatorFor, type Path } from "./values.js";

const TOKEN =
  /"[^"]*"|'[^']*'|\d+\.?\d*|\.\d+|\.\.|::|\/\/|[!<>]=|[\p{ID_Start}_][\p{ID_Continue}.-]*(?::(?:\*|[\p{ID_Start}_][\p{ID_Continue}.-]*))?|\S/gu;
const NAME = /^[\p{ID_Start}_*]/u;
const STRING = /^["'][^]/;
const NUMBER = /^\.?\d/;
const NODE_TYPES = ["node", "text", "comment", "processing-instruction"];
/** From the loosest. */
const OPERATORS = [
  ["or"],
  ["and"],
  ["=", "!="],
  ["<", "<=", ">", ">="],
  ["+", "-"],
  ["*", "div", "mod"],
];

function operation(symbol: string, left: Path, right: Path): Path {
  if (symbol === "or") return (...at) => asBoolean(left(...at)) || asBoolean(right(...at));
  if (symbol === "and") return (...at) => asBoolean(left(...at)) && asBoolean(right(...at));
  const operate = operatorFor(symbol);
  return (node, position, size) => operate(left(node, position, size), right(node, position, size));
}

class PathParser {
  private readonly tokens: string[];
  private at = 0;

  constructor(
    source: string,
    private readonly anyNamespace: boolean,
  ) {
    this.tokens = source.match(TOKEN) ?? [];
  }

  whole(): Path {
    const path = this.expression();
    return this.at === this.tokens.length ? path : this.unexpected();
  }

  private peek(ahead = 0): string {
    return this.tokens.at(this.at + ahead) ?? "";
  }

  private next(): string {
    return this.tokens[this.at++];
  }

  private takes(token: string): boolean {
    return this.peek() === token && this.next() !== "";
  }

  private expect(token: string): void {
    if (!this.takes(token)) this.unexpected();
  }

  private unexpected(): never {
    return malformed(
      this.peek() ? `the path can't go on with ${this.peek()}` : "the path ends early",
    );
  }

  private expression(level = 0): Path {
    if (level === OPERATORS.length) return this.negation();
    let path = this.expression(level + 1);
    while (OPERATORS[level].includes(this.peek()))
      path = operation(this.next(), path, this.expression(level + 1));
    return path;
  }

  private negation(): Path {
    if (this.takes("-")) {
      const operand = this.negation();
      return (...at) => -asNumber(operand(...at));
    }
    let path = this.path();
    while (this.takes("|")) path = operation("|", path, this.path());
    return path;
  }

  private path(): Path {
    if (this.peek() === "/" || this.peek() === "//") {
      const root: Path = (node) => [node.document[0]];
      const isAlone = this.peek() === "/" && !/^[\p{ID_Start}_*@.]/u.test(this.peek(1));
      return isAlone && this.next() ? root : locationPath(root, this.steps([]));
    }
    const primary = this.primary();
    if (!primary) return locationPath((node) => [node], this.steps([this.step()]));
    const predicates = this.predicates();
    const start: Path =
      predicates.length > 0 ? (...at) => filtered(asNodes(primary(...at)), predicates) : primary;
    const steps = this.steps([]);
    return steps.length > 0 ? locationPath(start, steps) : start;
  }

  /** Null at the start of a step. */
  private primary(): Path | null {
    const token = this.peek();
    if (STRING.test(token) || NUMBER.test(token)) {
      const value = NUMBER.test(this.next()) ? Number(token) : token.slice(1, -1);
      return () => value;
    }
    if (this.takes("(")) {
      const inner = this.expression();
      this.expect(")");
      return inner;
    }
    if (!NAME.test(token) || this.peek(1) !== "(" || NODE_TYPES.includes(token)) return null;
    this.at += 2;
    const args = [];
    while (!this.takes(")")) {
      if (args.length > 0) this.expect(",");
      args.push(this.expression());
    }
    return callOf(token, args, this.anyNamespace);
  }

  private steps(steps: Step[]): Step[] {
    for (;;) {
      if (this.takes("//")) steps.push(...atAnyDepth(this.step()));
      else if (this.takes("/")) steps.push(this.step());
      else return steps;
    }
  }

  private step(): Step {
    if (this.takes(".")) return { axis: "self", test: ANY_NODE, predicates: [] };
    if (this.takes("..")) return { axis: "parent", test: ANY_NODE, predicates: [] };
    const axis = this.axis();
    const test = this.nodeTest(axis);
    const hasPosition = this.peek() === "[" && NUMBER.test(this.peek(1)) && this.peek(2) === "]";
    const most = hasPosition ? Number(this.peek(1)) : Infinity;
    return { axis, test, predicates: this.predicates(), most };
  }

  private axis(): AxisName {
    if (this.takes("@")) return "attribute";
    if (this.peek(1) !== "::") return "child";
    const name = this.next();
    this.at++;
    return Object.hasOwn(AXES, name) ? (name as AxisName) : malformed(`there is no axis ${name}`);
  }

  private nodeTest(axis: AxisName): NodeTest {
    if (!NAME.test(this.peek())) this.unexpected();
    const name = this.next();
    if (!NODE_TYPES.includes(name) || !this.takes("("))
      return nameTest(name, axis, this.anyNamespace);
    const hasTarget = name === "processing-instruction" && STRING.test(this.peek());
    const target = hasTarget ? this.next().slice(1, -1) : null;
    this.expect(")");
    if (name === "node") return ANY_NODE;
    return (node) => node.kind === name && (target === null || node.name === target);
  }

  private predicates(): Path[] {
    const predicates = [];
    while (this.takes("[")) {
      predicates.push(this.expression());
      this.expect("]");
    }
    return predicates;
  }
}

export function parsePath(source: string, anyNamespace: boolean): Path {
  return new PathParser(source, anyNamespace).whole();
}
