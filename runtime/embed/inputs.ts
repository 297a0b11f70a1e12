// Objects from the caller, in place of a LOAD's files.
import { fail, locate } from "../errors.js";
import { batch } from "../execute/batch.js";
import type { Input, Step } from "../execute/contracts.js";
import { stagesOf } from "../execute/run.js";
import { Stage } from "../execute/stage.js";
import type { Source } from "../formats/format.js";
import type { LoadOptions } from "../formats/load.js";
import { TupleSource } from "../formats/tuple-source.js";
import { MapAsText } from "../functions/operators.js";
import { tuple } from "../values/complex-types.js";
import { PigMap } from "../values/pig-map.js";
import { fromPlain } from "../values/plain.js";
import type { Text } from "../values/text.js";
import { looseMap, looseTuple } from "../values/untyped.js";
import { type Tuple, Typed } from "../values/value.js";
import { nameCheckFor } from "./field-names.js";
import { blocksOf } from "./streams.js";
import type { Rows } from "./types.js";

/** Only joins and threads go by an input's size, so a guess is enough. */
const BYTES_PER_ROW = 64;
const ROWS_IF_UNKNOWN = 65536;

class GivenSource extends TupleSource {
  override text(column: number): Text | null {
    const value = this.tuple[column];
    const isMap = (value instanceof Typed ? value.value : value) instanceof PigMap;
    const entries = isMap ? this.value(column, looseMap) : null;
    const text = super.text(column);
    return text && entries ? new MapAsText(text, entries) : text;
  }
}

function inputOf(rows: Rows<unknown>, { alias, schema, statement }: LoadOptions): Input<Source> {
  const type = schema ? tuple(schema) : looseTuple;
  const checkNames = nameCheckFor(type);
  const position = (line: number) => ({ file: `inputs.${alias}`, line, offset: 0 });
  return {
    size: () => (Array.isArray(rows) ? rows.length : ROWS_IF_UNKNOWN) * BYTES_PER_ROW,
    // A stage's only task runs in the driver's thread, which is the one that has the rows.
    split: () => [null],
    async *read(_, task) {
      let [converted, used] = [0, 0];
      const convert = (row: unknown) => {
        try {
          converted++;
          checkNames?.(row);
          return (fromPlain(row, type) ?? []) as Tuple;
        } catch (error) {
          throw locate(error, statement, position(converted));
        }
      };
      for await (const block of blocksOf(rows, convert, task.run?.signal)) {
        const before = used;
        const next = () => (used - before < block.length ? block[used++ - before] : null);
        yield new GivenSource(next, schema ?? null, () => position(used));
      }
    },
  };
}

/** Lets several batches read rows that may be iterable only once. */
function repeatable(rows: Rows<unknown>): Rows<unknown> {
  const seen: unknown[] = [];
  const rest = (async function* () {
    yield* rows;
  })();
  return {
    async *[Symbol.asyncIterator]() {
      yield* seen;
      for (let next; !(next = await rest.next()).done; yield next.value) seen.push(next.value);
    },
  };
}

function loadsIn(steps: readonly Step[]): LoadOptions[] {
  return stagesOf(steps).flatMap(({ input }) => input.load ?? []);
}

function checkedRows(alias: string, rows: unknown, script: readonly Step[]): Rows<unknown> {
  const aliases = new Set(loadsIn(script).map((load) => load.alias));
  if (!aliases.has(alias)) {
    const hint = `its LOADs are ${[...aliases].join(", ") || "none"}`;
    fail("unknown-alias", `this script has no LOAD named ${alias}`, hint);
  }
  const isObject = typeof rows === "object" && rows !== null;
  if (isObject && (Symbol.iterator in rows || Symbol.asyncIterator in rows))
    return rows as Rows<unknown>;
  return fail("bad-option", `inputs.${alias} must be an array or an iterable of rows`);
}

/** The steps, which are some or all of the script's, with LOADs replaced by the given rows. */
export function withInputs(
  steps: readonly Step[],
  script: readonly Step[],
  inputs: Readonly<Record<string, unknown>> = {},
): Step[] {
  const replacements = new Map<LoadOptions | undefined, Input>();
  for (const [alias, given] of Object.entries(inputs)) {
    if (given === undefined) continue;
    const checked = checkedRows(alias, given, script);
    const loads = loadsIn(steps).filter((load) => load.alias === alias);
    const [{ statement, path } = {} as Partial<LoadOptions>] = loads;
    const other = loads.find((load) => load.statement !== statement || load.path !== path);
    if (other) {
      const message = `${alias} names the LOADs at ${statement} and ${other.statement}`;
      fail("ambiguous-alias", message, "give each its own alias");
    }
    const rows = loads.length > 1 && !Array.isArray(checked) ? repeatable(checked) : checked;
    for (const load of loads) replacements.set(load, inputOf(rows, load));
  }
  const replaced = ({ code, input, ports }: Stage) =>
    new Stage(code, replacements.get(input.load) ?? input, ports);
  return steps.map((step) =>
    step.batch?.some(({ input }) => replacements.has(input.load))
      ? batch(...step.batch.map(replaced))
      : step,
  );
}
