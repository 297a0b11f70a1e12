// Spark may run a task several times, also at once. Each attempt writes to folders of its own, and the
// driver moves the files of just one attempt into the output.
import { fail } from "../errors.js";
import { fileSystemOf } from "../files/drivers.js";
import type { FileSystem, Settings } from "../files/file-system.js";
import { childOf } from "../files/paths.js";

/** Makes a folder beside the output's content, which is discarded with the rest of its staging. */
export async function makeAttemptFolder(folder: string, settings: Settings): Promise<string> {
  const files = fileSystemOf(folder, settings);
  if (!(await files.stat(folder))) {
    const machine = process.getBuiltinModule("node:os").hostname();
    const hint = "STORE to HDFS, to S3 or to a folder that every machine has at the same path";
    fail("unshared-output", `${machine} doesn't see ${folder}, which the driver has made`, hint);
  }
  const own = `${folder}-${crypto.randomUUID()}`;
  await files.makeFolder(own);
  return own;
}

/** Merges subfolders, since several tasks may have made the same one. */
export async function moveContents(from: string, to: string, files: FileSystem): Promise<void> {
  for (const { path, name, kind } of await files.list(from)) {
    const target = childOf(to, name);
    if (kind === "folder") {
      await files.makeFolder(target);
      await moveContents(path, target, files);
    } else {
      await files.rename(path, target);
    }
  }
}
