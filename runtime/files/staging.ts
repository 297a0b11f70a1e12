import { fail, systemCode } from "../errors.js";
import type { FileEntry, FileSystem } from "./file-system.js";
import { childOf, nameOf, parentOf } from "./paths.js";

export const STAGING_PREFIX = ".pigc-";

/** Whether a run on another machine is alive can't be asked, so its folder is given this long. */
const LONGEST_RUN_MS = 7 * 24 * 3600 * 1000;

const thisMachine = () => process.getBuiltinModule("node:os").hostname().replace(/\W/g, "_");

function isAbandoned({ name }: FileEntry): boolean {
  const [, machine, pid, started] = /^\.pigc-(\w*)-(\d+)-(\d{13})-\w+$/.exec(name) ?? [];
  if (!pid) return false;
  try {
    if (machine === thisMachine()) process.kill(Number(pid), 0);
  } catch (error) {
    if (systemCode(error) === "ESRCH") return true;
  }
  return Date.now() - Number(started) > LONGEST_RUN_MS;
}

async function nearestFolder(target: string, files: FileSystem): Promise<string> {
  for (let parent = parentOf(target); ; parent = parentOf(parent)) {
    const existing = await files.stat(parent);
    if (existing?.kind === "folder") return parent;
    if (existing || parent === parentOf(parent)) {
      fail("file-error", `can't write ${target}, because ${parent} isn't a folder`);
    }
  }
}

/**
 * A hidden folder near a target, in which the target's new content is written before it is renamed
 * into place. While a target is being replaced, it also holds the old content.
 */
export class Staging {
  /** Where the new file or folder is to be made. */
  readonly content: string;
  private readonly replaced: string;

  private constructor(
    private readonly files: FileSystem,
    private readonly folder: string,
  ) {
    this.content = childOf(folder, "new");
    this.replaced = childOf(folder, "old");
  }

  /** Also clears up after runs that were killed. The target's parents aren't made until the end. */
  static async near(target: string, files: FileSystem): Promise<Staging> {
    const parent = files.publishByCopying ? parentOf(target) : await nearestFolder(target, files);
    const abandoned = (await files.list(parent, STAGING_PREFIX)).filter(isAbandoned);
    // One may be another user's, or another run may be clearing it too.
    await Promise.allSettled(abandoned.map(({ path }) => new Staging(files, path).discard()));
    const unique = Math.random().toString(36).slice(2, 8);
    const name = `${STAGING_PREFIX}${thisMachine()}-${process.pid}-${Date.now()}-${unique}`;
    const staging = new Staging(files, childOf(parent, name));
    await files.makeFolder(staging.replaced);
    return staging;
  }

  async publish(target: string, replace: boolean): Promise<void> {
    const { files } = this;
    // Some file systems make a file's folders again, which would hide that earlier files are gone.
    if (!(await files.stat(this.replaced))) {
      fail(
        "file-error",
        `something removed ${this.folder} while ${target} was being written in it`,
      );
    }
    if (files.publishByCopying) return files.publishByCopying(this.content, target, replace);
    await files.makeFolder(parentOf(target));
    if (replace && (await files.stat(target))) {
      await files.rename(target, childOf(this.replaced, nameOf(target)));
    }
    await files.rename(this.content, target);
  }

  /** Puts back old content that was moved aside for new content that never took its place. */
  async discard(): Promise<void> {
    const { files } = this;
    await files.settlePublishing?.(this.content);
    if ((await files.stat(this.content)) && (await files.stat(this.replaced))) {
      for (const old of await files.list(this.replaced)) {
        const target = childOf(parentOf(this.folder), old.name);
        if (!(await files.stat(target))) await files.rename(old.path, target);
      }
    }
    await files.remove(this.replaced);
    await files.remove(this.folder);
  }
}
