// The logical plan: a graph of operators over variables. A variable is defined by one node and can be
// used by any node after it, until a join, union, group or distinct defines new ones in its place. A
// relation's field names and their order are the analyzer's business, and are gone from here.
import type {
  Callee,
  Constant,
  Expression,
  Fold,
  Parameter,
  Prepared,
  Template,
  Variable,
} from "./expressions.js";
import type { Schema } from "./types.js";

/** The statement that a node comes from. */
export interface Origin {
  /** The same for all nodes of one statement, and for no others. */
  readonly serial: number;
  /** Of the relation that it defines or uses. */
  readonly alias: string;
  /** As it was written. */
  readonly text: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The number that its operator has after PARALLEL. */
  readonly parallel?: Template;
}

export type PlanNode = Load | RowOperator | Shuffle | Union | Output;

/** Works on one row at a time, and so runs in the loop of its input. */
export type RowOperator = Compute | Filter | Expand;

/** Needs all of its input before it gives a row, and so ends a stage and starts another. */
export type Shuffle = Group | Aggregation | Join | Order | Buffer | Scalar | Stream;

export type Output = Store | Dump | Probe;

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly origin: Origin;
  readonly inputs: readonly PlanNode[];
}

export interface Definition {
  readonly variable: Variable;
  readonly value: Expression;
}

/** A call of the runtime's function for a loader or storer. */
export interface Format {
  readonly callee: Callee;
  /** A user's own loader or storer, which the function takes before the arguments. */
  readonly implementation?: Prepared;
  /** For one that doesn't use files, what stands for `load` or `store` and takes it as it is. */
  readonly operator?: Callee;
  readonly arguments: readonly Template[];
}

export interface Load extends Node<"load"> {
  readonly path: Template;
  readonly format: Format;
  readonly schema: Schema | null;
  readonly columns: readonly { readonly variable: Variable; readonly index: number }[];
  /** All fields as one tuple, if there is no schema. */
  readonly row?: Variable;
  /** Whether its bytearrays are always text, and its columns can be read as such. */
  readonly isText: boolean;
  /** Whether the loader is told which columns are used. */
  readonly selectsColumns?: boolean;
  /** Whether every column is converted for every row, even one that isn't used. */
  readonly convertsAll: boolean;
  /** How many `cd` commands come before it. Its path starts where they have led. */
  readonly folderChanges: number;
}

/** Adds variables. Each may use those before it. */
export interface Compute extends Node<"compute"> {
  readonly definitions: readonly Definition[];
}

/** Keeps the rows whose condition is true. Null drops the row, as false does. */
export interface Filter extends Node<"filter"> {
  readonly condition: Expression;
}

/** Repeats a row for each tuple of a bag. A null bag gives one null tuple. */
export interface Expand extends Node<"expand"> {
  readonly bag: Expression;
  readonly row: Variable;
}

export interface Keyed {
  readonly keys: readonly Variable[];
  /** For each input, the value of each key. */
  readonly keyValues: readonly (readonly Expression[])[];
  /** Whether anything can see that few keys are listed in order. */
  readonly ordered: boolean;
}

/** Gives a row for each key, with a bag for each input. */
export interface Group extends Node<"group">, Keyed {
  readonly bags: readonly { readonly variable: Variable; readonly row: Expression }[];
}

export interface Accumulation {
  readonly variable: Variable;
  /** The input whose rows give the values. */
  readonly input: number;
  readonly value: Expression;
  readonly operation: "count" | Fold;
}

/** Gives a row for each key, with aggregates instead of bags. Without any, it is DISTINCT. */
export interface Aggregation extends Node<"aggregation">, Keyed {
  readonly accumulations: readonly Accumulation[];
}

export interface JoinSide {
  readonly keys: readonly Expression[];
  readonly carried: readonly Definition[];
  /** Whether rows without a partner are kept. */
  readonly outer: boolean;
}

/** Of two inputs. Keys that are null match each other here. Without keys it is CROSS. */
export interface Join extends Node<"join"> {
  readonly sides: readonly [JoinSide, JoinSide];
}

export interface SortKey {
  readonly value: Expression;
  readonly descending: boolean;
}

export interface Order extends Node<"order"> {
  readonly keys: readonly SortKey[];
  readonly limit?: Constant | Parameter;
  /** The number of the first row that has this row's key. */
  readonly rank?: Variable;
  /** Whether the row before has another key. */
  readonly newKey?: Variable;
}

/** Passes rows on in order, and can number them and stop after some. */
export interface Buffer extends Node<"buffer"> {
  readonly limit?: Constant | Parameter;
  readonly number?: Variable;
  /** If given, only rows for which it is true get a new number. */
  readonly counts?: Expression;
  /** A function to call for a block of rows at a time. The value is the tuple of its arguments. */
  readonly call?: Definition & { readonly callee: Prepared };
}

/** Keeps a relation's row for `ScalarRow` expressions. */
export interface Scalar extends Node<"scalar"> {
  readonly row: Expression;
}

export interface Union extends Node<"union"> {
  readonly variables: readonly Variable[];
  /** For each input, the value of each variable. */
  readonly values: readonly (readonly Expression[])[];
}

interface Written {
  /** A `TupleOf`, unless the relation has no schema. */
  readonly row: Expression;
}

/** One direction of a STREAM. Without a file, it is standard input or output. */
export interface StreamChannel {
  readonly file?: Template;
  readonly delimiter?: Template;
}

/** Writes its input's rows to a command, and reads new ones from it. */
export interface Stream extends Node<"stream">, Pick<Load, "schema" | "columns" | "row"> {
  /** The row to write, as a STORE has it. */
  readonly written: Expression;
  /** The shell's code, and then the values of its parameters. */
  readonly command: readonly Template[];
  readonly input: StreamChannel;
  readonly output: StreamChannel;
  /** The files that the command finds in its working folder. */
  readonly shipped: readonly Template[];
}

export interface Store extends Node<"store">, Written {
  readonly path: Template;
  readonly format: Format;
}

export interface Dump extends Node<"dump">, Written {}

/** Counts the rows of a statement, or keeps the first few. Its row holds their fields as texts. */
export interface Probe extends Node<"probe">, Written {
  /** The statement's place in the outline, and those of the statements that it reads. */
  readonly id: number;
  readonly reads: readonly number[];
  readonly title: string;
  readonly sample?: { readonly rows: number; readonly fields: readonly string[] };
}

export type CommandArgument = Template | { readonly list: readonly Template[] };

/** One thing that a script does. */
export type Step =
  | { readonly kind: "batch"; readonly outputs: readonly Output[]; readonly folderChanges: number }
  | {
      readonly kind: "command";
      readonly origin: Origin;
      /** It is called with the statement's place, and then the arguments. */
      readonly callee: Callee;
      readonly arguments: readonly CommandArgument[];
    }
  | { readonly kind: "print"; readonly origin: Origin; readonly line: string };
