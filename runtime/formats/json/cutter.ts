import { quote } from "../../errors.js";
import { ByteWriter, wellFormed } from "../../values/byte-writer.js";
import { PigMap } from "../../values/pig-map.js";
import { chararray } from "../../values/scalar-types.js";
import { type Text, wordsOf } from "../../values/text.js";
import { bytearray } from "../../values/untyped.js";
import { type Schema, type Tuple, type Type, Typed, type Value } from "../../values/value.js";
import { type Cutter, cutRun, NO_FIELD, type Run, type Spans } from "../cutter.js";
import { plainName } from "../input-faults.js";
import type { Lines } from "../lines.js";
import { unescapeInPlace } from "./escapes.js";
import { Members } from "./members.js";
import { JsonReader, NESTED, NULL, OPEN_ARRAY, OPEN_OBJECT, STRING } from "./reader.js";

const isComplex = (type: Type) => type.kind === "tuple" || type.element !== undefined;

/** Pig reads no number or boolean from a string. */
const readsStrings = ({ kind }: Type) =>
  kind.endsWith("array") || kind === "datetime" || kind === "bigdecimal";

/** Moves into the object that the current line should hold. */
export function enterLine(reader: JsonReader, lines: Lines): boolean {
  reader.at = lines.start;
  reader.mark = lines.first;
  return reader.accept(OPEN_OBJECT);
}

/** Whether only a comma, as between the lines of an array, follows the line's object. */
export function leaveLine(reader: JsonReader, lines: Lines): boolean {
  if (reader.at !== lines.end && reader.accept(0x2c)) reader.peek();
  return reader.at === lines.end;
}

export function reportMalformed(lines: Lines, effect: string): void {
  lines.explain("bad-json", () => ({
    message: `a line isn't one whole JSON object, so ${effect}`,
    hint: "write one object on each line, as `jq -c .` does, or `jq -c '.[]'` for an array",
  }));
}

/** The fields' names as the kernel wants them. */
function nameTable(schema: Schema): Int32Array {
  const out = new ByteWriter(12 * schema.length);
  out.length = 12 * schema.length;
  const entries = schema.flatMap(([name, type]) => {
    const start = out.length;
    out.appendString(`${JSON.stringify(name ?? "")}:`);
    return [start, out.length - start, +readsStrings(type)];
  });
  const table = wordsOf(out.bytes).slice(0, (out.length + 3) >> 2);
  table.set(entries);
  return table;
}

/** Finds each field's value in its line. */
export class JsonCutter implements Cutter {
  readonly unescape = unescapeInPlace;
  private readonly names: Int32Array;
  private readonly reader: JsonReader;
  private readonly members: Members;
  private readonly innerMembers = new Map<Schema, Members>();
  private readonly unquoted: boolean[];
  /** The column that is being converted. */
  private column = 0;

  constructor(
    private readonly lines: Lines,
    private readonly schema: Schema,
  ) {
    this.reader = new JsonReader(lines.scanner);
    this.names = nameTable(schema);
    this.members = new Members(schema);
    this.unquoted = schema.map(([, type]) => readsStrings(type));
    this.checkSpelling();
  }

  /** A field that misses a key of the first line only by case or punctuation would be null throughout. */
  private checkSpelling(): void {
    const { faults } = this.lines;
    const keys = Array.from(
      (faults.sample().at(0) ?? "").matchAll(/"([^"\\]+)"\s*:/g),
      ([, key]) => key,
    );
    // With as many keys as fields, the values are taken by position.
    if (keys.length === this.schema.length) return;
    const byPlainName = new Map(keys.map((key) => [plainName(key), key]));
    const spelled = new Set(keys);
    for (const [name] of this.schema) {
      const key = name && !spelled.has(name) && byPlainName.get(plainName(name));
      if (!key) continue;
      const describe = () => ({
        message: `the field \`${name}\` doesn't take the key ${quote(key)}, which is spelled differently`,
        hint: "name the field as the key is spelled, or read each line as a map with Elephant Bird's JsonLoader",
      });
      faults.report(1, "json-key-spelling", describe, name);
    }
  }

  cutRun(): Run | undefined {
    const { lines, names } = this;
    const { scratch } = lines.scanner;
    if (names.length >= scratch.length) return undefined;
    if (lines.number === 0) scratch.set(names);
    return cutRun("cutJson", lines, names.length, this.schema.length, scratch.byteOffset);
  }

  cut(row: Spans): boolean {
    const { reader, members, lines, unquoted } = this;
    const entered = enterLine(reader, lines);
    if (!(entered && members.read(reader) && leaveLine(reader, lines))) this.reportLine();
    if (!entered) return true;
    if (members.byPosition >= 0) this.reportRenaming(members, this.schema);
    const { found } = members;
    for (let column = 0; column < unquoted.length; column++) {
      const form = found[3 * column];
      const start = found[3 * column + 1];
      const end = found[3 * column + 2];
      if (form <= NULL) row.add(NO_FIELD, NO_FIELD);
      else if (form < STRING || !unquoted[column]) row.add(start, end);
      else row.add(start + 1, form === STRING ? end - 1 : ~(end - 1));
    }
    return true;
  }

  private reportLine(): void {
    if (!this.lines.checkBlank())
      reportMalformed(this.lines, "its values from the mistake on became null");
  }

  private reportRenaming({ byPosition }: Members, schema: Schema): void {
    const [name] = schema[byPosition];
    if (name === null) return;
    this.lines.faults.report(this.lines.number, "json-by-position", () => ({
      message: `no key is named \`${name}\`, so that field took the value at its position`,
      hint: "name the fields after the keys, and rename them with AS",
    }));
  }

  parse(field: Text, type: Type, column: number): Value {
    if (!isComplex(type)) return type.parse(field);
    this.column = column;
    this.reader.mark = this.lines.scanner.lineEnds[this.lines.number - 1];
    return this.nested(field.start, type);
  }

  /** Null if the JSON at the offset doesn't have the type's shape. */
  private nested(at: number, type: Type): Value {
    const { reader } = this;
    if (reader.scanner.bytes[at] !== (type.kind === "bag" ? OPEN_ARRAY : OPEN_OBJECT)) return null;
    if (type.kind === "tuple") return type.fields ? this.tuple(at, type.fields) : null;
    const element = type.element ?? bytearray;
    if (type.kind === "bag") {
      const rows: Tuple[] = [];
      return reader.items(at, (form, start, end) =>
        rows.push(this.bagRow(form, start, end, element)),
      )
        ? rows
        : null;
    }
    const map = new PigMap();
    return reader.items(at, (form, start, end, key) =>
      map.set(key, this.mapValue(form, start, end, element)),
    )
      ? map
      : null;
  }

  private tuple(at: number, schema: Schema): Tuple | null {
    let members = this.innerMembers.get(schema);
    if (!members) this.innerMembers.set(schema, (members = new Members(schema)));
    this.reader.seek(at + 1);
    if (!members.read(this.reader)) return null;
    if (members.byPosition >= 0) this.reportRenaming(members, schema);
    const { found } = members;
    return schema.map(([, type], i) =>
      this.convert(found[3 * i], found[3 * i + 1], found[3 * i + 2], type),
    );
  }

  /** An item that isn't an object fills the tuple's first field. */
  private bagRow(form: number, start: number, end: number, type: Type): Tuple {
    const { fields } = type;
    if (!fields) return [this.mapValue(form, start, end, bytearray)];
    const isObject = this.reader.scanner.bytes[start] === OPEN_OBJECT;
    if (isObject)
      return (this.convert(form, start, end, type) as Tuple | null) ?? fields.map(() => null);
    return fields.map(([, field], i) => (i === 0 ? this.convert(form, start, end, field) : null));
  }

  /** JsonStorage writes every value of a map as a string. */
  private mapValue(form: number, start: number, end: number, type: Type): Value {
    if (form === NULL) return null;
    if (form === NESTED && isComplex(type)) return this.convert(form, start, end, type);
    const content = this.reader.content(form, start, end);
    if (type.kind === "bytearray") return new Typed(chararray, wellFormed(content));
    return type.parse(content) ?? this.badValue(content, type);
  }

  private convert(form: number, start: number, end: number, type: Type): Value {
    if (form <= NULL) return null;
    const content = this.reader.content(readsStrings(type) ? form : NESTED, start, end);
    return (
      (isComplex(type) ? this.nested(start, type) : type.parse(content)) ??
      this.badValue(content, type)
    );
  }

  private badValue(content: Text, type: Type): null {
    this.lines.faults.badValue(this.lines.number, this.column, content, type);
    return null;
  }
}
