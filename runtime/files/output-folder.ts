import { fail } from "../errors.js";
import { writeFile } from "./bytes.js";
import type { FileSystem } from "./file-system.js";
import type { Locations } from "./locations.js";
import { childOf, isWithin } from "./paths.js";
import { refuseIfProtected } from "./protected.js";
import { Staging } from "./staging.js";

/** The folders that each run has begun and not yet published. */
const pendingByRun = /* @__PURE__ */ new WeakMap<Locations, Set<OutputFolder>>();

/** A STORE's folder. It is written under a hidden name, and renamed when it is whole. */
export class OutputFolder {
  readonly path: string;
  private readonly files: FileSystem;
  private readonly pending: Set<OutputFolder>;
  private staging?: Staging;

  constructor(
    private readonly written: string,
    private readonly locations: Locations,
    private readonly overwrite: boolean,
  ) {
    this.path = locations.resolve(written);
    this.files = locations.filesAt(this.path);
    this.pending = pendingByRun.get(locations) ?? new Set();
    pendingByRun.set(locations, this.pending);
  }

  /** Gives the folder in which to write. */
  async begin(): Promise<string> {
    if ([...this.pending].some(({ path }) => path === this.path)) {
      fail("output-exists", `another STORE writes to ${this.path} too`, "give each its own folder");
    }
    this.pending.add(this);
    if (this.overwrite) refuseIfProtected(this.written, this.locations);
    this.staging = await Staging.near(this.path, this.files);
    if (!this.overwrite && (await this.files.stat(this.path))) {
      fail(
        "output-exists",
        `the output ${this.path} already exists`,
        "remove it, or add `rmf` before the STORE",
      );
    }
    await this.files.makeFolder(this.staging.content);
    return this.staging.content;
  }

  /** Writes the last files, after which publishing needs no more space. */
  async seal(folder: string, sideFiles: Readonly<Record<string, string>>): Promise<void> {
    for (const [name, text] of Object.entries({ ...sideFiles, _SUCCESS: "" })) {
      await writeFile(this.files, childOf(folder, name), [Buffer.from(text)]);
    }
  }

  async publish(): Promise<void> {
    if (!this.pending.delete(this)) return;
    // A folder can't be renamed into place once another has been put inside it.
    for (const other of this.pending) if (isWithin(this.path, other.path)) await other.publish();
    try {
      await this.staging?.publish(this.path, this.overwrite);
    } catch (error) {
      if (this.overwrite || !(await this.files.stat(this.path))) throw error;
      fail("output-exists", `something else made the output ${this.path} while this job ran`);
    }
  }

  /** A failure here would hide the run's own result, and the next run clears up what is left. */
  async cleanUp(): Promise<void> {
    this.pending.delete(this);
    await this.staging?.discard().catch(() => undefined);
  }
}
