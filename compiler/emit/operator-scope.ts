// The objects that stages read from and write to, which the module's `script` function makes.
import { isNullConstant } from "../plan/build.js";
import type { Expression, Variable } from "../plan/expressions.js";
import type {
  Accumulation,
  Aggregation,
  Buffer,
  Format,
  Join,
  Load,
  Order,
  Origin,
  Output,
  PlanNode,
  Probe,
  Shuffle,
  Step,
  Stream,
  StreamChannel,
} from "../plan/nodes.js";
import type { Schema, TupleType } from "../plan/types.js";
import type { Drivers } from "./drivers.js";
import { readCode } from "./encoding.js";
import { calleeCode, type ModuleScope, placeCode, templateCode } from "./module-scope.js";
import { capitalized, literalCode, Names, stringLiteral } from "./spelling.js";

export type Operator = Load | Shuffle | Output;

interface Accumulators {
  /** The function that makes them, if there are any. */
  readonly factory: string | null;
  readonly names: ReadonlyMap<Variable, string>;
}

/** The values of a bag's row that are stored. The others are known to be null. */
export function storedItems(row: Expression): readonly Expression[] {
  return row.kind === "tuple" ? row.items.filter((item) => !isNullConstant(item)) : [row];
}

export class OperatorScope {
  readonly declarations: string[] = [];
  private readonly names: Names;
  private readonly declared = new Map<PlanNode, string>();
  private readonly accumulators = new Map<Aggregation, Accumulators>();
  /** For each alias, the last statement of the batch that stores it. */
  private lastOutputs = new Map<string, Origin>();

  private folderChanges = 0;

  constructor(
    private readonly module: ModuleScope,
    readonly drivers: Drivers,
  ) {
    this.names = new Names(module.names);
  }

  /** Each batch makes its own operators, even where it shares a node with the one before. */
  startBatch({ outputs, folderChanges }: Step & { kind: "batch" }): void {
    this.folderChanges = folderChanges;
    this.lastOutputs = new Map(
      outputs.filter(({ kind }) => kind === "store").map(({ origin }) => [origin.alias, origin]),
    );
    this.declared.clear();
  }

  nameOf(node: Operator): string {
    let name = this.declared.get(node);
    if (name === undefined) {
      const code = this.construction(node);
      this.declared.set(node, (name = this.names.take(wishFor(node))));
      this.declarations.push(`const ${name} = ${code};`);
    }
    return name;
  }

  private construction(node: Operator): string {
    const { module } = this;
    switch (node.kind) {
      case "load":
        return `${calleeCode(node.format.operator ?? "load")}(${this.storageOptions(node, node.schema)})`;
      case "store":
        return `${calleeCode(node.format.operator ?? "store")}(${this.storageOptions(node, (node.row.type as TupleType).fields)})`;
      case "probe":
        return probeCode(node);
      case "dump": {
        const { fields } = node.row.type as TupleType;
        return `pig.dump(${stringLiteral(node.origin.alias)}${fields ? `, ${module.schemaCode(fields)}` : ""})`;
      }
      case "aggregation":
        return `pig.aggregation(${this.accumulatorsOf(node).factory ?? ""})`;
      case "group":
        return `pig.grouping(${node.ordered ? "" : "{ ordered: false }"})`;
      case "join":
        return `pig.join(${joinOptions(node)})`;
      case "order":
        return `pig.sorting(${limitOption(node)})`;
      case "buffer":
        if (node.call) return `pig.batchedCalls(${module.staticCode(node.call.callee)})`;
        return `pig.buffering(${limitOption(node)})`;
      case "stream":
        return `pig.stream(${this.streamOptions(node)})`;
      case "scalar": {
        const type = module.typed ? `<${module.typeCode(node.row.type, node.origin.alias)}>` : "";
        return `pig.scalar${type}(${stringLiteral(node.origin.alias)}, ${module.descriptor(node.row.type)})`;
      }
    }
  }

  private storageOptions(node: Load | (Output & { kind: "store" }), schema: Schema | null): string {
    const { origin, path, format } = node;
    if (!format.operator) this.drivers.noteStorage(node);
    const columns = node.kind === "load" && node.selectsColumns ? node.columns : null;
    const options = [
      `alias: ${stringLiteral(origin.alias)}`,
      `path: ${templateCode(path, "path")}`,
      `using: ${formatCode(format, this.module)}`,
      ...(schema ? [`schema: ${this.module.schemaCode(schema)}`] : []),
      ...(node.kind === "load" && node.folderChanges < this.folderChanges
        ? [`folderChanges: ${node.folderChanges}`]
        : []),
      ...(columns ? [`columns: [${columns.map(({ index }) => index).join(", ")}]`] : []),
      `statement: ${placeCode(origin)}`,
      ...(node.kind === "store" && this.lastOutputs.get(origin.alias) !== origin
        ? ["superseded: true"]
        : []),
    ];
    return `{\n${options.join(",\n")}}`;
  }

  private streamOptions({ origin, command, input, output, shipped, schema }: Stream): string {
    const channel = (name: string, { file, delimiter }: StreamChannel) => {
      const settings = [
        file && `file: ${templateCode(file)}`,
        delimiter && `delimiter: ${templateCode(delimiter)}`,
      ].filter(Boolean);
      return settings.length > 0 && `${name}: { ${settings.join(", ")} }`;
    };
    const options = [
      `command: [${command.map((part) => templateCode(part, "raw")).join(", ")}]`,
      channel("input", input),
      channel("output", output),
      shipped.length > 0 && `ship: [${shipped.map((file) => templateCode(file)).join(", ")}]`,
      schema && `schema: ${this.module.schemaCode(schema)}`,
      `statement: ${placeCode(origin)}`,
    ];
    return `{\n${options.filter(Boolean).join(",\n")}}`;
  }

  accumulatorsOf(node: Aggregation): Accumulators {
    let known = this.accumulators.get(node);
    if (known) return known;
    const { module } = this;
    const properties = new Names();
    const names = new Map(
      node.accumulations.map(({ variable }) => [variable, properties.take(variable.name)]),
    );
    const factory = names.size > 0 ? module.names.take(`${node.origin.alias}Values`) : null;
    const entries = node.accumulations.map(
      (one) => `${names.get(one.variable)}: ${this.accumulatorCode(one)},\n`,
    );
    if (factory)
      module.functions.push(`function ${factory}() {\nreturn {\n${entries.join("")}};\n}`);
    this.accumulators.set(node, (known = { factory, names }));
    return known;
  }

  private accumulatorCode({ operation, variable: { type } }: Accumulation): string {
    if (operation === "count") return "new pig.Count()";
    if (operation.accumulator) {
      const [name, ...args] = operation.accumulator;
      return `new ${calleeCode(name)}(${args.map(stringLiteral).join(", ")})`;
    }
    const { module } = this;
    return `new pig.Fold${module.typed ? `<${module.typeCode(type)}>` : ""}(${module.descriptor(type)}, ${module.combineCode(operation)})`;
  }

  /** A function that reads one row of a group's bag. */
  rowDecoder(name: string, row: Expression): string {
    const { module } = this;
    const type = module.typed ? module.typeCode(row.type, name) : "";
    const read = (item: Expression) =>
      isNullConstant(item) ? "null" : readCode("row", item.type, module);
    const code =
      row.kind === "tuple"
        ? `[${row.items.map(read).join(", ")}]`
        : module.asType(`${module.descriptor(row.type)}.read(row)`, row.type, false);
    const decoder = module.names.take(`read${capitalized(name)}`);
    module.functions.push(
      `function ${decoder}(row${module.typeOnly(": pig.RowReader")})${module.typeOnly(`: ${type}`)} {\nreturn ${code};\n}`,
    );
    return decoder;
  }
}

export function wishFor(node: Operator): string {
  const { kind, origin } = node;
  if (kind === "probe") return origin.alias + (node.sample ? "Sample" : "Count");
  return kind === "store" || kind === "dump" ? `${origin.alias}Output` : origin.alias;
}

function probeCode({ id, reads, origin, title, sample }: Probe): string {
  const about = `id: ${id}, statement: ${placeCode(origin)}, title: ${stringLiteral(title)}`;
  return sample
    ? `pig.sampler(${sample.rows}, { ${about}, fields: ${literalCode(sample.fields)} })`
    : `pig.counter({ ${about}, inputs: ${literalCode(reads)} })`;
}

function formatCode(
  { callee, implementation, operator, arguments: args }: Format,
  module: ModuleScope,
): string {
  const codes = args.map((argument) => templateCode(argument));
  if (implementation) codes.unshift(module.staticCode(implementation));
  return operator ? codes[0] : `${calleeCode(callee)}(${codes.join(", ")})`;
}

function limitOption({ limit }: Order | Buffer): string {
  if (!limit) return "";
  const [part] = limit.kind === "parameter" ? limit.template : [];
  return `{ limit: ${typeof part === "object" ? `params.number(${stringLiteral(part.parameter)})` : Number((limit as Expression & { kind: "constant" }).value)} }`;
}

function joinOptions({ sides: [left, right] }: Join): string {
  if (left.keys.length === 0) return "{ cross: true }";
  if (!left.outer && !right.outer) return "";
  const width = Math.max(
    left.outer ? right.carried.length : 0,
    right.outer ? left.carried.length : 0,
  );
  return `{ keep: "${left.outer && right.outer ? "both" : left.outer ? "left" : "right"}", width: ${width} }`;
}
