import type { ByteWriter } from "./byte-writer.js";
import {
  CLOSE_BAG,
  CLOSE_TUPLE,
  COMMA,
  OPEN_BAG,
  OPEN_TUPLE,
  parseComplex,
} from "./parse-complex.js";
import { PigMap } from "./pig-map.js";
import { compareValues, identityOf, writeSortKey, writeTextKey } from "./sort-key.js";
import { compareBytes, compareText, type Text } from "./text.js";
import { type Bag, type Schema, type Tuple, type Type, Typed } from "./value.js";

/** Tuples of any width, whose fields all have one type, or tuples with a schema. */
export function tupleOf(typeAt: (index: number) => Type, fields?: Schema): Type<Tuple> {
  const type: Type<Tuple> = {
    kind: "tuple",
    fields,
    parse: (text) => parseComplex(text, type) as Tuple | null,
    print(out, tuple) {
      out.byte(OPEN_TUPLE);
      for (let i = 0; i < tuple.length; i++) {
        const value = tuple[i];
        if (i > 0) out.byte(COMMA);
        if (value !== null) typeAt(i).print(out, value);
      }
      out.byte(CLOSE_TUPLE);
    },
    write(out, tuple) {
      if (!out.present(tuple)) return;
      if (!fields) out.word(tuple.length);
      const width = (fields ?? tuple).length;
      for (let i = 0; i < width; i++) typeAt(i).write(out, tuple[i] ?? null);
    },
    read(row) {
      if (!row.present()) return null;
      const width = fields ? fields.length : row.word();
      const tuple = [];
      for (let i = 0; i < width; i++) tuple.push(typeAt(i).read(row));
      return tuple;
    },
    writeSortKey(out, tuple) {
      out.int(tuple.length);
      for (let i = 0; i < tuple.length; i++) writeSortKey(out, tuple[i], typeAt(i));
    },
    compare(a, b) {
      let order = a.length - b.length;
      for (let i = 0; order === 0 && i < a.length; i++)
        order = compareValues(a[i], b[i], typeAt(i));
      return order;
    },
  };
  return type;
}

export function tuple(fields: Schema): Type<Tuple> {
  return tupleOf((index) => fields[index][1], fields);
}

export function bag(element: Type<Tuple>, rowName?: string): Type<Bag> {
  const type: Type<Bag> = {
    kind: "bag",
    element,
    rowName,
    parse: (text) => parseComplex(text, type) as Bag | null,
    print(out, rows) {
      let count = 0;
      out.byte(OPEN_BAG);
      for (const row of rows) {
        if (count++ > 0) out.byte(COMMA);
        element.print(out, row);
      }
      out.byte(CLOSE_BAG);
    },
    write(out, rows) {
      if (!out.present(rows)) return;
      out.word(rows.length);
      for (const row of rows) element.write(out, row);
    },
    read(row) {
      if (!row.present()) return null;
      const rows: Tuple[] = [];
      for (let count = row.word(); count > 0; count--) rows.push(element.read(row) ?? []);
      return rows;
    },
    writeSortKey(out, rows) {
      out.int(rows.length);
      const keys = Array.from(rows, (row) => identityOf(row, element));
      for (const key of keys.sort(compareBytes)) out.append(key);
    },
    compare: (a, b) => compareBytes(identityOf(a, type), identityOf(b, type)),
  };
  return type;
}

/** Pig prints a map that is directly inside a map as Java does: `{a=1, b=null}`. */
function printMap(out: ByteWriter, { keys, values }: PigMap, element: Type, nested: boolean): void {
  out.appendString(nested ? "{" : "[");
  for (let i = 0; i < keys.length; i++) {
    if (i > 0) out.appendString(nested ? ", " : ",");
    out.append(keys[i]);
    out.appendString(nested ? "=" : "#");
    const entry = values[i];
    const type = entry instanceof Typed ? entry.type : element;
    const value = entry instanceof Typed ? entry.value : entry;
    if (value === null) out.appendString(nested ? "null" : "");
    else if (type.kind === "map" && type.element)
      printMap(out, value as PigMap, type.element, true);
    else type.print(out, value);
  }
  out.appendString(nested ? "}" : "]");
}

export function map(element: Type): Type<PigMap> {
  const type: Type<PigMap> = {
    kind: "map",
    element,
    parse: (text) => parseComplex(text, type) as PigMap | null,
    print: (out, entries) => printMap(out, entries, element, false),
    write(out, entries) {
      if (!out.present(entries)) return;
      out.word(entries.size);
      for (let i = 0; i < entries.size; i++) {
        out.text(entries.keys[i]);
        element.write(out, entries.values[i]);
      }
    },
    read(row) {
      if (!row.present()) return null;
      const entries = new PigMap();
      for (let count = row.word(); count > 0; count--) {
        entries.keys.push(row.text() as Text);
        entries.values.push(element.read(row));
      }
      return entries;
    },
    writeSortKey(out, entries) {
      out.int(entries.size);
      for (const [key, value] of entries.entries().sort(([a], [b]) => compareText(a, b))) {
        writeTextKey(out, key);
        writeSortKey(out, value, element);
      }
    },
    compare: (a, b) => compareBytes(identityOf(a, type), identityOf(b, type)),
  };
  return type;
}
