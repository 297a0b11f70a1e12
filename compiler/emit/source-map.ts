// Each statement is quoted above its code, and the quotes survive Prettier. So the map is read off
// the finished module, a line at a time.
import { addMapping, GenMapping, setSourceContent, toEncodedMap } from "@jridgewell/gen-mapping";
import type { Origin } from "../plan/nodes.js";
import type { Program } from "./module.js";
import { comment } from "./spelling.js";
import { portablePath } from "./user-imports.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

export interface SourceMap {
  version: 3;
  sources: string[];
  sourcesContent: string[];
  names: string[];
  mappings: string;
}

/** For each line of a module, the statement that it does the work of. The quotes are in its order. */
export function originsByLine(code: string, quotes: readonly Origin[]): (Origin | undefined)[] {
  const byOpening = new Map<string, Origin[]>();
  for (const origin of quotes.toReversed()) {
    const [opening] = comment(origin.text);
    byOpening.set(opening, byOpening.get(opening) ?? []);
    byOpening.get(opening)?.push(origin);
  }
  const lines = code.split(/\r\n?|\n/);
  const origins = Array.from<Origin | undefined>({ length: lines.length });
  let current: Origin | undefined;
  let [functionStart, quoteEnd, isStage] = [0, 0, false];
  for (const [i, line] of lines.entries()) {
    if (/^(function|const|export) /.test(line) && !isStage) current = undefined;
    if (line.startsWith("function ")) {
      [functionStart, current] = [i, undefined];
      isStage = !line.startsWith("function script(");
    }
    const quoted = i >= quoteEnd ? byOpening.get(line.trim())?.pop() : undefined;
    if (quoted) {
      // What a stage does before its first quote belongs to that statement too.
      if (isStage && !current) origins.fill(quoted, functionStart, i);
      [current, quoteEnd] = [quoted, i + comment(quoted.text).length];
    }
    origins[i] = current;
    // In `script`, a quote stands above one item of a list.
    if (!isStage && i >= quoteEnd && /\),?$/.test(line)) current = undefined;
  }
  return origins;
}

/** The text of the file that an origin names. */
export function sourceTextOf(file: string, { name, text, folder }: Program): string {
  return file === name ? text : fs.readFileSync(paths.join(folder, file), "utf8");
}

/** The paths of the sources start at `mapFolder`. */
export function sourceMapOf(
  code: string,
  quotes: readonly Origin[],
  program: Program,
  mapFolder: string,
): SourceMap {
  const map = new GenMapping();
  const sourceOf = (file: string) => portablePath(mapFolder, paths.resolve(program.folder, file));
  for (const file of new Set(quotes.map((origin) => origin.file))) {
    setSourceContent(map, sourceOf(file), sourceTextOf(file, program).replaceAll("\r\n", "\n"));
  }
  for (const [i, origin] of originsByLine(code, quotes).entries()) {
    const generated = { line: i + 1, column: 0 };
    if (!origin) addMapping(map, { generated });
    else {
      const original = { line: origin.line, column: origin.column - 1 };
      addMapping(map, { generated, original, source: sourceOf(origin.file) });
    }
  }
  return toEncodedMap(map) as unknown as SourceMap;
}
