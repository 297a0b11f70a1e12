import { fail } from "../errors.js";
import { fileSystemOf } from "./locations.js";

const paths = /* @__PURE__ */ process.getBuiltinModule("node:path");

/** A STORE's folder. It is written under a hidden name beside its own, and renamed when whole. */
export class OutputFolder {
  readonly staging: string;

  constructor(readonly path: string) {
    const unique = `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;
    this.staging = paths.join(paths.dirname(path), `.${paths.basename(path)}.pigc-${unique}`);
  }

  async begin(): Promise<void> {
    const files = fileSystemOf(this.path);
    if (await files.stat(this.path)) {
      fail(
        "output-exists",
        `the output ${this.path} already exists`,
        "remove it, or add `rmf` before the STORE",
      );
    }
    await files.makeFolder(this.staging);
  }

  async commit(): Promise<void> {
    const files = fileSystemOf(this.path);
    await (await files.create(paths.join(this.staging, "_SUCCESS"))).close();
    await files.rename(this.staging, this.path);
  }

  async cleanUp(): Promise<void> {
    await fileSystemOf(this.path).remove(this.staging);
  }
}
