import { EOF } from "chevrotain";
import type { Alternatives } from "./base-parser.js";
import { type Bare, OperatorParser } from "./operator-parser.js";
import * as T from "./tokens.js";
import { K } from "./tokens.js";
import type * as Tree from "./tree.js";
import type { Relation, Statement } from "./tree.js";

export class StatementParser extends OperatorParser {
  readonly statement = this.RULE("statement", (): Statement => {
    const first = this.next();
    const name = this.OPTION({
      GATE: () => this.sees(2, T.Equals),
      DEF: () => {
        const alias = this.SUBRULE(this.name);
        this.CONSUME(T.Equals);
        return alias;
      },
    });
    const assigns = this.skips(0, T.Arrow) || name !== undefined;
    const GATE = () => !assigns;
    const statement = this.OR<Alternatives<Bare<Statement>>>({
      ERR_MSG: "an operator",
      DEF: [
        { GATE: () => !this.sees(2, T.Semicolon), ALT: () => this.SUBRULE(this.store) },
        { GATE, ALT: () => this.SUBRULE(this.show) },
        { GATE, ALT: () => this.SUBRULE(this.split) },
        { GATE, ALT: () => this.SUBRULE(this.assert) },
        { GATE, ALT: () => this.SUBRULE(this.define) },
        {
          GATE: () => !this.sees(2, T.Semicolon),
          ALT: (): Bare<Statement> => ({
            kind: "assignment",
            name,
            relation: this.SUBRULE(this.operator),
          }),
        },
        {
          GATE: () => assigns && (this.sees(2, T.Semicolon) || !this.sees(1, T.Name)),
          ALT: (): Bare<Statement> => ({
            kind: "assignment",
            name,
            relation: this.SUBRULE(this.relation),
          }),
        },
      ],
    });
    this.skips(1, T.Semicolon);
    return this.spanned<Statement>(first, statement);
  });

  private readonly store = this.RULE("store", (): Bare<Tree.Store> => {
    this.CONSUME(K.store);
    const input = this.SUBRULE(this.relation);
    this.CONSUME(K.into);
    const [path, using] = [this.SUBRULE(this.quoted), this.SUBRULE(this.using)];
    this.OPTION(() => (this.CONSUME(K.parallel), this.SUBRULE(this.expression)));
    return { kind: "store", input, path, using };
  });

  private readonly show = this.RULE("show", (): Bare<Statement> => {
    const word = this.OR([K.dump, K.describe].map((type) => ({ ALT: () => this.CONSUME(type) })));
    const input = this.OR1<Alternatives<Relation>>({
      ERR_MSG: "a relation",
      DEF: [
        { ALT: () => this.SUBRULE(this.relation) },
        {
          GATE: () => this.sees(1, T.Semicolon, EOF),
          ALT: (): Relation => ({ kind: "previous", span: this.spanFrom(word) }),
        },
      ],
    });
    return { kind: word.tokenType === K.dump ? "dump" : "describe", input };
  });

  private readonly split = this.RULE("split", (): Bare<Tree.Split> => {
    this.CONSUME(K.split);
    const input = this.SUBRULE(this.relation);
    this.CONSUME(K.into);
    return { kind: "split", input, branches: this.listOf(0, this.splitBranch) };
  });

  private readonly splitBranch = this.RULE("splitBranch", () => ({
    name: this.SUBRULE(this.name),
    condition: this.OR<Alternatives<Tree.Split["branches"][number]["condition"]>>({
      ERR_MSG: "IF or OTHERWISE",
      DEF: [
        { ALT: () => (this.CONSUME(K.if), this.SUBRULE(this.expression)) },
        {
          ALT: () => (
            this.CONSUME(K.otherwise),
            this.skips(0, K.all) ? "otherwise all" : "otherwise"
          ),
        },
      ],
    }),
  }));

  private readonly assert = this.RULE("assert", (): Bare<Statement> => {
    this.CONSUME(K.assert);
    const input = this.SUBRULE(this.relation);
    this.CONSUME(K.by);
    const condition = this.SUBRULE(this.expression);
    const message = this.OPTION(() => (this.CONSUME(T.Comma), this.SUBRULE(this.quoted)));
    return { kind: "assert", input, condition, message };
  });

  private readonly define = this.RULE("define", (): Bare<Statement> => {
    this.CONSUME(K.define);
    const name = this.SUBRULE(this.name);
    const value = this.OR<Alternatives<Tree.FunctionSpec | Tree.StreamCommand>>({
      ERR_MSG: "a function, a command in backticks, or a macro's parameters and RETURNS",
      DEF: [
        { ALT: () => this.SUBRULE(this.functionSpec) },
        {
          ALT: (): Tree.FunctionSpec | Tree.StreamCommand => {
            const command = this.SUBRULE(this.backticks);
            const clauses: Tree.StreamClause[] = [];
            this.MANY({
              GATE: () => this.sees(2, T.OpenRound),
              DEF: () => clauses.push(this.SUBRULE(this.streamClause)),
            });
            return { kind: "streamCommand", command, clauses, span: command.span };
          },
        },
      ],
    });
    return { kind: "define", name, value };
  });

  private readonly streamClause = this.RULE("streamClause", (): Tree.StreamClause => {
    const word = this.CONSUME(T.Identifier);
    this.CONSUME(T.OpenRound);
    const items = this.OPTION(() => this.listOf(0, this.streamItem)) ?? [];
    this.OPTION1(() => (this.CONSUME(K.limit), this.CONSUME(T.Numeral)));
    this.CONSUME(T.CloseRound);
    return { kind: "clause", name: word.image.toLowerCase(), items, span: this.spanFrom(word) };
  });

  private readonly streamItem = this.RULE("streamItem", () => ({
    path: this.OR<Alternatives<Tree.Quoted | null>>({
      ERR_MSG: "stdin, stdout or a path",
      DEF: [
        { ALT: () => this.SUBRULE(this.quoted) },
        {
          GATE: () => /^std(in|out)$/i.test(this.LA(1).image),
          ALT: () => (this.CONSUME(T.Identifier), null),
        },
      ],
    }),
    using: this.SUBRULE(this.using),
  }));

  constructor() {
    super();
    this.performSelfAnalysis();
  }
}
