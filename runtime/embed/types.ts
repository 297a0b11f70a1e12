// The types of what a module exports.
import type { Report, RunOptions } from "../execute/options.js";
import type { GivenParams } from "../execute/params.js";

/** Stands for the parameters, inputs or outputs of a script that has none. */
export type None = Record<never, never>;

/** A value as a caller may give it: fields can be left out, and a number will do for a long. */
export type Loose<Value> = Value extends bigint
  ? bigint | number
  : Value extends Date
    ? Date | string
    : Value extends Uint8Array
      ? Uint8Array
      : Value extends readonly (infer Item)[]
        ? readonly Loose<Item>[]
        : Value extends object
          ? { readonly [Key in keyof Value]?: Loose<Value[Key]> }
          : Value;

export type Rows<Row> = Iterable<Row> | AsyncIterable<Row>;

export interface ModuleOptions<Params, Inputs> extends RunOptions {
  readonly params?: Params;
  /** Rows to use in place of a LOAD's files, by the LOAD's alias. */
  readonly inputs?: { readonly [Alias in keyof Inputs]?: Rows<Loose<Inputs[Alias]>> };
}

export type AnyOptions = ModuleOptions<GivenParams, Record<string, unknown>>;

/** Does what the script says. It rejects with a `PigError`, and never exits the process. */
export type RunFunction<Params, Inputs> = None extends Params
  ? (options?: ModuleOptions<Params, Inputs>) => Promise<Report>
  : (options: ModuleOptions<Params, Inputs> & { readonly params: Params }) => Promise<Report>;

/**
 * Streams the rows of a relation that the script prints or stores, and touches none of its outputs.
 * Parameters that only name what it doesn't read can be left out.
 */
export type RowsFunction<Params, Inputs, Outputs> = <Alias extends keyof Outputs & string>(
  alias: Alias,
  options?: ModuleOptions<Partial<Params>, Inputs>,
) => AsyncGenerator<Outputs[Alias], void, undefined>;
