import type { IToken } from "chevrotain";
import { reject } from "../diagnostics/diagnostic.js";
import { checkLimit } from "../limits.js";
import { constant, FALSE, TRUE } from "../plan/build.js";
import type { Constant } from "../plan/expressions.js";
import { bytearray } from "../plan/types.js";
import { type Alternatives, BaseParser } from "./base-parser.js";
import { bracketed, numberConstant } from "./literals.js";
import * as T from "./tokens.js";
import { K } from "./tokens.js";
import type { Brackets, Case, Chain, Column, Expression, Range } from "./tree.js";

const [CHOICE, OR, AND, COMPARISON, SUM, PRODUCT] = [0, 1, 2, 3, 4, 5];

const PRECEDENCE = new Map([
  ["or", OR],
  ["and", AND],
  ["+", SUM],
  ["-", SUM],
  ["*", PRODUCT],
  ["/", PRODUCT],
  ["%", PRODUCT],
]);

const COMPARISON_WORDS = { eq: "==", neq: "!=", lt: "<", lte: "<=", gt: ">", gte: ">=" } as const;

const precedenceOf = (operator: IToken) =>
  PRECEDENCE.get(operator.image.toLowerCase()) ?? COMPARISON;

/** These may follow a range that has no end. */
const AFTER_RANGE = [
  K.asc,
  K.desc,
  K.dense,
  K.parallel,
  K.partition,
  K.inner,
  K.outer,
  K.left,
  K.right,
  K.full,
];

export abstract class ExpressionParser extends BaseParser {
  protected readonly expression = this.RULE("expression", (): Expression =>
    this.SUBRULE(this.operation, { ARGS: [CHOICE] }),
  );

  /** Precedence climbing: an operand, and the operators after it that bind at least this tightly. */
  private readonly operation: (least: number) => Expression = this.RULE(
    "operation",
    (least: number) => {
      const first = this.next();
      const { depth } = this;
      let left = this.SUBRULE(this.prefixed);
      /** The precedence of the chain that `left` is, if more operands may be added to it. */
      let chain = -1;
      this.MANY({
        GATE: () => (this.sees(1, T.Question) ? CHOICE : precedenceOf(this.LA(1))) >= least,
        DEF: () => {
          const precedence = this.ACTION(() => precedenceOf(this.LA(1)));
          const continues = precedence === chain && precedence !== COMPARISON;
          if (!continues) this.descend();
          left = this.OR<Alternatives<Expression>>([
            {
              ALT: () => {
                const operator = this.CONSUME(T.Operator);
                const right = this.SUBRULE(this.operation, { ARGS: [precedence + 1] });
                return this.ACTION(() => this.combine(left, operator, right, continues, first));
              },
            },
            { ALT: () => this.SUBRULE(this.test, { ARGS: [left, first] }) },
            {
              ALT: () => {
                this.depth = depth;
                return this.SUBRULE(this.branches, { ARGS: [left, first] });
              },
            },
          ]);
          chain = precedence;
        },
      });
      this.depth = depth;
      return left;
    },
  );

  private combine(
    left: Expression,
    token: IToken,
    right: Expression,
    continues: boolean,
    first: IToken,
  ): Expression {
    const operator = token.image.toLowerCase();
    const span = this.spanFrom(first);
    if (operator === "and" || operator === "or") {
      const operands = continues && left.kind === "logic" ? left.operands : [left];
      operands.push(right);
      return { kind: "logic", operator, operands, span };
    }
    if (precedenceOf(token) === COMPARISON) {
      const symbol = COMPARISON_WORDS[operator as keyof typeof COMPARISON_WORDS] ?? operator;
      return { kind: "comparison", operator: symbol, left, right, span };
    }
    const { operands, operators }: Pick<Chain, "operands" | "operators"> =
      continues && left.kind === "arithmetic" ? left : { operands: [left], operators: [] };
    operators.push(operator as Chain["operators"][number]);
    checkLimit("terms", operands.push(right), span);
    return { kind: "arithmetic", operands, operators, span };
  }

  /** IS NULL and IN, with their negations. */
  private readonly test = this.RULE("test", (operand: Expression, first: IToken): Expression => {
    const negated = (isNegated: boolean, test: Expression): Expression =>
      isNegated ? { kind: "not", operand: test, span: test.span } : test;
    return this.OR([
      {
        ALT: () => {
          this.CONSUME(K.is);
          const not = this.skips(0, K.not);
          this.CONSUME(K.null);
          return negated(not, { kind: "isNull", operand, span: this.spanFrom(first) });
        },
      },
      {
        ALT: () => {
          const not = this.skips(1, K.not);
          this.CONSUME(K.in);
          this.CONSUME(T.OpenRound);
          const items = this.listOf(0, this.expression);
          this.CONSUME(T.CloseRound);
          return negated(not, { kind: "in", operand, items, span: this.spanFrom(first) });
        },
      },
    ]);
  });

  private readonly branches = this.RULE("branches", (when: Expression, first: IToken): Case => {
    this.CONSUME(T.Question);
    const then = this.SUBRULE(this.operation, { ARGS: [OR] });
    this.CONSUME(T.Colon);
    const otherwise = this.SUBRULE1(this.operation, { ARGS: [OR] });
    return {
      kind: "case",
      branches: [{ when, then }],
      otherwise,
      unbracketed: true,
      span: this.spanFrom(first),
    };
  });

  private readonly prefixed: () => Expression = this.RULE("prefixed", () => {
    const first = this.next();
    return this.OR<Alternatives<Expression>>({
      ERR_MSG: "a value",
      DEF: [
        {
          ALT: (): Expression => {
            this.CONSUME(K.not);
            const operand = this.deeper(() => this.SUBRULE(this.operation, { ARGS: [COMPARISON] }));
            return { kind: "not", operand, span: this.spanFrom(first) };
          },
        },
        {
          GATE: () => !this.sees(2, T.Numeral),
          ALT: (): Expression => {
            this.CONSUME(T.Minus);
            const operand = this.deeper(() => this.SUBRULE(this.prefixed));
            return { kind: "negate", operand, span: this.spanFrom(first) };
          },
        },
        {
          GATE: () => this.seesCast(),
          ALT: (): Expression => {
            this.CONSUME(T.OpenRound);
            const type = this.SUBRULE(this.type);
            this.CONSUME(T.CloseRound);
            const operand = this.deeper(() => this.SUBRULE1(this.prefixed));
            return { kind: "cast", type, operand, span: this.spanFrom(first) };
          },
        },
        { ALT: () => this.SUBRULE(this.dereferenced) },
      ],
    });
  });

  private seesCast(): boolean {
    if (this.sees(2, T.ScalarType)) return this.sees(3, T.CloseRound);
    const bareMap = this.sees(3, T.CloseSquare) && this.sees(5, T.Name, T.Position);
    if (this.sees(2, T.OpenSquare)) return bareMap || this.seesType(3);
    // `(string) x` can only be a cast, and as one it gets a message about the type.
    const unknown =
      this.sees(2, T.Identifier) &&
      this.sees(3, T.CloseRound) &&
      this.sees(4, T.Identifier, T.Position);
    return unknown || this.seesType(2);
  }

  protected readonly dereferenced = this.RULE("dereferenced", (): Expression => {
    const first = this.next();
    const { depth } = this;
    let operand = this.SUBRULE(this.primary);
    this.MANY(() => {
      this.descend();
      operand = this.OR<Alternatives<Expression>>([
        {
          ALT: () => {
            this.CONSUME(T.Dot);
            const columns = this.SUBRULE(this.projected);
            return { kind: "projection", operand, columns, span: this.spanFrom(first) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(T.Hash);
            const key = this.SUBRULE1(this.primary);
            return { kind: "lookup", operand, key, span: this.spanFrom(first) };
          },
        },
      ]);
    });
    this.depth = depth;
    return operand;
  });

  private readonly projected = this.RULE("projected", () =>
    this.OR<Alternatives<(Column | Range)[]>>({
      ERR_MSG: "a field",
      DEF: [
        { ALT: () => [this.SUBRULE(this.column)] },
        {
          ALT: () => {
            this.CONSUME(T.OpenRound);
            const columns = this.listOf(0, this.columnOrRange);
            this.CONSUME(T.CloseRound);
            return columns;
          },
        },
      ],
    }),
  );

  private readonly column = this.RULE("column", () =>
    this.OR<Alternatives<Column>>({
      ERR_MSG: "a field",
      DEF: [
        { ALT: () => this.SUBRULE(this.name) },
        {
          ALT: (): Column => {
            const token = this.CONSUME(T.Position);
            const [index, span] = [Number(token.image.slice(1)), this.spanFrom(token)];
            this.ACTION(() => checkLimit("fields", index + 1, span));
            return { kind: "position", index, span };
          },
        },
      ],
    }),
  );

  private readonly columnOrRange = this.RULE("columnOrRange", (): Column | Range => {
    const first = this.next();
    return this.OR<Alternatives<Column | Range>>({
      ERR_MSG: "a field",
      DEF: [
        {
          ALT: (): Column | Range => ({ kind: "range", span: this.spanFrom(this.CONSUME(T.Star)) }),
        },
        { ALT: () => this.SUBRULE(this.restOfRange, { ARGS: [undefined, first] }) },
        {
          ALT: () => {
            const from = this.SUBRULE(this.column);
            return (
              this.OPTION(() => this.SUBRULE1(this.restOfRange, { ARGS: [from, first] })) ?? from
            );
          },
        },
      ],
    });
  });

  private readonly restOfRange = this.RULE(
    "restOfRange",
    (from: Column | undefined, first: IToken): Range => {
      this.CONSUME(T.Dots);
      const to = this.OPTION({
        GATE: () => !this.sees(1, ...AFTER_RANGE),
        DEF: () => this.SUBRULE(this.column),
      });
      return { kind: "range", from, to, span: this.spanFrom(first) };
    },
  );

  private readonly primary: () => Expression = this.RULE("primary", () => {
    const first = this.next();
    const literal = (constant: Constant): Expression => ({
      kind: "literal",
      constant,
      span: this.spanFrom(first),
    });
    return this.OR<Alternatives<Expression>>({
      ERR_MSG: "a value",
      DEF: [
        { GATE: () => this.seesCall(), ALT: () => this.deeper(() => this.SUBRULE(this.call)) },
        { ALT: () => this.SUBRULE(this.columnOrRange) },
        { ALT: () => this.SUBRULE(this.quoted) },
        {
          ALT: () => {
            const sign = this.skips(0, T.Minus) ? "-" : "";
            const { image } = this.CONSUME(T.Numeral);
            return this.ACTION(() => literal(numberConstant(sign + image, this.spanFrom(first))));
          },
        },
        { ALT: () => (this.CONSUME(K.null), literal(constant(null, bytearray))) },
        { ALT: () => (this.CONSUME(K.true), literal(TRUE)) },
        { ALT: () => (this.CONSUME(K.false), literal(FALSE)) },
        {
          ALT: (): Expression => ({
            kind: "parameter",
            name: this.CONSUME(T.Parameter).image.slice(1, -1),
            span: this.spanFrom(first),
          }),
        },
        { ALT: () => this.deeper(() => this.SUBRULE(this.caseExpression)) },
        { ALT: () => this.deeper(() => this.SUBRULE(this.brackets)) },
      ],
    });
  });

  private seesCall(): boolean {
    let ahead = 1;
    while (this.sees(ahead + 1, T.Dot) && this.sees(ahead + 2, T.Word)) ahead += 2;
    return this.sees(1, T.Name) && this.sees(ahead + 1, T.OpenRound);
  }

  private readonly call = this.RULE("call", (): Expression => {
    const first = this.next();
    const name = this.SUBRULE(this.className);
    this.CONSUME(T.OpenRound);
    this.ACTION(() => {
      if (/^invoke$/i.test(name.text)) reject("unsupported", name.span, "invoking Java methods");
    });
    const args = this.OPTION(() => this.listOf(0, this.expression)) ?? [];
    this.CONSUME(T.CloseRound);
    const span = this.spanFrom(first);
    if (first.tokenType === K.flatten && args.length === 1)
      return { kind: "flatten", operand: args[0], span };
    return { kind: "call", name, arguments: args, span };
  });

  private readonly caseExpression = this.RULE("caseExpression", (): Case => {
    const first = this.CONSUME(K.case);
    const subject = this.OPTION({
      GATE: () => !this.sees(1, K.when),
      DEF: () => this.SUBRULE(this.expression),
    });
    const branches: Case["branches"][number][] = [];
    this.AT_LEAST_ONE({
      ERR_MSG: "WHEN",
      DEF: () => {
        this.CONSUME(K.when);
        const when = this.SUBRULE1(this.expression);
        this.CONSUME(K.then);
        branches.push({ when, then: this.SUBRULE2(this.expression) });
      },
    });
    const otherwise = this.OPTION1(() => {
      this.CONSUME(K.else);
      return this.SUBRULE3(this.expression);
    });
    this.CONSUME(K.end);
    return { kind: "case", subject, branches, otherwise, span: this.spanFrom(first) };
  });

  private readonly brackets = this.RULE("brackets", (): Expression => {
    const first = this.next();
    const pairs = [
      [T.OpenRound, T.CloseRound],
      [T.OpenCurly, T.CloseCurly],
      [T.OpenSquare, T.CloseSquare],
    ];
    const items = this.OR(
      pairs.map(([open, close], index) => ({
        ALT: () => {
          this.consume(index, open);
          const listed = this.option(index, () => this.listOf(index, this.expression));
          this.consume(index, close);
          return listed ?? [];
        },
      })),
    );
    return this.ACTION(() =>
      bracketed(first.image as Brackets["bracket"], items, this.spanFrom(first)),
    );
  });
}
