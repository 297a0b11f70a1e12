import { fail, quote } from "../errors.js";
import type { CodecName } from "../files/codecs/codec.js";
import { ByteWriter } from "../values/byte-writer.js";
import { toText } from "../values/cast-text.js";
import { Text } from "../values/text.js";
import { fieldType } from "../values/untyped.js";
import type { Tuple, Type } from "../values/value.js";
import { delimiterByte, oneOf } from "./arguments.js";
import type { Storer, Writing } from "./format.js";
import { LF } from "./line-scanner.js";
import { reportSeparator } from "./part-writer.js";
import { TupleSink } from "./tuple-sink.js";
import { hasSeparator, rowType } from "./writers.js";

/** What a key takes besides its rows. */
const BYTES_PER_KEY = 512;

interface Layout {
  readonly keys: readonly number[];
  readonly codec: CodecName | null;
  readonly delimiter: number;
  readonly removesKeys: boolean;
}

/** Holds rows by key and writes one file at a time, so that any number of keys can be stored. */
class KeyedFiles {
  held = 0;
  private readonly byKey = new Map<string, ByteWriter>();
  private round = 0;
  private readonly type: Type;

  constructor(
    private readonly layout: Layout,
    private readonly writing: Writing,
  ) {
    this.type = rowType(writing);
  }

  /** The values of the key fields, with slashes between them. */
  private keyOf(tuple: Tuple): string {
    let key: string | undefined;
    for (const index of this.layout.keys) {
      if (index >= tuple.length)
        fail(
          "bad-argument",
          `MultiStorage's key is field ${index}, counted from 0, but a row has ${tuple.length} fields`,
        );
      const value = tuple[index];
      const name =
        value === null
          ? "null"
          : (value instanceof Text ? value : toText(value, fieldType(this.type, index))).toString();
      const step = name.includes("/") ? name.replaceAll("/", "-") : name;
      key = key === undefined ? step : `${key}/${step}`;
    }
    return key ?? "";
  }

  add(tuple: Tuple): void {
    const { keys, delimiter, removesKeys } = this.layout;
    const key = this.keyOf(tuple);
    let out = this.byKey.get(key);
    if (!out) {
      this.byKey.set(key, (out = new ByteWriter(64)));
      this.held += BYTES_PER_KEY;
    }
    const rowStart = out.length;
    let isAmbiguous = false;
    for (let i = 0; i < tuple.length; i++) {
      if (removesKeys && keys.includes(i)) continue;
      const value = tuple[i];
      const start = out.length;
      if (value !== null) fieldType(this.type, i).print(out, value);
      isAmbiguous ||= hasSeparator(out, start, out.length, delimiter);
      // As in Piggybank, removing the last field leaves the delimiter before it.
      if (i < tuple.length - 1) out.byte(delimiter);
    }
    if (isAmbiguous) this.report(out, rowStart);
    out.byte(LF);
    this.held += out.length - rowStart;
  }

  private report({ bytes, length }: ByteWriter, start: number): void {
    reportSeparator(
      this.writing,
      () => bytes.toString(undefined, start, length),
      null,
      "choose another delimiter",
    );
  }

  async writeAll(): Promise<void> {
    const { codec } = this.layout;
    const numbers = this.round === 0 ? [this.writing.part] : [this.writing.part, this.round];
    const suffix = numbers.map((number) => `-${String(number).padStart(4, "0")}`).join("");
    for (const [key, out] of this.byKey) {
      const subfolder = codec ? key.replace(/\/|$/g, `.${codec}$&`) : key;
      const output = await this.writing.create({
        subfolder,
        name: key.replaceAll("/", "-") + suffix,
        codec,
      });
      try {
        output.write(out.written());
        await output.close();
      } catch (error) {
        await output.abandon();
        throw error;
      }
    }
    this.byKey.clear();
    this.held = 0;
    this.round++;
  }
}

/** Piggybank's first argument repeats the STORE's path, and is as unused there as here. */
export function multiStorage(
  _folder: string,
  keyFields: string,
  compression = "none",
  spelling = "\t",
  removeKeys = "false",
): Storer {
  if (!/^\s*\d+\s*(,\s*\d+\s*)*$/.test(keyFields)) {
    fail(
      "bad-argument",
      `${quote(keyFields)} is not a list of field positions`,
      "give positions counted from 0, as in '0' or '0,2'",
    );
  }
  const codec = oneOf(compression, ["none", "gz", "bz2", "bz"]);
  const layout: Layout = {
    keys: keyFields.split(",").map(Number),
    codec: codec === "none" ? null : codec === "gz" ? "gz" : "bz2",
    delimiter: delimiterByte(spelling),
    removesKeys: removeKeys.toLowerCase() === "true",
  };
  return {
    open(writing) {
      const files = new KeyedFiles(layout, writing);
      const handle = new TupleSink((tuple) => files.add(tuple));
      return {
        handle,
        drain: () => (files.held > writing.task.memory / 2 ? files.writeAll() : undefined),
        async close() {
          await files.writeAll();
          return handle.rows;
        },
      };
    },
  };
}
