import { propertyNames } from "../../runtime/index.js";
import type { Argument, Callee, Fold, Imported, Template } from "../plan/expressions.js";
import type { Origin } from "../plan/nodes.js";
import type { PigType, ScalarKind, Schema, TupleType } from "../plan/types.js";
import {
  capitalized,
  comment,
  literalCode,
  Names,
  propertyKey,
  stringLiteral,
  upperSnake,
} from "./spelling.js";

const VALUE_TYPES: Record<ScalarKind, string> = {
  boolean: "boolean",
  int: "number",
  long: "pig.Long",
  float: "number",
  double: "number",
  biginteger: "bigint",
  bigdecimal: "pig.Decimal",
  datetime: "pig.DateTime",
  chararray: "pig.Text",
  bytearray: "pig.Untyped",
};

const PLAIN_TYPES: Record<ScalarKind, string> = {
  ...VALUE_TYPES,
  long: "bigint",
  bigdecimal: "string",
  datetime: "Date",
  chararray: "string",
  bytearray: "pig.Plain",
};

/** The type that callers see, for a value that isn't null. */
export function plainType(type: PigType): string {
  if (type.kind === "bag") return `${plainType(type.row)}[]`;
  if (type.kind === "map") return `Record<string, ${plainType(type.value)} | null>`;
  if (type.kind !== "tuple") return PLAIN_TYPES[type.kind];
  if (!type.fields) return "pig.Plain[]";
  const names = propertyNames(type.fields.map(({ name }) => name));
  return `{\n${type.fields.map((field, i) => `${propertyKey(names[i])}: ${plainType(field.type)} | null;\n`).join("")}}`;
}

export function calleeCode(callee: Callee): string {
  return /^(Math\.|Number$|BigInt$)/.test(callee) ? callee : `pig.${callee}`;
}

export function placeCode({ file, line }: Origin): string {
  return stringLiteral(`${file}:${line}`);
}

/** Text with the values of its parameters, as they were given (`raw`) or as a path or string holds them. */
export function templateCode(template: Template, how: "raw" | "path" | "text" = "text"): string {
  const parts = template.map((part) =>
    typeof part === "string"
      ? stringLiteral(part)
      : `params.${how}(${stringLiteral(part.parameter)})`,
  );
  return parts.join(" + ") || '""';
}

const lastPart = (name: string) => name.slice(name.lastIndexOf(":") + 1);

/** Something to call a tuple that has no name of its own. */
function firstNames({ fields }: TupleType): string {
  return (fields ?? [])
    .slice(0, 2)
    .map(({ name, type }) => lastPart(name ?? type.kind))
    .join("_");
}

/** The top level of a module: its constants, types and functions. */
export class ModuleScope {
  readonly names = new Names();
  readonly types: string[] = [];
  readonly constants: string[] = [];
  readonly functions: string[] = [];
  /** By the path of a user's module, what stands between the braces of its import. */
  readonly imports = new Map<string, string[]>();
  readonly quotes: Origin[] = [];
  private readonly known = new Map<string, string>();

  constructor(
    /** Without types the code is JavaScript, which `pigc run` can import as it is. */
    readonly typed: boolean,
  ) {}

  /** The comment that goes above a statement's code. */
  quote(origin: Origin): string[] {
    this.quotes.push(origin);
    return comment(origin.text);
  }

  /** Code that only TypeScript needs. */
  typeOnly(code: string): string {
    return this.typed ? code : "";
  }

  asType(code: string, type: PigType, nullable: boolean): string {
    return this.typed ? `(${code} as ${this.typeCode(type)}${nullable ? " | null" : ""})` : code;
  }

  private once(key: string, wish: string, declare: (name: string) => void): string {
    let name = this.known.get(key);
    if (name === undefined) {
      this.known.set(key, (name = this.names.take(wish)));
      declare(name);
    }
    return name;
  }

  /** A name for a value that is computed once. The same code gets the same name, unless `apart`. */
  constant(wish: string, code: string, apart = false): string {
    const key = `const ${apart ? this.constants.length : code}`;
    return this.once(key, upperSnake(wish) || "TEXT", (name) =>
      this.constants.push(`const ${name} = ${code};`),
    );
  }

  private imported({ file, name }: Imported): string {
    return this.once(`import ${name} ${file}`, name, (local) => {
      const specifier = local === name ? name : `${propertyKey(name)} as ${local}`;
      this.imports.set(file, [...(this.imports.get(file) ?? []), specifier]);
    });
  }

  /** The code for an argument that has no expression in it. */
  staticCode(argument: Argument): string {
    if (argument.kind === "literal") return literalCode(argument.value);
    if (argument.kind === "descriptor") return this.descriptor(argument.of);
    if (argument.kind === "import") return this.imported(argument);
    if (argument.kind !== "prepared") throw new Error(`a ${argument.kind} needs a stage`);
    const { callee, name = callee, hasState } = argument;
    const codes = argument.arguments.map((inner) => this.staticCode(inner));
    return this.constant(name, `${calleeCode(callee)}(${codes.join(", ")})`, hasState);
  }

  combineCode({ combine }: Fold): string {
    return typeof combine === "string" ? calleeCode(combine) : this.staticCode(combine);
  }

  /** The type of a value in stage code, if it isn't null. */
  typeCode(type: PigType, wish = "row"): string {
    if (type.kind === "bag") return `pig.Bag<${this.typeCode(type.row, wish)}>`;
    if (type.kind === "map") return `pig.PigMap<${this.typeCode(type.value, wish)} | null>`;
    if (type.kind !== "tuple") return VALUE_TYPES[type.kind];
    if (!type.fields) return "pig.LooseTuple";
    const labels = new Names();
    const items = type.fields.map(
      (field, i) =>
        `${labels.take(field.name ?? `$${i}`)}: ${this.typeCode(field.type, field.name ?? wish)} | null`,
    );
    const code = `readonly [${items.join(", ")}]`;
    return this.once(
      `type ${code}`,
      `${capitalized(wish === "row" ? firstNames(type) : lastPart(wish))}Tuple`,
      (name) => this.types.push(`type ${name} = ${code};`),
    );
  }

  /** The runtime's `Type` object. */
  descriptor(type: PigType): string {
    if (type.kind === "tuple")
      return type.fields
        ? this.constant(`${firstNames(type)} tuple`, `pig.tuple(${this.schemaCode(type.fields)})`)
        : "pig.looseTuple";
    if (type.kind === "bag") {
      if (!type.row.fields) return "pig.looseBag";
      const rowName = type.rowName ? `, ${stringLiteral(type.rowName)}` : "";
      const code = `pig.bag(${this.descriptor(type.row)}${rowName})`;
      return this.constant(`${firstNames(type.row)} bag`, code);
    }
    if (type.kind !== "map") return `pig.${type.kind}`;
    return type.value.kind === "bytearray"
      ? "pig.looseMap"
      : this.constant("mapType", `pig.map(${this.descriptor(type.value)})`);
  }

  schemaCode(schema: Schema): string {
    return `[${schema.map(({ name, type }) => `[${name === null ? "null" : stringLiteral(name)}, ${this.descriptor(type)}]`).join(", ")}]`;
  }
}
