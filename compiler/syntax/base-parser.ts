import {
  EmbeddedActionsParser,
  EOF,
  type IToken,
  tokenMatcher,
  type TokenType,
  type IOrAlt,
} from "chevrotain";
import { reject } from "../diagnostics/diagnostic.js";
import type { Span } from "../diagnostics/span.js";
import { nearest } from "../diagnostics/suggest.js";
import { checkLimit } from "../limits.js";
import * as types from "../plan/types.js";
import type { Field, PigType, Schema } from "../plan/types.js";
import type { AliasScope } from "../preprocess/mapped-text.js";
import { stringValue } from "./literals.js";
import * as T from "./tokens.js";
import { K } from "./tokens.js";
import type * as Tree from "./tree.js";

/** The argument of an `OR` that gives this type. */
export type Alternatives<Result> = IOrAlt<Result>[];

/** Where the tokens being parsed came from. Offsets are theirs. */
export interface TokenSource {
  spanOf(start: number, end: number): Span;
  scopeAt(offset: number): AliasScope;
}

/** Other languages' names for Pig's types. */
const FOREIGN_TYPES = new Map([
  ["string", "chararray"],
  ["varchar", "chararray"],
  ["text", "chararray"],
  ["char", "chararray"],
  ["str", "chararray"],
  ["integer", "int"],
  ["bigint", "long"],
  ["bool", "boolean"],
  ["date", "datetime"],
  ["timestamp", "datetime"],
  ["decimal", "bigdecimal"],
  ["number", "double"],
]);

/**
 * The rules for names, strings and schemas. One token decides between alternatives, helped by gates,
 * because longer lookahead takes Chevrotain too long to prepare at every start.
 */
export abstract class BaseParser extends EmbeddedActionsParser {
  source?: TokenSource;
  depth = 0;

  constructor() {
    super(T.VOCABULARY, {
      maxLookahead: 1,
      skipValidations: true,
      // Each message is just what was expected. The caller words the rest.
      errorMessageProvider: {
        buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
        buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "",
        buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "",
        buildNotAllInputParsedMessage: () => "`;`",
      },
    });
  }

  /** Whether the token that many ahead, from 1, is of one of the types. */
  protected sees(ahead: number, ...wanted: TokenType[]): boolean {
    const token = this.LA(ahead);
    return wanted.some((type) => tokenMatcher(token, type));
  }

  protected next(): IToken {
    return this.RECORDING_PHASE ? ({ tokenType: EOF } as IToken) : this.LA(1);
  }

  /** From a token to the last one consumed. */
  protected spanFrom(first: IToken): Span {
    if (this.RECORDING_PHASE || !this.source) return {} as Span;
    const last = this.LA(0);
    return this.source.spanOf(first.startOffset, last.startOffset + last.image.length);
  }

  protected nameFrom(first: IToken, text = first.image): Tree.Name {
    const scope = this.RECORDING_PHASE ? undefined : this.source?.scopeAt(first.startOffset);
    return { kind: "name", text, scope: scope as AliasScope, span: this.spanFrom(first) };
  }

  /** Parses something that can contain its own kind. */
  protected deeper<Result>(parse: () => Result): Result {
    const { depth } = this;
    this.descend();
    const result = parse();
    this.depth = depth;
    return result;
  }

  protected descend(): void {
    this.ACTION(() => checkLimit("nesting", ++this.depth, this.spanFrom(this.LA(0))));
  }

  /** One or more with commas between. A rule can use each index once. */
  protected listOf<Item>(index: number, rule: () => Item): Item[] {
    const items = [this.subrule(100 + index, rule)];
    this.many(100 + index, () => {
      this.consume(100 + index, T.Comma);
      items.push(this.subrule(110 + index, rule));
    });
    return items;
  }

  /** Consumes the token if it is next. A rule can use each index once. */
  protected skips(index: number, type: TokenType): boolean {
    return this.option(120 + index, () => this.consume(120 + index, type)) !== undefined;
  }

  protected readonly name = this.RULE("name", () => this.nameFrom(this.CONSUME(T.Name)));

  protected readonly quoted = this.RULE("quoted", (): Tree.Quoted => {
    const token = this.CONSUME(T.Quoted);
    const span = this.spanFrom(token);
    return {
      kind: "string",
      value: this.ACTION(() => stringValue(token.image.slice(1, -1), span)),
      span,
    };
  });

  protected readonly className = this.RULE("className", () => {
    const words = [this.CONSUME(T.Word)];
    this.MANY(() => {
      this.CONSUME(T.Dot);
      words.push(this.CONSUME1(T.Word));
    });
    return this.nameFrom(words[0], words.map((word) => word.image).join("."));
  });

  protected readonly type: () => PigType = this.RULE("type", () =>
    this.deeper(() =>
      this.OR<Alternatives<PigType>>({
        ERR_MSG: "a type",
        DEF: [
          {
            ALT: () => ({
              kind: this.CONSUME(T.ScalarType).image.toLowerCase() as types.ScalarKind,
            }),
          },
          { ALT: () => this.SUBRULE(this.tupleType) },
          { ALT: () => this.SUBRULE(this.bagType) },
          { ALT: () => this.SUBRULE(this.mapType) },
          { ALT: () => this.unknownType(this.CONSUME(T.Identifier)) },
        ],
      }),
    ),
  );

  private unknownType(token: IToken): PigType {
    return this.ACTION(() => {
      const word = token.image;
      const near =
        FOREIGN_TYPES.get(word.toLowerCase()) ??
        nearest(
          word,
          types.SCALAR_TYPES.map(({ kind }) => kind),
        );
      return reject("unknown-type", this.spanFrom(token), word, near);
    });
  }

  private readonly tupleType = this.RULE("tupleType", () => {
    this.skips(0, K.tuple);
    this.CONSUME(T.OpenRound);
    const fields = this.OPTION(() => this.SUBRULE(this.fields));
    this.CONSUME(T.CloseRound);
    return types.tupleType(fields ?? null);
  });

  /** A name and a colon, where the name says nothing about the data. */
  private readonly label = this.RULE("label", () =>
    this.OPTION({
      GATE: () => this.sees(2, T.Colon),
      DEF: () => {
        const word = this.CONSUME(T.Word);
        this.CONSUME(T.Colon);
        return word.tokenType === K.null ? undefined : word.image;
      },
    }),
  );

  private readonly bagType = this.RULE("bagType", (): PigType => {
    this.skips(0, K.bag);
    this.CONSUME(T.OpenCurly);
    const rowName = this.SUBRULE(this.label);
    const row = this.OPTION(() => this.SUBRULE(this.tupleType));
    this.CONSUME(T.CloseCurly);
    return { kind: "bag", row: row ?? types.looseTuple, rowName };
  });

  private readonly mapType = this.RULE("mapType", () => {
    this.skips(0, K.map);
    this.CONSUME(T.OpenSquare);
    this.SUBRULE(this.label);
    const value = this.OPTION(() => this.SUBRULE(this.type));
    this.CONSUME(T.CloseSquare);
    return types.mapType(value);
  });

  /** Whether a type starts that many tokens ahead, and not a field that is named like one. */
  protected seesType(ahead: number): boolean {
    const opens = (word: TokenType, bracket: TokenType) =>
      this.sees(ahead, word) && this.sees(ahead + 1, bracket);
    if (this.sees(ahead, T.ScalarType)) return !this.sees(ahead + 1, T.Colon);
    return opens(K.tuple, T.OpenRound) || opens(K.bag, T.OpenCurly) || opens(K.map, T.OpenSquare);
  }

  private readonly field = this.RULE("field", () =>
    this.OR<Alternatives<Field>>({
      ERR_MSG: "a field's name",
      DEF: [
        {
          GATE: () => !this.seesType(1),
          ALT: () => {
            const name = this.CONSUME(T.Name).image;
            const type = this.OPTION(() => {
              this.CONSUME(T.Colon);
              return this.SUBRULE(this.type);
            });
            return types.field(name, type ?? types.bytearray);
          },
        },
        { ALT: () => types.field(null, this.SUBRULE1(this.type)) },
      ],
    }),
  );

  readonly fields: () => Schema = this.RULE("fields", () => {
    const first = this.next();
    const fields = this.listOf(0, this.field);
    this.ACTION(() => {
      checkLimit("fields", fields.length, this.spanFrom(first));
      const names = new Set<string>();
      for (const { name } of fields) {
        if (name !== null && names.has(name)) reject("duplicate-field", this.spanFrom(first), name);
        if (name !== null) names.add(name);
      }
    });
    return fields;
  });

  protected readonly declaration = this.RULE("declaration", (): Tree.Declaration => {
    const first = this.CONSUME(K.as);
    const fields = this.OR<Alternatives<Schema>>({
      ERR_MSG: "a name or a schema",
      DEF: [
        {
          ALT: () => {
            this.CONSUME(T.OpenRound);
            const listed = this.OPTION(() => this.SUBRULE(this.fields));
            this.CONSUME(T.CloseRound);
            return listed ?? [];
          },
        },
        { ALT: () => [this.SUBRULE(this.field)] },
      ],
    });
    return { kind: "declaration", fields, span: this.spanFrom(first) };
  });
}
