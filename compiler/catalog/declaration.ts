// What there is to say about a function or a format. The checker, the emitter and the reference
// pages all work from these declarations.
import type { Callee, CallTraits, Expression, Template } from "../plan/expressions.js";
import type { PigType, Schema } from "../plan/types.js";

interface Named {
  readonly name: string;
  /** Its Java package. The default is Pig's own, whose classes can be named without it. */
  readonly package?: string;
  /** Other class names for it, short ones in the same package or full ones. */
  readonly aliases?: readonly string[];
  /** A sentence or two of Markdown for the reference. */
  readonly summary: string;
}

/**
 * What an argument must be. A type takes anything that converts to it without a written cast: a
 * bytearray, a narrower number, or a tuple or bag of those. A word takes any value of that kind as it
 * is, and `any` takes every value.
 */
export type Accepted = PigType | "tuple" | "bag" | "map" | "any";

export type ParameterDeclaration =
  | Accepted
  | {
      readonly accepts: Accepted;
      /** Whether a null is passed in. Otherwise it makes the result null without a call. */
      readonly nullable?: boolean;
      /** Builds what the function takes instead of the value. See `Prepared`. */
      readonly prepare?: Callee;
    };

/** A call whose overload has been chosen. */
export interface CallSite {
  /** Converted to the overload's types. */
  readonly arguments: readonly Expression[];
  /** The field name of each argument. */
  readonly names: readonly (string | null)[];
  /** What DEFINE gave the function. */
  readonly options: readonly string[];
  /** Reports a mistake at the call. */
  reject(message: string, hint?: string): never;
}

interface Signature {
  readonly parameters: readonly ParameterDeclaration[];
  /** For any further arguments. */
  readonly rest?: ParameterDeclaration;
  /** The name of the result's field. By default it has none. */
  readonly resultName?: string | ((call: CallSite) => string | null);
}

/** An overload that is one call of a runtime function, with the arguments in order. */
export interface DirectOverload extends Signature, Omit<CallTraits, "acceptsNull"> {
  readonly returns: PigType;
  readonly runtime: Callee;
}

/** An overload that makes its own expression, with the helpers in plan/build.ts. */
export interface BuiltOverload extends Signature {
  /** Only for the reference. The expression's type is the one that counts. */
  readonly returns: Accepted;
  build(call: CallSite): Expression;
}

export type Overload = DirectOverload | BuiltOverload;

export interface FunctionDeclaration extends Named {
  /** The closest fit is used, and of equal fits the first. */
  readonly overloads: readonly Overload[];
  /**
   * Whether `*` on a relation without a schema may be passed. It arrives as one argument, a tuple
   * without a schema that holds all the arguments.
   */
  readonly buildFromRow?: (row: Expression, call: CallSite) => Expression;
}

/** Functions that share a section of the reference. */
export interface FunctionFamily {
  readonly title: string;
  readonly functions: readonly FunctionDeclaration[];
}

/** A LOAD, as its loader's declaration sees it. */
export interface LoadSite {
  readonly path: Template;
  readonly arguments: readonly Template[];
  /** From the AS clause. */
  readonly declared: Schema | null;
  /** Reads a schema in Pig's syntax, such as `id:int, name:chararray`. */
  parseSchema(text: string): Schema;
  reject(message: string, hint?: string): never;
}

export interface FormatDeclaration extends Named {
  /**
   * Each `runtime` function takes the script's arguments as strings. The compiler calls it too when
   * they are constant, so that a `PigError` from it becomes a diagnostic.
   */
  readonly loader?: {
    readonly runtime: Callee;
    /** Whether every field is text until it is converted. */
    readonly isText?: boolean;
    /** The loader's own schema, if it has one. An AS clause renames and casts its fields. */
    schema?(load: LoadSite): Promise<Schema | null> | Schema | null;
  };
  readonly storer?: { readonly runtime: Callee };
}
