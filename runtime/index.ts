/// <reference types="node" preserve="true" />
// Everything that an emitted module may use. A bundler keeps only the parts that it does use, so no
// file of the runtime may do anything on import that can't be dropped.
export { type InputPlace, PigError, type Problem } from "./errors.js";
export { at } from "./running.js";
export type { Warning } from "./warnings.js";

export * from "./values/arithmetic.js";
export { text } from "./values/byte-writer.js";
export * from "./values/cast.js";
export { textToDouble, textToInt, textToLong, toText } from "./values/cast-text.js";
export { bag, map, tuple } from "./values/complex-types.js";
export type { DateTime } from "./values/datetime.js";
export * from "./values/decimal.js";
export * from "./values/long.js";
export type { PigMap } from "./values/pig-map.js";
export * from "./values/plain.js";
export type { RowReader } from "./values/row-encoding.js";
export * from "./values/scalar-types.js";
export { compareValues, identityOf } from "./values/sort-key.js";
export { TextSlot } from "./values/strings.js";
export { compareText, sameText, type Text } from "./values/text.js";
export { bytearray, looseBag, looseMap, looseTuple } from "./values/untyped.js";
export type {
  Bag,
  Field,
  Kind,
  LooseTuple,
  Schema,
  Tuple,
  Type,
  Untyped,
  Value,
} from "./values/value.js";

export * from "./functions/index.js";
export * from "./formats/index.js";
export * from "./udf/index.js";

export { Count, LongFold, NumberFold } from "./operators/accumulators.js";
export { type Aggregated, type Aggregation, aggregation } from "./operators/aggregation.js";
export * from "./operators/bags.js";
export {
  type Buffered,
  type Buffering,
  buffering,
  type Scalar,
  scalar,
} from "./operators/buffering.js";
export { type Grouping, grouping, type Groups } from "./operators/grouping.js";
export { join, type JoinSide } from "./operators/join.js";
export type { Matches } from "./operators/join-table.js";
export * from "./operators/sort-bag.js";
export { type Sorted, type Sorting, sorting } from "./operators/sorting.js";
export { Fold, TextExtreme } from "./operators/value-keepers.js";

export { batch } from "./execute/batch.js";
export type { Step } from "./execute/contracts.js";
export { type Job, job } from "./execute/job.js";
export type { OutputReport, Printer, Report, RunOptions } from "./execute/options.js";
export { ownFile } from "./execute/own-file.js";
export { main } from "./execute/main.js";
export type { Progress, StageStats, StatementStats, Stats } from "./execute/monitor.js";
export * from "./execute/params.js";
export { type Counter, counter, printSamples, type Sampler, sampler } from "./execute/probes.js";
export { stage } from "./execute/stage.js";
export { enterFolder, print, set } from "./execute/steps.js";
export { requireVersion } from "./execute/version.js";

export { rowsOf } from "./embed/rows.js";
export { runOf } from "./embed/run.js";
export type { Loose, ModuleOptions, None, RowsFunction, RunFunction } from "./embed/types.js";

export { fileCommand } from "./commands/file-command.js";
export { shell } from "./commands/shell.js";
export { stream } from "./commands/stream.js";
export { link } from "./files/drivers.js";
export { refuseCredentials } from "./files/locations.js";
export * from "./files/optional.js";
