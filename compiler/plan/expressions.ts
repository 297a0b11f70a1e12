// Typed expressions. Names are resolved and every implicit cast is explicit.
import type * as Runtime from "../../runtime/index.js";
import type { PlanNode } from "./nodes.js";
import type { PigType, TupleType } from "./types.js";

/** A value that is defined once: a column, a nested block's local, or a lambda's parameter. */
export interface Variable {
  /** A wish for its name in emitted code. */
  readonly name: string;
  readonly type: PigType;
  readonly neverNull?: boolean;
}

/** Something that emitted code can call. */
export type Callee =
  keyof typeof Runtime | `Math.${Extract<keyof Math, string>}` | "Number" | "BigInt";

/** Text in which parameters are still open, to be given when the module runs. */
export type Template = readonly (string | { readonly parameter: string })[];

export type Expression =
  | Constant
  | Reference
  | TupleOf
  | BagOf
  | Member
  | Call
  | Let
  | Cast
  | Arithmetic
  | Comparison
  | Ordering
  | Logic
  | Not
  | IsNull
  | Choice
  | Aggregate
  | ScalarRow
  | Parameter;

/** What a runtime function may be given. */
export type Argument = Expression | Lambda | Descriptor | Literal | Prepared | Imported;

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly type: PigType;
}

/** A scalar, or the null of any type. A bigdecimal is its spelling. */
export interface Constant extends Node<"constant"> {
  readonly value: null | boolean | number | bigint | string;
}

export interface Reference extends Node<"reference"> {
  readonly variable: Variable;
}

export interface TupleOf extends Node<"tuple"> {
  readonly type: TupleType;
  readonly items: readonly Expression[];
}

export interface BagOf extends Node<"bag"> {
  readonly rows: readonly Expression[];
}

/** Null if the tuple is null or too short. */
export interface Member extends Node<"member"> {
  readonly tuple: Expression;
  readonly index: number;
}

export interface CallTraits {
  /** The arguments that may be null. If any other is, the result is null without a call. */
  readonly acceptsNull?: readonly number[] | "all";
  /** Whether the function itself can return null. */
  readonly nullable?: boolean;
  /** Whether it can fail, and so must stay where it is and know its statement. */
  readonly fails?: boolean;
  /** Whether it can warn, as a cast can. It must then know its statement, but may be moved. */
  readonly warns?: boolean;
  /** Whether two calls can differ, so that it must be called exactly once. */
  readonly random?: boolean;
  /**
   * For a bag of one-field tuples, a class that FLATTEN can use instead of making the bag. It is
   * constructed from all arguments but the first, which goes to its `start`. See `Tokens`.
   */
  readonly cursor?: Callee;
  /** A function to use instead where a text is needed only until the next row. It takes a `TextSlot` first. */
  readonly intoSlot?: Callee;
}

export interface Call extends Node<"call">, CallTraits {
  readonly callee: Callee;
  readonly arguments: readonly Argument[];
}

/** Names a value so that it is computed once. If `strict`, a null value makes the whole null. */
export interface Let extends Node<"let"> {
  readonly variable: Variable;
  readonly value: Expression;
  readonly body: Expression;
  readonly strict: boolean;
}

export interface Cast extends Node<"cast"> {
  readonly operand: Expression;
}

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "negate";

/** The operands have the result's type. */
export interface Arithmetic extends Node<"arithmetic"> {
  readonly operator: ArithmeticOperator;
  readonly operands: readonly Expression[];
}

export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=";

/** The operands have one type. */
export interface Comparison extends Node<"comparison"> {
  readonly operator: ComparisonOperator;
  readonly left: Expression;
  readonly right: Expression;
}

/** Negative, zero or positive, by the first pair that differs. Null is smallest. */
export interface Ordering extends Node<"ordering"> {
  readonly pairs: readonly { readonly left: Expression; readonly right: Expression }[];
}

/** Three-valued, and lazy from left to right. */
export interface Logic extends Node<"logic"> {
  readonly operator: "and" | "or";
  readonly operands: readonly Expression[];
}

export interface Not extends Node<"not"> {
  readonly operand: Expression;
}

export interface IsNull extends Node<"isNull"> {
  readonly operand: Expression;
}

/** The result of the first true condition. A null condition before that makes it null. */
export interface Choice extends Node<"choice"> {
  readonly branches: readonly { readonly condition: Expression; readonly result: Expression }[];
  readonly otherwise: Expression;
}

/** How an aggregate combines two values, in any grouping. */
export interface Fold<Combine = Callee | Prepared> {
  /** A runtime function, or a user's that is made from constants. */
  readonly combine: Combine;
  /** An accumulator class that does the same in typed arrays, and its argument. */
  readonly accumulator?: readonly [Callee, ...string[]];
}

/** Counts or combines one value from each row, skipping nulls. Null if the bag is null. */
export interface Aggregate extends Node<"aggregate"> {
  readonly bag: Expression;
  readonly value: Lambda;
  readonly operation: "count" | Fold;
}

/** The only row of a relation that is used as a value. */
export interface ScalarRow extends Node<"scalar"> {
  readonly relation: PlanNode;
}

/** A chararray or a number that is made from parameters when the module runs. */
export interface Parameter extends Node<"parameter"> {
  readonly template: Template;
}

export interface Lambda {
  readonly kind: "lambda";
  readonly parameters: readonly Variable[];
  readonly body: Expression;
}

/** The runtime's `Type` object for a type. */
export interface Descriptor {
  readonly kind: "descriptor";
  readonly of: PigType;
}

export type LiteralValue =
  | null
  | boolean
  | number
  | bigint
  | string
  | readonly LiteralValue[]
  | { readonly [key: string]: LiteralValue | undefined };

/** A plain JavaScript value, such as an option that DEFINE gave. */
export interface Literal {
  readonly kind: "literal";
  readonly value: LiteralValue;
}

/** An export of one of the user's own modules. */
export interface Imported {
  readonly kind: "import";
  /** An absolute path. */
  readonly file: string;
  readonly name: string;
}

/**
 * Something to build before use, such as a pattern. From constants it is built once for the module,
 * and also by the compiler, so that a `PigError` from it becomes a diagnostic. Otherwise it is built
 * for each row, so the function should cache. A null argument makes the call that takes it null.
 */
export interface Prepared {
  readonly kind: "prepared";
  /** A wish for its name in emitted code. */
  readonly name?: string;
  /** Whether it changes as it is used, so that two that are alike can't be one. */
  readonly hasState?: boolean;
  readonly callee: Callee;
  readonly arguments: readonly Argument[];
}
