// The syntax tree: what was written, with nothing resolved.
import type { Span } from "../diagnostics/span.js";
import type { ComparisonOperator, Constant, Template } from "../plan/expressions.js";
import type { PigType, Schema } from "../plan/types.js";
import type { AliasScope } from "../preprocess/mapped-text.js";

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface Name extends Node<"name"> {
  readonly text: string;
  readonly scope: AliasScope;
}

export interface Position extends Node<"position"> {
  readonly index: number;
}

export type Column = Name | Position;

/** A quoted string, with its escapes read, or a command in backticks. */
export interface Quoted extends Node<"string"> {
  readonly value: Template;
}

/** `a .. b`. A star is a range without ends. */
export interface Range extends Node<"range"> {
  readonly from?: Column;
  readonly to?: Column;
}

export interface Literal extends Node<"literal"> {
  readonly constant: Constant;
}

export interface FunctionCall extends Node<"call"> {
  readonly name: Name;
  readonly arguments: readonly Expression[];
}

/** Operators of one precedence, from left to right. */
export interface Chain extends Node<"arithmetic"> {
  readonly operands: Expression[];
  readonly operators: ("+" | "-" | "*" | "/" | "%")[];
}

export interface Case extends Node<"case"> {
  readonly subject?: Expression;
  readonly branches: readonly { readonly when: Expression; readonly then: Expression }[];
  readonly otherwise?: Expression;
  /** For a `?:`, until the round brackets that it needs have been seen. */
  readonly unbracketed?: boolean;
}

export interface Brackets extends Node<"brackets"> {
  readonly bracket: "(" | "{" | "[";
  readonly items: readonly Expression[];
}

export interface Projection extends Node<"projection"> {
  readonly operand: Expression;
  readonly columns: readonly (Column | Range)[];
}

export type Expression =
  | Column
  | Range
  | Literal
  | Quoted
  | FunctionCall
  | Chain
  | Case
  | Brackets
  | Projection
  | (Node<"parameter"> & { readonly name: string })
  | (Node<"map"> & { readonly entries: readonly Expression[] })
  | (Node<"lookup"> & { readonly operand: Expression; readonly key: Expression })
  | (Node<"negate" | "not" | "isNull" | "flatten"> & { readonly operand: Expression })
  | (Node<"cast"> & { readonly type: PigType; readonly operand: Expression })
  | (Node<"logic"> & { readonly operator: "and" | "or"; readonly operands: Expression[] })
  | (Node<"in"> & { readonly operand: Expression; readonly items: readonly Expression[] })
  | (Node<"comparison"> & {
      readonly operator: ComparisonOperator | "matches";
      readonly left: Expression;
      readonly right: Expression;
    });

export interface Declaration extends Node<"declaration"> {
  readonly fields: Schema;
}

/** A function with the arguments of its constructor, as after USING or DEFINE. */
export interface FunctionSpec extends Node<"function"> {
  readonly name: Name;
  readonly arguments: readonly Quoted[];
}

export interface Generated {
  readonly value: Expression;
  readonly as?: Declaration;
}

export interface SortColumn {
  readonly value: Expression;
  readonly descending: boolean;
}

export interface NestedStatement {
  readonly name: Name;
  readonly value: NestedOperator | Expression;
  readonly span: Span;
}

export interface Foreach<Input> extends Node<"foreach"> {
  readonly input: Input;
  readonly block: readonly NestedStatement[];
  readonly items: readonly Generated[];
}

/** The operators that work both on relations and, in a nested block, on bags. */
export type SharedOperator<Input> =
  | Foreach<Input>
  | (Node<"filter"> & { readonly input: Input; readonly condition: Expression })
  | (Node<"order"> & { readonly input: Input; readonly by: readonly SortColumn[] })
  | (Node<"distinct"> & { readonly input: Input })
  | (Node<"limit"> & { readonly input: Input; readonly count: Expression })
  | (Node<"cross"> & { readonly inputs: readonly Input[] });

export type NestedOperator = SharedOperator<Expression>;

export interface Load extends Node<"load"> {
  readonly path: Quoted;
  readonly using?: FunctionSpec;
  readonly as?: Declaration;
}

export interface KeyedInput {
  readonly input: Relation;
  readonly keys: readonly Expression[] | "all";
  /** INNER in a GROUP, and LEFT, RIGHT or FULL in a JOIN. */
  readonly mode?: "inner" | "left" | "right" | "full";
  readonly span: Span;
}

export interface Keyed<Kind extends string> extends Node<Kind> {
  readonly inputs: readonly KeyedInput[];
  readonly hint?: Quoted;
}

export interface Cube extends Node<"cube"> {
  readonly input: Relation;
  readonly clauses: readonly {
    readonly rollup: boolean;
    readonly dimensions: readonly Expression[];
  }[];
}

export interface Rank extends Node<"rank"> {
  readonly input: Relation;
  readonly by: readonly SortColumn[];
  readonly dense: boolean;
}

export interface Union extends Node<"union"> {
  readonly inputs: readonly Relation[];
  readonly onSchema: boolean;
}

export interface Stream extends Node<"stream"> {
  readonly input: Relation;
  readonly command: Quoted | Name;
  readonly as?: Declaration;
}

export type Relation = Operator & { readonly parallel?: Template };

type Operator =
  | Name
  | Node<"previous">
  | Load
  | Foreach<Relation>
  | (Node<"filter"> & { readonly input: Relation; readonly condition: Expression })
  | (Node<"order"> & { readonly input: Relation; readonly by: readonly SortColumn[] })
  | (Node<"distinct"> & { readonly input: Relation })
  | (Node<"limit"> & { readonly input: Relation; readonly count: Expression })
  | (Node<"cross"> & { readonly inputs: readonly Relation[] })
  | (Node<"sample"> & { readonly input: Relation; readonly fraction: Expression })
  | Keyed<"group">
  | Keyed<"join">
  | Cube
  | Rank
  | Union
  | Stream;

export interface Store extends Node<"store"> {
  readonly input: Relation;
  readonly path: Quoted;
  readonly using?: FunctionSpec;
}

export interface Split extends Node<"split"> {
  readonly input: Relation;
  readonly branches: readonly {
    readonly name: Name;
    readonly condition: Expression | "otherwise" | "otherwise all";
  }[];
}

/** `input(...)`, `output(...)`, `ship(...)`, `cache(...)` or `stderr(...)`. */
export interface StreamClause extends Node<"clause"> {
  readonly name: string;
  /** A path of null is stdin or stdout. */
  readonly items: readonly { readonly path: Quoted | null; readonly using?: FunctionSpec }[];
}

export interface StreamCommand extends Node<"streamCommand"> {
  readonly command: Quoted;
  readonly clauses: readonly StreamClause[];
}

/** A line for the shell, the file system or Grunt. */
export interface Command extends Node<"command"> {
  /** In lower case. */
  readonly name: string;
  /** All of them, the name as written first. */
  readonly words: readonly Template[];
  /** What follows the name, as written. */
  readonly rest: Template;
  readonly scope: AliasScope;
}

export type Statement =
  | (Node<"assignment"> & { readonly name?: Name; readonly relation: Relation })
  | Store
  | Split
  | (Node<"dump"> & { readonly input: Relation })
  | (Node<"describe"> & { readonly input: Relation })
  | (Node<"assert"> & {
      readonly input: Relation;
      readonly condition: Expression;
      readonly message?: Quoted;
    })
  | (Node<"define"> & { readonly name: Name; readonly value: FunctionSpec | StreamCommand })
  | Command;
