// The calls that write and read values, by type.
import type { Expression, Variable } from "../plan/expressions.js";
import type { Order } from "../plan/nodes.js";
import { isScalar, type PigType } from "../plan/types.js";
import type { Block } from "./block.js";
import { inline } from "./expressions.js";
import type { ModuleScope } from "./module-scope.js";

type Methods = Partial<Record<PigType["kind"], string>>;

/** The methods of a Source and a Sink. */
const FORMAT_METHODS: Methods = { int: "int", long: "long", double: "double", chararray: "text" };
/** Those of a RowWriter, a RowReader and a SortKey. */
const ROW_METHODS: Methods = { ...FORMAT_METHODS, float: "double", boolean: "boolean" };

function typed(code: string, type: PigType, module: ModuleScope): string {
  return isScalar(type) ? code : module.asType(code, type, true);
}

export function columnCode(
  source: string,
  index: number,
  type: PigType,
  module: ModuleScope,
): string {
  const method = type.kind === "bytearray" ? "bytearray" : FORMAT_METHODS[type.kind];
  return method
    ? `${source}.${method}(${index})`
    : typed(`${source}.value(${index}, ${module.descriptor(type)})`, type, module);
}

function writeWith(methods: Methods, target: string, value: Expression, block: Block): void {
  const [method, code] = [methods[value.type.kind], inline(value, block)];
  block.add(
    `${target}.${method ? `${method}(${code})` : `value(${code}, ${block.module.descriptor(value.type)})`};`,
  );
}

export function writeField(sink: string, value: Expression, block: Block): void {
  writeWith(FORMAT_METHODS, sink, value, block);
}

export function writeSortKey(key: string, value: Expression, block: Block): void {
  writeWith(ROW_METHODS, key, value, block);
}

export function writeValues(row: string, values: readonly Expression[], block: Block): void {
  for (const value of values) {
    if (ROW_METHODS[value.type.kind]) writeWith(ROW_METHODS, row, value, block);
    else
      block.add(`${block.module.descriptor(value.type)}.write(${row}, ${inline(value, block)});`);
  }
}

export function readCode(row: string, type: PigType, module: ModuleScope): string {
  const method = ROW_METHODS[type.kind];
  return method
    ? `${row}.${method}()`
    : typed(`${module.descriptor(type)}.read(${row})`, type, module);
}

/** The first keys of an ORDER, as far as they are variables that can be read back from its key. */
export function readableKeys({ keys }: Order, carried: readonly Variable[]) {
  const readable: { variable: Variable; call: string }[] = [];
  for (const { value, descending } of keys) {
    const method = value.type.kind === "boolean" ? undefined : ROW_METHODS[value.type.kind];
    if (!method || value.kind !== "reference") break;
    readable.push({ variable: value.variable, call: `${method}(${descending ? "true" : ""})` });
  }
  return readable.slice(
    0,
    readable.findLastIndex(({ variable }) => carried.includes(variable)) + 1,
  );
}

/** Reads values in order, as far as the last one that is used. */
export function readValues(
  row: string,
  variables: readonly Variable[],
  block: Block,
  isUsed: (variable: Variable) => boolean = () => true,
): void {
  for (const variable of variables.slice(0, variables.findLastIndex(isUsed) + 1)) {
    const code = readCode(row, variable.type, block.module);
    if (isUsed(variable)) block.read(variable, code, true);
    else block.add(`${code};`);
  }
}
