// What there is to say about a function or a format. The checker, the emitter and the reference
// pages all work from these declarations.
import type { InputFiles } from "../../runtime/files/input-files.js";
import type * as Runtime from "../../runtime/values/value.js";
import type { Callee, CallTraits, Expression, Template } from "../plan/expressions.js";
import type { Format } from "../plan/nodes.js";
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
  /** The same with their parameters left for a run to give, as long as `options` isn't read. */
  readonly openOptions: readonly Template[];
  /**
   * A value that is computed once, before the call's first row, from the files at a LOAD's path. They
   * come as a bag with the bytes of each one that isn't empty. If there is none, the value is null.
   */
  fromFiles(path: Template, compute: (files: Expression) => Expression): Expression;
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

/** One of the ways in which data holds its own schema. */
export interface SchemaCarrier {
  /** Whether it is a file beside the data, which stays behind when a part file is moved. */
  readonly isSideFile: boolean;
  read(input: InputFiles): Promise<Runtime.Schema | null>;
}

/** A LOAD or STORE, as its format's declaration sees it. */
export interface FormatSite {
  readonly arguments: readonly Template[];
  /** A LOAD's AS clause, or the schema of what a STORE writes. */
  readonly schema: Schema | null;
  /** An argument's text, which a run can then no longer change. */
  known(index: number): string | undefined;
  /** Reads a schema in Pig's syntax, such as `id:int, name:chararray`. */
  parseSchema(text: string): Schema;
  /** Finds the files at a path that an argument names. */
  inspect(path: string): Promise<InputFiles>;
  reject(message: string, hint?: string): never;
}

export interface LoadSite extends FormatSite {
  /** The schema that the input will hold when the LOAD runs, if it can be found now. */
  storedSchema(carrier: SchemaCarrier): Promise<Schema | null>;
  /** The same for a loader that can't do without one. It falls back on the AS clause's types. */
  requiredSchema(carrier: SchemaCarrier): Promise<Schema>;
}

export interface StoreSite extends FormatSite {
  readonly row: Expression;
}

/** What a declaration makes of one LOAD or STORE. */
export interface FormatUse extends Pick<Format, "implementation" | "operator"> {
  /** These replace the declaration's function and the script's arguments. */
  readonly runtime?: Callee;
  readonly arguments?: readonly Template[];
  /** A loader's own schema, which an AS clause renames and casts, or what a storer leaves for one. */
  readonly schema?: Schema | null;
  /** How a storer leaves it. */
  readonly carrier?: SchemaCarrier;
  /** What a storer is to be given instead of the relation's row. */
  readonly row?: Expression;
}

export interface FormatRole<Site> {
  /**
   * It takes the script's arguments as strings. The compiler calls it too when they are constant, so
   * that a `PigError` from it, or from `resolve`, becomes a diagnostic.
   */
  readonly runtime: Callee;
  /** Their names. Those that can be left out are in square brackets, and `...` allows any more. */
  readonly parameters: readonly string[];
  resolve?(site: Site): Promise<FormatUse> | FormatUse;
}

export interface FormatDeclaration extends Named {
  readonly loader?: FormatRole<LoadSite> & {
    /** Whether every field is text until it is converted. */
    readonly isText?: boolean;
    /** Whether it is to be told which columns are used, so that it can leave the others unread. */
    readonly selectsColumns?: boolean;
  };
  readonly storer?: FormatRole<StoreSite>;
}
