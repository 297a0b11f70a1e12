import { type ByteWriter, text } from "./byte-writer.js";
import { parseComplex } from "./parse-complex.js";
import { compareValues, identityOf, writeSortKey, writeTextKey } from "./sort-key.js";
import { compareBytes } from "./text.js";
import { type Bag, type PigMap, type Schema, type Tuple, type Type, Typed } from "./value.js";

/** Prints the items between brackets, with commas between them. */
function printList<T>(
  out: ByteWriter,
  brackets: string,
  items: Iterable<T>,
  printItem: (item: T, index: number) => void,
): void {
  let index = 0;
  out.byte(brackets.charCodeAt(0));
  for (const item of items) {
    if (index > 0) out.byte(0x2c);
    printItem(item, index++);
  }
  out.byte(brackets.charCodeAt(1));
}

/** Tuples of any width, whose fields all have one type, or tuples with a schema. */
export function tupleOf(typeAt: (index: number) => Type, fields?: Schema): Type<Tuple> {
  const type: Type<Tuple> = {
    kind: "tuple",
    fields,
    parse: (text) => parseComplex(text, type) as Tuple | null,
    print(out, tuple) {
      printList(out, "()", tuple, (value, i) => value === null || typeAt(i).print(out, value));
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
    print: (out, rows) => printList(out, "{}", rows, (row) => element.print(out, row)),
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
function printMap(out: ByteWriter, map: PigMap, element: Type, nested: boolean): void {
  printList(out, nested ? "{}" : "[]", map, ([key, entry], index) => {
    out.appendString(nested ? `${index > 0 ? " " : ""}${key}=` : `${key}#`);
    if (entry === null) return out.appendString(nested ? "null" : "");
    const { type, value } = entry instanceof Typed ? entry : { type: element, value: entry };
    if (type.kind === "map" && type.element) printMap(out, value as PigMap, type.element, true);
    else type.print(out, value);
  });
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
      for (const [key, value] of entries) {
        out.text(text(key));
        element.write(out, value);
      }
    },
    read(row) {
      if (!row.present()) return null;
      const entries = new Map<string, ReturnType<Type["read"]>>();
      for (let count = row.word(); count > 0; count--) {
        entries.set(String(row.text()), element.read(row));
      }
      return entries;
    },
    writeSortKey(out, entries) {
      out.int(entries.size);
      for (const key of [...entries.keys()].sort()) {
        writeTextKey(out, text(key));
        writeSortKey(out, entries.get(key) ?? null, element);
      }
    },
    compare: (a, b) => compareBytes(identityOf(a, type), identityOf(b, type)),
  };
  return type;
}
