import { quote } from "../errors.js";
import type { Connection } from "../execute/contracts.js";
import type { PartFile, Sink, Writing } from "./format.js";

/** What a sink collects before it passes bytes on. */
export const FLUSH_BYTES = 240 * 1024;

export interface BufferedSink extends Sink {
  readonly rows: number;
  /** Passes on what is left, after the last row. */
  flush(): void;
}

/** Connects a sink to the task's part file. */
export async function writePart(
  writing: Writing,
  sinkFor: (passOn: (bytes: Buffer) => void) => BufferedSink,
  file?: PartFile,
): Promise<Connection<Sink, number>> {
  // The sink comes first, so that no file is left open if it refuses the schema.
  const handle = sinkFor((bytes) => output.write(bytes));
  const output = await writing.create(file);
  return {
    handle,
    drain: () => output.drain?.(),
    abandon: () => output.abandon(),
    async close() {
      handle.flush();
      await output.close();
      return handle.rows;
    },
  };
}

/** Reports a row that won't load back as it was stored. */
export function reportSeparator(
  { task, statement, partPath }: Writing,
  row: () => string,
  line: number | null,
  hint = "choose another delimiter, or store USING CSVExcelStorage(',', 'YES_MULTILINE')",
): void {
  const key = `separator-in-value ${statement}`;
  if (task.warnings.repeats(key)) return;
  task.warnings.add(key, {
    code: "separator-in-value",
    message: `a value in ${quote(row())} holds the delimiter or a line end, so its row won't load back as it was`,
    hint,
    statement,
    input: line === null ? undefined : { file: partPath, line },
  });
}
