import { type IOrAlt, type IToken } from "chevrotain";
import type { Alternatives } from "./base-parser.js";
import { reject } from "../diagnostics/diagnostic.js";
import { templateOf } from "../preprocess/parameters.js";
import { ExpressionParser } from "./expression-parser.js";
import * as T from "./tokens.js";
import { K } from "./tokens.js";
import type * as Tree from "./tree.js";
import type { Expression, Relation } from "./tree.js";

/** A node whose span is still to be added. */
export type Bare<Node> = Node extends unknown ? Omit<Node, "span"> : never;

/** The operators that make a relation, or in a nested block a bag. */
export abstract class OperatorParser extends ExpressionParser {
  /** Whether the operator being parsed is in a nested block, where its inputs are bags. */
  nested = false;

  protected spanned<Node extends { span: unknown }>(first: IToken, node: Bare<Node>): Node {
    return { ...node, span: this.spanFrom(first) } as unknown as Node;
  }

  protected readonly relation: () => Relation = this.RULE("relation", () =>
    this.OR<Alternatives<Relation>>({
      ERR_MSG: "a relation",
      DEF: [
        { ALT: () => this.SUBRULE(this.name) },
        { ALT: (): Relation => ({ kind: "previous", span: this.spanFrom(this.CONSUME(T.At)) }) },
        {
          ALT: () => {
            this.CONSUME(T.OpenRound);
            const inner = this.deeper(() => this.SUBRULE(this.operator));
            this.CONSUME(T.CloseRound);
            return inner;
          },
        },
      ],
    }),
  );

  /** A relation or, in a nested block, a bag. */
  private readonly operand = this.RULE("operand", () =>
    this.OR<Alternatives<Relation | Expression>>({
      ERR_MSG: "a relation",
      DEF: [
        {
          GATE: () => this.nested && this.sees(2, T.OpenRound) && !this.sees(1, T.Identifier),
          ALT: () => this.SUBRULE(this.name),
        },
        { GATE: () => this.nested, ALT: () => this.SUBRULE(this.dereferenced) },
        { ALT: () => this.SUBRULE(this.relation) },
      ],
    }),
  ) as () => Relation;

  protected readonly operator: () => Relation = this.RULE("operator", () => {
    const first = this.next();
    const operator = this.OR<Alternatives<Bare<Relation>>>({
      ERR_MSG: "an operator",
      DEF: [
        { ALT: () => this.SUBRULE(this.sharedOperator) },
        { ALT: () => this.SUBRULE(this.load) },
        { ALT: () => this.SUBRULE(this.keyed) },
        { ALT: () => this.SUBRULE(this.cube) },
        { ALT: () => this.SUBRULE(this.stream) },
        ...this.simpleOperators(),
      ],
    });
    // Which partition Hadoop would give a row to doesn't change the rows.
    this.OPTION(() => {
      this.CONSUME(K.partition);
      this.CONSUME(K.by);
      this.SUBRULE(this.functionSpec);
    });
    const parallel = this.OPTION1(() => {
      this.CONSUME(K.parallel);
      return this.OR1<Alternatives<Relation["parallel"]>>({
        ERR_MSG: "a number",
        DEF: [
          { ALT: () => [this.CONSUME(T.Numeral).image] },
          { ALT: () => [{ parameter: this.CONSUME(T.Parameter).image.slice(1, -1) }] },
        ],
      });
    });
    return this.spanned<Relation>(first, { ...operator, parallel });
  });

  private simpleOperators(): IOrAlt<Bare<Relation>>[] {
    return [
      {
        ALT: () => {
          this.CONSUME(K.union);
          const onSchema = this.skips(0, K.onschema);
          return { kind: "union", onSchema, inputs: this.listOf(0, this.relation) };
        },
      },
      {
        ALT: () => {
          this.CONSUME(K.sample);
          return {
            kind: "sample",
            input: this.SUBRULE(this.relation),
            fraction: this.SUBRULE(this.expression),
          };
        },
      },
      {
        ALT: () => {
          this.CONSUME(K.rank);
          const input = this.SUBRULE1(this.relation);
          const by = this.OPTION2(() => this.SUBRULE(this.sortColumns)) ?? [];
          return { kind: "rank", input, by, dense: this.skips(1, K.dense) };
        },
      },
    ];
  }

  private readonly sharedOperator: () => Bare<Tree.SharedOperator<Relation>> = this.RULE(
    "sharedOperator",
    () =>
      this.OR<Alternatives<Bare<Tree.SharedOperator<Relation>>>>([
        { ALT: () => this.SUBRULE(this.foreach) },
        {
          ALT: () => {
            this.CONSUME(K.filter);
            const input = this.SUBRULE(this.operand);
            this.CONSUME(K.by);
            return { kind: "filter", input, condition: this.SUBRULE(this.expression) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(K.order);
            const [input, by] = [this.SUBRULE1(this.operand), this.SUBRULE(this.sortColumns)];
            const using = this.SUBRULE(this.using);
            this.ACTION(
              () =>
                using &&
                reject(
                  "unsupported",
                  using.span,
                  "ORDER with a Java comparator",
                  "compute a sort key with FOREACH",
                ),
            );
            return { kind: "order", input, by };
          },
        },
        {
          ALT: () => (
            this.CONSUME(K.distinct),
            { kind: "distinct", input: this.SUBRULE2(this.operand) }
          ),
        },
        {
          ALT: () => (
            this.CONSUME(K.cross),
            { kind: "cross", inputs: this.listOf(0, this.operand) }
          ),
        },
        {
          ALT: () => {
            this.CONSUME(K.limit);
            return {
              kind: "limit",
              input: this.SUBRULE3(this.operand),
              count: this.SUBRULE1(this.expression),
            };
          },
        },
      ]),
  );

  private readonly foreach = this.RULE("foreach", (): Bare<Tree.Foreach<Relation>> => {
    this.CONSUME(K.foreach);
    const input = this.SUBRULE(this.operand);
    const block: Tree.NestedStatement[] = [];
    const items = this.OR({
      ERR_MSG: "GENERATE or `{`",
      DEF: [
        { ALT: () => this.SUBRULE(this.generate) },
        {
          ALT: () => {
            this.CONSUME(T.OpenCurly);
            this.MANY(() => block.push(this.deeper(() => this.SUBRULE(this.nestedStatement))));
            const generated = this.SUBRULE1(this.generate);
            this.skips(0, T.Semicolon);
            this.CONSUME(T.CloseCurly);
            return generated;
          },
        },
      ],
    });
    return { kind: "foreach", input, block, items };
  });

  private readonly nestedStatement: () => Tree.NestedStatement = this.RULE(
    "nestedStatement",
    () => {
      const first = this.next();
      const name = this.SUBRULE(this.name);
      this.CONSUME(T.Equals);
      const { nested } = this;
      this.nested = true;
      const start = this.next();
      const value = this.OR<Alternatives<Tree.NestedStatement["value"]>>({
        ERR_MSG: "a value or a nested operator",
        DEF: [
          {
            GATE: () => this.sees(2, T.Name, T.Position, T.OpenRound),
            ALT: () =>
              this.spanned<Tree.NestedOperator>(
                start,
                this.SUBRULE(this.sharedOperator) as Bare<Tree.NestedOperator>,
              ),
          },
          { ALT: () => this.SUBRULE(this.expression) },
        ],
      });
      this.nested = nested;
      this.CONSUME(T.Semicolon);
      return { name, value, span: this.spanFrom(first) };
    },
  );

  private readonly generate = this.RULE("generate", () => {
    this.CONSUME(K.generate);
    return this.listOf(0, this.generated);
  });

  private readonly generated = this.RULE("generated", (): Tree.Generated => ({
    value: this.SUBRULE(this.expression),
    as: this.OPTION(() => this.SUBRULE(this.declaration)),
  }));

  private readonly sortColumns = this.RULE("sortColumns", () => {
    this.CONSUME(K.by);
    return this.listOf(0, this.sortColumn);
  });

  private readonly sortColumn = this.RULE("sortColumn", (): Tree.SortColumn => {
    const inBrackets = () => this.sees(3, K.asc, K.desc);
    const opened = this.OPTION({ GATE: inBrackets, DEF: () => this.CONSUME(T.OpenRound) });
    const value = this.SUBRULE(this.expression);
    const descending = !this.skips(0, K.asc) && this.ACTION(() => this.sees(1, K.desc));
    this.skips(1, K.desc);
    this.OPTION1({ GATE: () => opened !== undefined, DEF: () => this.CONSUME(T.CloseRound) });
    return { value, descending };
  });

  readonly functionSpec = this.RULE("functionSpec", (): Tree.FunctionSpec => {
    const first = this.next();
    const name = this.SUBRULE(this.className);
    const args = this.OPTION(() => {
      this.CONSUME(T.OpenRound);
      const listed = this.OPTION1(() => this.listOf(0, this.quoted));
      this.CONSUME(T.CloseRound);
      return listed;
    });
    return { kind: "function", name, arguments: args ?? [], span: this.spanFrom(first) };
  });

  protected readonly using = this.RULE("using", () =>
    this.OPTION(() => (this.CONSUME(K.using), this.SUBRULE(this.functionSpec))),
  );

  private readonly load = this.RULE("load", (): Bare<Tree.Load> => {
    this.CONSUME(K.load);
    const [path, using] = [this.SUBRULE(this.quoted), this.SUBRULE(this.using)];
    return { kind: "load", path, using, as: this.OPTION(() => this.SUBRULE(this.declaration)) };
  });

  /** GROUP, COGROUP or JOIN. */
  private readonly keyed = this.RULE(
    "keyed",
    (): Bare<Tree.Keyed<"group"> | Tree.Keyed<"join">> => {
      const word = this.OR(
        [K.group, K.cogroup, K.join].map((type) => ({ ALT: () => this.CONSUME(type) })),
      );
      const inputs = this.listOf(0, this.keyedInput);
      const hint = this.OPTION(() => {
        this.CONSUME(K.using);
        const token = this.OR1({
          ERR_MSG: "a hint in quotes",
          DEF: [T.Quoted, T.DoubleQuoted].map((type) => ({ ALT: () => this.CONSUME(type) })),
        });
        return this.ACTION(() => this.verbatim(token));
      });
      return { kind: word.tokenType === K.join ? "join" : "group", inputs, hint };
    },
  );

  private verbatim(token: IToken): Tree.Quoted {
    return {
      kind: "string",
      value: templateOf(token.image.slice(1, -1)),
      span: this.spanFrom(token),
    };
  }

  private readonly keyedInput = this.RULE("keyedInput", (): Tree.KeyedInput => {
    const first = this.next();
    const input = this.SUBRULE(this.relation);
    const keys = this.OR<Alternatives<Tree.KeyedInput["keys"]>>({
      ERR_MSG: "BY or ALL",
      DEF: [
        {
          ALT: () => {
            this.CONSUME(K.by);
            const key = this.SUBRULE(this.expression);
            return key.kind === "brackets" && key.bracket === "(" ? key.items : [key];
          },
        },
        ...[K.all, K.any].map((type) => ({ ALT: () => (this.CONSUME(type), "all" as const) })),
      ],
    });
    const modes = [K.inner, K.left, K.right, K.full].map((type) => ({
      ALT: () => this.CONSUME(type),
    }));
    const mode = this.OPTION(() => this.OR1(modes).image?.toLowerCase() as Tree.KeyedInput["mode"]);
    this.skips(0, K.outer);
    return { input, keys, mode, span: this.spanFrom(first) };
  });

  private readonly cube = this.RULE("cube", (): Bare<Tree.Cube> => {
    this.CONSUME(K.cube);
    const input = this.SUBRULE(this.relation);
    this.CONSUME(K.by);
    return { kind: "cube", input, clauses: this.listOf(0, this.cubeClause) };
  });

  private readonly cubeClause = this.RULE("cubeClause", () => {
    const word = this.OR({
      ERR_MSG: "CUBE or ROLLUP",
      DEF: [K.cube, K.rollup].map((type) => ({ ALT: () => this.CONSUME(type) })),
    });
    this.CONSUME(T.OpenRound);
    const dimensions = this.listOf(0, this.expression);
    this.CONSUME(T.CloseRound);
    return { rollup: word.tokenType === K.rollup, dimensions };
  });

  protected readonly backticks = this.RULE("backticks", () =>
    this.verbatim(this.CONSUME(T.Backticks)),
  );

  private readonly stream = this.RULE("stream", (): Bare<Tree.Stream> => {
    this.CONSUME(K.stream);
    const input = this.SUBRULE(this.relation);
    this.CONSUME(K.through);
    const command = this.OR<Alternatives<Tree.Quoted | Tree.Name>>({
      ERR_MSG: "a command in backticks, or its name",
      DEF: [{ ALT: () => this.SUBRULE(this.backticks) }, { ALT: () => this.SUBRULE(this.name) }],
    });
    return {
      kind: "stream",
      input,
      command,
      as: this.OPTION(() => this.SUBRULE(this.declaration)),
    };
  });
}
