import { onBehalfOf } from "../errors.js";
import type { Port } from "../execute/contracts.js";
import { fileSystemOf } from "../files/locations.js";
import { OutputFolder } from "../files/output-folder.js";
import type { Schema } from "../values/value.js";
import type { Sink, Storer } from "./format.js";

export interface StoreOptions {
  readonly alias: string;
  readonly path: string;
  readonly using: Storer;
  readonly schema?: Schema;
  /** As `file.pig:line`. */
  readonly statement: string;
}

/** Each task writes one part file, and their names sort in the order of the rows. */
export function store({ alias, path, using, schema, statement }: StoreOptions): Port<Sink> {
  let folder: OutputFolder | undefined;
  let [parts, rows] = [0, 0];
  const nextPart = () => `${folder?.staging}/part-m-${String(parts++).padStart(5, "0")}`;
  const port: Port<Sink, string, number> = {
    check: (run) =>
      onBehalfOf(statement, () => (folder = new OutputFolder(run.locations.resolve(path))).begin()),
    setUp: nextPart,
    connect(file, task) {
      const create = () => fileSystemOf(file).create(file);
      return using.open({ schema: schema ?? null, statement, task, create });
    },
    accept: (written) => void (rows += written),
    commit: (run) =>
      onBehalfOf(statement, async () => {
        if (!folder) return;
        if (parts === 0) await (await fileSystemOf(folder.path).create(nextPart())).close();
        await folder.commit();
        run.outputs.push({ alias, path: folder.path, rows });
      }),
    cleanUp: () => folder?.cleanUp(),
  };
  return port;
}
