import { wellFormed } from "../../values/byte-writer.js";
import { toText } from "../../values/cast-text.js";
import { parseDouble } from "../../values/parse-numbers.js";
import { PigMap } from "../../values/pig-map.js";
import { chararray, double } from "../../values/scalar-types.js";
import type { Text } from "../../values/text.js";
import { looseBag, looseMap } from "../../values/untyped.js";
import { type Tuple, Typed } from "../../values/value.js";
import { parseFlags } from "../arguments.js";
import type { Loader } from "../format.js";
import { Lines } from "../lines.js";
import { TupleSource } from "../tuple-source.js";
import { enterLine, leaveLine, reportMalformed } from "./cutter.js";
import { BARE, JSON_LINES, JsonReader, NESTED, NULL, OPEN_OBJECT } from "./reader.js";

function isFraction({ bytes, start, end }: Text): boolean {
  let at = start + 1;
  while (at < end && bytes[at] >= 0x30 && bytes[at] <= 0x39) at++;
  return at < end && bytes[start] <= 0x39;
}

/** Gives each line's object as a map whose scalars are chararrays. */
class MapReader {
  private readonly reader: JsonReader;
  private wellFormed = true;

  constructor(
    private readonly lines: Lines,
    private readonly nestedLoad: boolean,
  ) {
    this.reader = new JsonReader(lines.scanner);
  }

  next(): Tuple | null {
    const { reader, lines } = this;
    while (lines.next()) {
      this.wellFormed = true;
      const map = enterLine(reader, lines) && this.nested(reader.at - 1);
      if (map && this.wellFormed && leaveLine(reader, lines)) return [map];
      if (!lines.checkBlank("dropped")) reportMalformed(lines, "it was dropped");
    }
    return null;
  }

  private nested(at: number): Typed {
    const { reader } = this;
    if (reader.scanner.bytes[at] === OPEN_OBJECT) {
      const map = new PigMap<Typed | null>();
      if (!reader.items(at, (form, start, end, key) => map.set(key, this.value(form, start, end))))
        this.wellFormed = false;
      return new Typed(looseMap, map);
    }
    const rows: Tuple[] = [];
    if (!reader.items(at, (form, start, end) => rows.push([this.value(form, start, end)])))
      this.wellFormed = false;
    return new Typed(looseBag, rows);
  }

  private value(form: number, start: number, end: number): Typed | null {
    if (form === NULL) return null;
    if (form === NESTED && this.nestedLoad) return this.nested(start);
    const content = this.reader.content(form, start, end);
    // Elephant Bird reads a fraction as a double, and prints that.
    const number = form === BARE && isFraction(content) ? parseDouble(content) : null;
    return new Typed(chararray, number === null ? wellFormed(content) : toText(number, double));
  }
}

export function elephantBirdJsonLoader(options = ""): Loader {
  const nestedLoad = parseFlags(options, { nestedLoad: false }).has("nestedLoad");
  return {
    splittable: true,
    async *read(input, reading) {
      for await (const lines of Lines.read(input, reading, JSON_LINES)) {
        const maps = new MapReader(lines, nestedLoad);
        yield new TupleSource(
          () => maps.next(),
          null,
          () => lines.position(),
        );
      }
    },
  };
}
