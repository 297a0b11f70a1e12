// Keeps what TypeScript has said between commands, since it takes most of a second to start. With the
// answers goes all that it saw of the file system, also the files that it looked for in vain. They
// are used only if every one of those looks would find the same again.
import { cacheFolder } from "../cache-folder.js";
import type { FileSystemHost } from "ts-morph";
import { systemCode } from "../../runtime/errors.js";

const fs = process.getBuiltinModule("node:fs");
const paths = process.getBuiltinModule("node:path");

const MOST_ENTRIES = 500;

const entryAt = (path: string) => fs.statSync(path, { throwIfNoEntry: false });

/** How to repeat each of ts-morph's ways to look, without loading it. */
const LOOKS = {
  fileExistsSync: (path: string) => entryAt(path)?.isFile() ?? false,
  directoryExistsSync: (path: string) => entryAt(path)?.isDirectory() ?? false,
  realpathSync: (path: string) => fs.realpathSync(path),
  readFileSync: (path: string) => fs.readFileSync(path, "utf8"),
  // It has no need to list a folder. If it does, the answers are never used.
  readDirSync: () => "unknown",
};

type Look = keyof typeof LOOKS;
type Sight = readonly [look: Look, path: string, outcome: string];

interface Entry {
  readonly sights: readonly Sight[];
  /** As JSON, by question. */
  readonly answers: Record<string, string | undefined>;
}

const FAILED = "failed";

function digest(value: unknown): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(value));
}

function stillHolds([look, path, outcome]: Sight): boolean {
  try {
    return digest(LOOKS[look](path)) === outcome;
  } catch {
    return outcome === FAILED;
  }
}

let compilerDigest: string | undefined;

/** Undefined if there is to be no cache. Another build of pigc or ts-morph has other files. */
function fileFor(subject: unknown): string | undefined {
  const folder = cacheFolder();
  if (folder === "") return undefined;
  const load = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  compilerDigest ??= digest([
    fs.readFileSync(new URL(import.meta.url), "utf8"),
    load("ts-morph/package.json"),
  ]);
  return paths.join(folder, `types-${digest([compilerDigest, subject])}.json`);
}

function removeOldest(folder: string): void {
  const names = fs.readdirSync(folder).filter((name) => /^types-\w{64}\.json/.test(name));
  if (names.length <= MOST_ENTRIES) return;
  const files = names.map((name) => paths.join(folder, name));
  const times = new Map(files.map((file) => [file, entryAt(file)?.mtimeMs ?? 0]));
  files.sort((a, b) => (times.get(b) ?? 0) - (times.get(a) ?? 0));
  for (const file of files.slice(MOST_ENTRIES / 2)) fs.rmSync(file, { force: true });
}

export class AnswerCache {
  /** By their JSON. A file that changes meanwhile has two, which never both hold. */
  private readonly sights = new Map<string, Sight>();
  private answers: Entry["answers"] = {};
  private file: string | undefined;
  private isOff = false;

  /** Notes from now on what a project sees of the file system. */
  watch(host: FileSystemHost): void {
    for (const look of Object.keys(LOOKS) as Look[]) {
      const original = host[look].bind(host);
      Reflect.set(host, look, (path: string) => {
        let outcome = FAILED;
        try {
          const result = original(path);
          outcome = digest(result);
          return result;
        } finally {
          this.note([look, path, outcome]);
        }
      });
    }
  }

  private note(sight: Sight): void {
    this.sights.set(JSON.stringify(sight), sight);
  }

  /** The subject is all that the next answers depend on, apart from what is watched. */
  turnTo(subject: unknown): void {
    this.answers = {};
    this.file = undefined;
    try {
      this.file = this.isOff ? undefined : fileFor(subject);
      if (!this.file) return;
      const { sights, answers } = JSON.parse(fs.readFileSync(this.file, "utf8")) as Entry;
      if (!sights.every(stillHolds)) return;
      for (const sight of sights) this.note(sight);
      this.answers = { ...answers };
    } catch {
      // An entry that is missing or damaged is made anew.
    }
  }

  turnOff(): void {
    this.isOff = true;
    this.turnTo(null);
  }

  answer<T>(question: string, find: () => T): T {
    const known = this.answers[question];
    const json = known ?? JSON.stringify(find());
    this.answers[question] = json;
    if (!known && this.file) this.save(this.file);
    return JSON.parse(json) as T;
  }

  private save(file: string): void {
    const entry: Entry = { sights: [...this.sights.values()], answers: this.answers };
    const partial = `${file}.${process.getBuiltinModule("node:crypto").randomUUID()}`;
    try {
      fs.mkdirSync(paths.dirname(file), { recursive: true, mode: 0o700 });
      fs.writeFileSync(partial, JSON.stringify(entry));
      fs.renameSync(partial, file);
      removeOldest(paths.dirname(file));
    } catch (error) {
      // Where nothing can be written, each command just asks again.
      if (!systemCode(error)) throw error;
    }
  }
}
