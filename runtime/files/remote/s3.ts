import { fail } from "../../errors.js";
import type { Chunks } from "../bytes.js";
import { type FileEntry, type FileSystem, PUBLISHING_MARK, type Settings } from "../file-system.js";
import { childOf, nameOf } from "../paths.js";
import { rangedInput } from "./ranged-input.js";
import { Bucket, inParallel, unless } from "./s3-bucket.js";
import { copyObject, upload } from "./s3-upload.js";

function fileEntry(path: string, size = 0, time?: Date, version?: string): FileEntry {
  return { path, name: nameOf(path), kind: "file", size, modified: Number(time ?? 0), version };
}

const folderEntry = (path: string): FileEntry => ({ ...fileEntry(path), kind: "folder" });

/** A folder is the keys that start with its name and a slash. An empty one is just that key. */
class S3Files implements FileSystem {
  constructor(private readonly bucket: Bucket) {}

  stat(path: string): Promise<FileEntry | null> {
    return this.bucket.at(path, async (s3, object) => {
      const { Bucket, Key } = object;
      const below = await s3.listObjectsV2({
        Bucket,
        Prefix: this.bucket.prefixOf(path),
        MaxKeys: 1,
      });
      if (!Key || below.Contents?.length) return folderEntry(path);
      const head = await unless(404, s3.headObject(object));
      return head && fileEntry(path, head.ContentLength, head.LastModified, head.ETag);
    });
  }

  async list(folder: string, prefix = ""): Promise<FileEntry[]> {
    const { objects, folders } = await this.bucket.list(folder, { prefix, Delimiter: "/" });
    const pathOf = (key: string) => `${this.bucket.server}/${key}`;
    return [
      ...[...folders].map((key) => folderEntry(pathOf(key.slice(0, -1)))),
      ...objects
        .filter(({ Key }) => !Key.endsWith("/"))
        .map(({ Key, Size, LastModified, ETag }) =>
          fileEntry(pathOf(Key), Size, LastModified, ETag),
        ),
    ];
  }

  open(file: FileEntry, offset: number, likelyEnd = Infinity) {
    return rangedInput(file, offset, likelyEnd, (start, end) =>
      this.bucket.at(file.path, async (s3, object) => {
        const range = { Range: `bytes=${start}-${end - 1}`, IfMatch: file.version };
        const answer = await unless(412, s3.getObject({ ...object, ...range }));
        if (!answer) fail("file-error", `${file.path} was replaced while it was being read`);
        return answer.Body as Chunks;
      }),
    );
  }

  create(path: string) {
    return upload(this.bucket, path);
  }

  async makeFolder(path: string): Promise<void> {
    if (path !== this.bucket.server) await this.put(`${path}/`, "");
  }

  async rename(from: string, to: string): Promise<void> {
    await this.copy(from, to);
    await this.remove(from);
  }

  async remove(path: string): Promise<void> {
    const keys = (await this.bucket.list(path)).objects.map(({ Key }) => Key);
    const own = this.bucket.keyOf(path);
    const doomed = new Set(keys.length > 0 ? keys : [own, `${own}/`]);
    // Some servers keep a folder after its last object has gone.
    for (const key of doomed) doomed.add(key.replace(/[^/]*\/?$/, ""));
    const inside = [...doomed].filter((key) => key.startsWith(own));
    await this.bucket.delete(path, inside.sort().reverse());
  }

  /**
   * The target holds a mark while it is being filled. Only one run can create the mark, which names
   * the content that is coming, so that another run can finish the work of one that was killed.
   */
  async publishByCopying(content: string, target: string, replace: boolean): Promise<void> {
    if ((await this.stat(content))?.kind === "file") return this.copy(content, target);
    const mark = childOf(target, PUBLISHING_MARK);
    await this.put(`${content}.target`, target);
    await this.bucket.at(mark, (s3, object) =>
      unless(412, s3.putObject({ ...object, Body: content, IfNoneMatch: "*" })),
    );
    if (!(await this.holdsMark(content, target))) {
      fail("output-exists", `another run is publishing ${target}`);
    }
    if (!replace && (await this.keysBesideMark(target)).length > 0) {
      fail("output-exists", `${target} already exists`);
    }
    await this.put(`${content}.approved`, "");
    await this.settlePublishing(content);
  }

  /** Fills the target if that was approved, and takes the mark away. It can be done again. */
  async settlePublishing(content: string): Promise<void> {
    const { bucket } = this;
    const target = await bucket.readText(`${content}.target`);
    if (target === null || !(await this.holdsMark(content, target))) return;
    if ((await bucket.readText(`${content}.approved`)) !== null) {
      await bucket.delete(target, [bucket.keyOf(childOf(target, "_SUCCESS"))]);
      await bucket.delete(target, await this.keysBesideMark(target));
      await this.copy(content, target);
    }
    await bucket.delete(target, [bucket.keyOf(childOf(target, PUBLISHING_MARK))]);
  }

  private async holdsMark(content: string, target: string): Promise<boolean> {
    return (await this.bucket.readText(childOf(target, PUBLISHING_MARK))) === content;
  }

  private async keysBesideMark(target: string): Promise<string[]> {
    const prefix = this.bucket.prefixOf(target);
    const keys = (await this.bucket.list(target)).objects.map(({ Key }) => Key);
    return keys.filter((key) => key !== prefix && key !== prefix + PUBLISHING_MARK).reverse();
  }

  private async put(path: string, text: string): Promise<void> {
    await this.bucket.at(path, (s3, object) =>
      s3.putObject({ ...object, Body: Buffer.from(text) }),
    );
  }

  /** `_SUCCESS` is copied last. */
  private async copy(from: string, to: string): Promise<void> {
    const { bucket } = this;
    const source = await this.stat(from);
    if (source?.kind === "file") return copyObject(bucket, bucket.keyOf(from), source.size, to);
    const prefix = bucket.prefixOf(from);
    const { objects } = await bucket.list(from);
    for (const last of [false, true]) {
      const some = objects.filter(({ Key }) => (Key === `${prefix}_SUCCESS`) === last);
      await inParallel(some, ({ Key, Size = 0 }) => {
        const target = `${to}/${Key.slice(prefix.length)}`;
        return Key.endsWith("/") ? this.put(target, "") : copyObject(bucket, Key, Size, target);
      });
    }
  }
}

export function s3(server: string, settings: Settings): FileSystem {
  return new S3Files(new Bucket(server, settings));
}
