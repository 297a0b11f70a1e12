import type { RowPosition } from "../errors.js";
import { serverOf } from "../files/paths.js";
import { text } from "../values/byte-writer.js";
import { cast } from "../values/cast.js";
import type { Long } from "../values/long.js";
import { double, int, long } from "../values/scalar-types.js";
import type { Text } from "../values/text.js";
import { bytearray } from "../values/untyped.js";
import type { LooseTuple, Type, Untyped, Value } from "../values/value.js";
import { delimiterByte, parseFlags } from "./arguments.js";
import type { Loader, Source, Storer } from "./format.js";
import { pigStorage, pigStorer } from "./pig-storage.js";
import { checkSchemaFile, schemaFiles } from "./schema-file.js";

export interface PigStorageOptions {
  readonly schema: boolean;
  readonly noSchema: boolean;
  /** Pig's name for the field that is put first, if there is one. */
  readonly tag: "INPUT_FILE_NAME" | "INPUT_FILE_PATH" | null;
  readonly overwrite: boolean;
}

export function pigStorageOptions(options: string): PigStorageOptions {
  const flags = parseFlags(options, {
    schema: false,
    noschema: false,
    tagFile: false,
    tagsource: false,
    tagPath: false,
    overwrite: true,
  });
  const tagsName = flags.has("tagFile") || flags.has("tagsource");
  return {
    schema: flags.has("schema"),
    noSchema: flags.has("noschema"),
    tag: tagsName ? "INPUT_FILE_NAME" : flags.has("tagPath") ? "INPUT_FILE_PATH" : null,
    overwrite: flags.get("overwrite")?.toLowerCase() === "true",
  };
}

/** Puts one text before the fields of each row. */
class TaggedSource implements Source {
  constructor(
    private readonly tag: Text,
    private readonly rows: Source,
  ) {}

  next(): boolean {
    return this.rows.next();
  }

  position(): RowPosition | undefined {
    return this.rows.position?.();
  }

  int(column: number): number | null {
    return column === 0 ? this.value(0, int) : this.rows.int(column - 1);
  }

  long(column: number): Long | null {
    return column === 0 ? this.value(0, long) : this.rows.long(column - 1);
  }

  double(column: number): number | null {
    return column === 0 ? this.value(0, double) : this.rows.double(column - 1);
  }

  text(column: number): Text | null {
    return column === 0 ? this.tag : this.rows.text(column - 1);
  }

  bytearray(column: number): Untyped | null {
    return column === 0 ? this.tag : this.rows.bytearray(column - 1);
  }

  value<T extends NonNullable<Value>>(column: number, type: Type<T>): T | null {
    return column === 0 ? cast(this.tag, bytearray, type) : this.rows.value(column - 1, type);
  }

  row(): LooseTuple {
    return [this.tag, ...this.rows.row()];
  }
}

/** The compiler adds `-schema` to a LOAD whose schema it took from a `.pig_schema`. */
export function pigStorageWith(spelling: string, spelledOptions: string): Loader & Storer {
  const plain = { ...pigStorage(spelling), ...pigStorer(spelling) };
  const { schema: hasSchema, noSchema, tag, overwrite } = pigStorageOptions(spelledOptions);
  return {
    ...plain,
    overwrite,
    sideFiles: (schema) =>
      hasSchema ? schemaFiles(schema, String.fromCharCode(delimiterByte(spelling))) : {},
    check(input) {
      if (noSchema) return;
      return hasSchema ? checkSchemaFile(input, tag ? 1 : 0) : plain.check?.(input);
    },
    async *read(input, reading) {
      const { file, schema } = reading;
      const url = serverOf(file.path) ? file.path : `file:${file.path}`;
      const value = text(tag === "INPUT_FILE_NAME" ? file.name : url);
      const untagged = tag && schema ? { ...reading, schema: schema.slice(1) } : reading;
      for await (const rows of plain.read(input, untagged)) {
        yield tag ? new TaggedSource(value, rows) : rows;
      }
    },
  };
}
