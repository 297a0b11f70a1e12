// Finds the Java classes that a script names and that nothing stands for, with what its statements say
// of each. Stand-ins let the analysis go on, to find the types at the later calls too.
import type { Analysis } from "../analyze/analysis.js";
import { hintForSqlFunction } from "../analyze/function-habits.js";
import type {
  CallSite,
  FormatDeclaration,
  FormatSite,
  FunctionDeclaration,
} from "../catalog/declaration.js";
import { formatsByName, functionsByName } from "../catalog/index.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import { constant } from "../plan/build.js";
import * as t from "../plan/types.js";
import type * as Tree from "../syntax/tree.js";

export interface MissingUse {
  readonly className: string;
  readonly role: "function" | "loader" | "storer";
  /** How many arguments its constructor gets. */
  readonly options: number;
  /** A function's result or a loader's row, if the statement shows it. */
  readonly gives?: t.PigType;
  /** A function's arguments or a storer's row, if the analysis got that far. */
  takes?: t.Schema;
}

type TreeNode = Tree.Statement | Tree.Relation | Tree.Expression | Tree.Generated;

/** The part of a node whose type follows from the node, with that type. */
function expectations(node: TreeNode): [unknown, t.PigType][] {
  if (!("kind" in node)) {
    const { value, as } = node;
    if (!as) return [];
    if (value.kind === "flatten") return [[value.operand, t.bagType(as.fields)]];
    return [[value, as.fields[0]?.type ?? t.bytearray]];
  }
  if (node.kind === "filter" || node.kind === "assert") return [[node.condition, t.boolean]];
  if (node.kind === "split") return node.branches.map(({ condition }) => [condition, t.boolean]);
  if (node.kind === "case" && !node.subject)
    return node.branches.map(({ when }) => [when, t.boolean]);
  if (node.kind === "not") return [[node.operand, t.boolean]];
  if (node.kind === "cast") return [[node.operand, node.type]];
  return node.kind === "logic" ? node.operands.map((operand) => [operand, t.boolean]) : [];
}

export class MissingClasses {
  /** By the span of the name in the statement. */
  private readonly bySpan = new Map<Span, MissingUse>();

  constructor(private readonly analysis: Analysis) {}

  get uses(): MissingUse[] {
    return [...this.bySpan.values()];
  }

  private isMissing(name: string, role: MissingUse["role"]): boolean {
    const { userCode } = this.analysis;
    const isBuiltIn =
      role === "function" ? functionsByName.has(name) : formatsByName.get(name)?.[role];
    if (isBuiltIn || userCode.exportNamed(name) || userCode.functions.has(name)) return false;
    if (name.includes(".")) return userCode.isNamespaceRead(name) === undefined;
    if (hintForSqlFunction(name)) return false;
    // A short name that is near a known one is more likely a slip.
    return !nearest(name, [
      ...functionsByName.keys(),
      ...formatsByName.keys(),
      ...this.analysis.definitions.keys(),
    ]);
  }

  private note(name: Tree.Name, role: MissingUse["role"], given: number, gives?: t.PigType): void {
    const defined = this.analysis.definitions.get(name.text);
    const spec = defined?.kind === "function" ? defined : undefined;
    const className = (spec?.name ?? name).text;
    const options = given || (spec?.arguments.length ?? 0);
    if (this.isMissing(className, role))
      this.bySpan.set(name.span, { className, role, options, gives });
  }

  /** Called for each statement before it is analyzed. */
  search(statement: Tree.Statement): void {
    const expected = new Map<unknown, t.PigType>();
    const visit = (part: unknown): void => {
      if (typeof part !== "object" || part === null) return;
      const node = part as TreeNode;
      for (const [child, type] of expectations(node)) expected.set(child, type);
      if ("kind" in node && node.kind === "call")
        this.note(node.name, "function", 0, expected.get(node));
      if ("using" in node && node.using && "kind" in node) {
        const row = node.kind === "load" && node.as ? t.tupleType(node.as.fields) : undefined;
        this.note(
          node.using.name,
          node.kind === "load" ? "loader" : "storer",
          node.using.arguments.length,
          row,
        );
      }
      for (const [key, child] of Object.entries(part))
        if (key !== "span" && key !== "scope") visit(child);
    };
    visit(statement);
  }

  standInFunction(span: Span): FunctionDeclaration | undefined {
    const use = this.bySpan.get(span);
    if (!use) return undefined;
    const result = constant(null, use.gives ?? t.bytearray);
    const build = (site: CallSite) => {
      use.takes = site.arguments.map(({ type }, i) => t.field(site.names[i], type));
      return result;
    };
    const overloads = [{ parameters: [], rest: "any", returns: "any", build }] as const;
    return { name: use.className, summary: "", overloads, buildFromRow: () => result };
  }

  standInFormat(span: Span): FormatDeclaration | undefined {
    const use = this.bySpan.get(span);
    if (!use) return undefined;
    const resolve = ({ schema }: FormatSite) => {
      use.takes = schema ?? undefined;
      return { arguments: [] };
    };
    const role = { runtime: "pigStorage", parameters: ["..."], resolve } as const;
    return { name: use.className, summary: "", loader: role, storer: role };
  }
}
